package github

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/git-deckent/git-deckent/testdata/testforge"
)

// GitHub's limits, in characters.
const (
	maxTitle = 256
	maxBody  = 65536
)

// pull is what a pull request has beyond an issue.
type pull struct {
	head               *repository
	branch, base       string
	commit, baseCommit string
	mergeCommit        string
	draft              bool
	reviews            []*review
}

func (p *pull) isPull() bool { return p.head != nil }

func (s *Site) withPull(number int, act func(*issue) error) error {
	return s.withIssue(number, func(p *issue) error {
		if !p.isPull() {
			return fmt.Errorf("number %d is no pull request", number)
		}
		return act(p)
	})
}

// Pulls lists every pull request, oldest first.
func (s *Site) Pulls() ([]testforge.Pull, error) {
	defer s.lock()()
	pulls := []testforge.Pull{}
	for _, p := range s.issues {
		state := p.state()
		if p.mergeCommit != "" {
			state = "merged"
		}
		if p.isPull() {
			pulls = append(pulls, testforge.Pull{
				Number: p.number, Title: p.title, Body: p.body, State: state, Draft: p.draft,
				Branch: p.branch, Base: p.base, Commit: p.commit,
			})
		}
	}
	return pulls, nil
}

// EditBody replaces the body. A browser ends its lines in CRLF, and GitHub keeps that.
func (s *Site) EditBody(_ string, number int, body string) error {
	return s.withPull(number, func(p *issue) error {
		p.body = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(body)
		return nil
	})
}

// Close closes a pull request without merging it.
func (s *Site) Close(_ string, number int) error {
	return s.withPull(number, func(p *issue) error {
		s.close(p)
		return nil
	})
}

func (c *call) getPull() reply { return reply{http.StatusOK, c.fullPullJSON(c.subject)} }

func (c *call) listPulls() reply {
	// GitHub ignores a head that names no owner.
	owner, branch, hasHead := strings.Cut(c.query.Get("head"), ":")
	base := c.query.Get("base")
	var found []object
	for _, p := range c.issuesAsked() {
		if p.isPull() && (!hasHead || p.head.author == owner && p.branch == branch) && (base == "" || p.base == base) {
			found = append(found, c.pullJSON(p))
		}
	}
	return reply{http.StatusOK, c.page(found)}
}

func (c *call) createPull() reply {
	var asked struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	if !c.decode(&asked) {
		return failure(http.StatusBadRequest, "Problems parsing JSON")
	}
	p := c.newIssue(c.login, asked.Title, asked.Body)
	p.pull = pull{head: c.base, branch: asked.Head, base: asked.Base, draft: asked.Draft}
	if owner, branch, named := strings.Cut(asked.Head, ":"); named {
		p.head = c.repositories[owner]
		p.branch = branch
	}
	if p.head == nil || p.head.tip(p.branch) == "" {
		return invalid(object{"field": "head", "code": "invalid"})
	}
	if err := c.takeCommit(p, p.head.tip(p.branch)); err != nil {
		return failure(http.StatusInternalServerError, err.Error())
	}
	if fault := c.faultOf(p); fault != nil {
		return invalid(fault)
	}
	p.baseCommit = c.base.tip(p.base)
	c.issues = append(c.issues, p)
	return reply{http.StatusCreated, c.fullPullJSON(p)}
}

func (c *call) updatePull() reply {
	edited := *c.subject
	asked := struct{ Title, Body, Base *string }{&edited.title, &edited.body, &edited.base}
	if !c.decode(&asked) {
		return failure(http.StatusBadRequest, "Problems parsing JSON")
	}
	if !canWrite(c.login) && c.login != edited.author {
		return failure(http.StatusForbidden, "Must have push access to edit this pull request.")
	}

	fault := faultOfText(&edited)
	if edited.base != c.subject.base {
		fault = c.faultOf(&edited)
		edited.baseCommit = c.base.tip(edited.base)
	}
	if fault != nil {
		return invalid(fault)
	}
	*c.subject = edited
	return c.getPull()
}

// faultOf is why GitHub would not let the pull request have this base, or nil.
func (s *Site) faultOf(p *issue) object {
	if !p.open() {
		return custom("Cannot change the base branch of a closed pull request.")
	}
	baseCommit := s.base.tip(p.base)
	if baseCommit == "" {
		return object{"field": "base", "code": "invalid"}
	}
	for _, other := range s.issues {
		if other.open() && other.head == p.head && other.branch == p.branch && other.base == p.base {
			return custom("A pull request already exists for %s:%s.", p.head.author, p.branch)
		}
	}
	if s.base.contains(baseCommit, p.commit) {
		return custom("No commits between %s and %s", p.base, p.branch)
	}
	return faultOfText(p)
}

func faultOfText(p *issue) object {
	switch {
	case strings.TrimSpace(p.title) == "":
		return object{"field": "title", "code": "missing_field"}
	case utf8.RuneCountInString(p.title) > maxTitle:
		return custom("title is too long (maximum is %d characters)", maxTitle)
	case utf8.RuneCountInString(p.body) > maxBody:
		return custom("body is too long (maximum is %d characters)", maxBody)
	}
	return nil
}

func custom(format string, args ...any) object {
	return object{"code": "custom", "message": fmt.Sprintf(format, args...)}
}

func invalid(fault object) reply {
	fault["resource"] = "PullRequest"
	return reply{http.StatusUnprocessableEntity, object{
		"message": "Validation Failed", "errors": []object{fault}, "documentation_url": documentation,
	}}
}

// pullJSON is a pull request as a list has it, which does not say "merged".
func (c *call) pullJSON(p *issue) object {
	address := c.apiURL("pulls/%d", p.number)
	side := func(repo *repository, branch, commit string) object {
		return object{
			"label": repo.author + ":" + branch, "ref": branch, "sha": commit,
			"repo": c.repositoryJSON(repo), "user": c.userJSON(repo.author),
		}
	}
	found := c.issueJSON(p).withLinks(address, "diff patch issue commits review_comments review_comment statuses")
	delete(found, "pull_request")
	maps.Copy(found, object{
		"url": address, "draft": p.draft, "auto_merge": nil, "merged_at": nil,
		"head": side(p.head, p.branch, p.commit), "base": side(c.base, p.base, p.baseCommit),
		"_links": object{}.with(object{"href": address}, "comments commits statuses html issue review_comments review_comment self"),
		// Until the merge, this names a trial merge that no branch has.
		"merge_commit_sha": fmt.Sprintf("%x", sha1.Sum([]byte(p.baseCommit+p.commit))),
	})
	if p.mergeCommit != "" {
		found["merged_at"] = p.closedAt
		found["merge_commit_sha"] = p.mergeCommit
	}
	return found
}

func (c *call) fullPullJSON(p *issue) object {
	found := c.pullJSON(p).with(nil, "mergeable merged_by").with(0, "review_comments commits additions deletions changed_files")
	maps.Copy(found, object{"merged": p.mergeCommit != "", "mergeable_state": "unknown", "maintainer_can_modify": p.head != c.base})
	return found
}
