package github

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

// Merge presses the merge button, and then perhaps the one that deletes the branch.
func (s *Site) Merge(login string, number int, method string, deleteBranch bool) error {
	return s.withPull(number, func(p *issue) error {
		if !canWrite(login) || !p.open() || p.draft {
			return fmt.Errorf("%s cannot merge pull request %d, which is %s (draft: %t)", login, number, p.state(), p.draft)
		}
		merged, err := s.mergeInWorktree(p, method)
		if err != nil {
			return err
		}
		if _, err := git(s.base.dir, "update-ref", "refs/heads/"+p.base, merged); err != nil {
			return err
		}
		s.markMerged(p, merged)
		if deleteBranch {
			if _, err := git(p.head.dir, "update-ref", "-d", "refs/heads/"+p.branch); err != nil {
				return err
			}
		}
		return s.followBranches()
	})
}

func (s *Site) mergeInWorktree(p *issue, method string) (commit string, err error) {
	steps, err := s.mergeSteps(p, method)
	if err != nil {
		return "", err
	}
	worktree := filepath.Join(s.dir, "merging")
	if _, err := git(s.base.dir, "worktree", "add", "--detach", worktree, p.baseCommit); err != nil {
		return "", err
	}
	defer func() {
		_, removal := git(s.base.dir, "worktree", "remove", "--force", worktree)
		err = errors.Join(err, removal)
	}()

	for _, step := range steps {
		if _, err := git(worktree, step...); err != nil {
			return "", err
		}
	}
	return git(worktree, "rev-parse", "HEAD")
}

// mergeSteps has git's commands for each method, with GitHub's default messages.
func (s *Site) mergeSteps(p *issue, method string) ([][]string, error) {
	switch method {
	case "merge":
		message := fmt.Sprintf("Merge pull request #%d from %s/%s\n\n%s", p.number, p.head.author, p.branch, p.title)
		return [][]string{{"merge", "--no-ff", "-m", message, p.commit}}, nil
	case "squash":
		messages, err := git(s.base.dir, "log", "--reverse", "--format=* %B", p.baseCommit+".."+p.commit)
		message := fmt.Sprintf("%s (#%d)\n\n%s", p.title, p.number, messages)
		return [][]string{{"merge", "--squash", p.commit}, {"commit", "--allow-empty", "-m", message}}, err
	case "rebase":
		// GitHub makes new commits even where it could fast-forward.
		return [][]string{{"rebase", "--force-rebase", p.baseCommit, p.commit}}, nil
	default:
		return nil, fmt.Errorf("%q is no way to merge", method)
	}
}

func (s *Site) markMerged(p *issue, commit string) {
	s.close(p)
	p.mergeCommit = commit
	if p.base == defaultBranch {
		s.closeIssuesNamedIn(prose(p.body))
	}
}

// followBranches does what GitHub does after a branch has moved or gone.
func (s *Site) followBranches() error {
	for _, p := range s.issues {
		if p.isPull() && p.open() {
			if err := s.follow(p); err != nil {
				return err
			}
		}
	}

	tip := s.base.tip(defaultBranch)
	if tip == s.scanned {
		return nil
	}
	arrived := tip
	if s.scanned != "" {
		arrived = s.scanned + ".." + tip
	}
	s.scanned = tip
	messages, err := git(s.base.dir, "log", "--format=%B", arrived)
	s.closeIssuesNamedIn(messages)
	return err
}

func (s *Site) follow(p *issue) error {
	baseCommit := s.base.tip(p.base)
	if baseCommit == "" {
		p.base = s.mergedInto(p.base)
		baseCommit = s.base.tip(p.base)
	}
	commit := p.head.tip(p.branch)
	if commit == "" || baseCommit == "" {
		s.close(p)
		return nil
	}

	pushed := commit != p.commit
	if !pushed && baseCommit == p.baseCommit {
		return nil
	}
	p.baseCommit = baseCommit
	if err := s.takeCommit(p, commit); err != nil {
		return err
	}
	switch {
	case !s.base.contains(baseCommit, commit):
	case pushed:
		s.close(p) // nothing is left to merge
	default:
		s.markMerged(p, baseCommit) // someone has merged it with git
	}
	return nil
}

// mergedInto is the base of the branch's merged pull request, or the branch itself if it has none.
func (s *Site) mergedInto(branch string) string {
	into := branch
	for _, p := range s.issues {
		if p.head == s.base && p.branch == branch && p.mergeCommit != "" {
			into = p.base
		}
	}
	return into
}

// takeCommit copies the pull request's commit into the base repository, as refs/pull/N/head.
func (s *Site) takeCommit(p *issue, commit string) error {
	if commit == p.commit {
		return nil
	}
	p.commit = commit
	ref := fmt.Sprintf("refs/pull/%d/head", p.number)
	step := []string{"update-ref", ref, commit}
	if p.head != s.base {
		step = []string{"fetch", "--no-tags", p.head.dir, "+refs/heads/" + p.branch + ":" + ref}
	}
	_, err := git(s.base.dir, step...)
	return err
}

func (s *Site) closeIssuesNamedIn(text string) {
	keyword := `(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+`
	reference := fmt.Sprintf(`(?:#|GH-|%[1]s#|https?://[^/\s]+/%[1]s/issues/)(\d+)\b`, s.base.path())
	for _, match := range regexp.MustCompile(keyword+reference).FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[1])
		if named := s.issue(number); named != nil && named.open() {
			s.close(named)
		}
	}
}

// prose is the text of a Markdown page outside its code and its HTML comments, where no keyword counts.
func prose(markdown string) string {
	var page bytes.Buffer
	_ = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page) // a buffer takes any write
	text := regexp.MustCompile(`(?s)<code.*?</code>|<!--.*?(-->|$)`).ReplaceAllString(page.String(), ".")
	return regexp.MustCompile(`<[^>]*>`).ReplaceAllString(text, "")
}
