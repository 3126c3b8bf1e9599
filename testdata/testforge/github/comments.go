package github

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type comment struct {
	stamp
	text string
}

// review has at most one comment on the diff, if it has a path.
type review struct {
	comment
	state, commit string

	path           string
	line           int
	hunk, lineText string
}

// Comment writes in the conversation. On a line, it makes a review without a text of its own, as GitHub does.
func (s *Site) Comment(login string, number int, path string, line int, text string) error {
	if path != "" {
		return s.commentOnLine(login, number, "COMMENTED", path, line, text)
	}
	return s.withIssue(number, func(i *issue) error {
		i.comments = append(i.comments, comment{s.stamp(login), text})
		return nil
	})
}

// StartReview comments on a line, and leaves the review unsubmitted. Only its author sees it.
func (s *Site) StartReview(login string, number int, path string, line int, text string) error {
	return s.commentOnLine(login, number, "PENDING", path, line, text)
}

func (s *Site) commentOnLine(login string, number int, state, path string, line int, text string) error {
	return s.withPull(number, func(p *issue) error {
		diff, err := git(s.base.dir, "diff", p.baseCommit+"..."+p.commit, "--", path)
		if err != nil {
			return err
		}
		hunk := hunkUpTo(diff, line)
		if hunk == "" {
			return fmt.Errorf("%s:%d is not part of the diff", path, line)
		}
		p.reviews = append(p.reviews, &review{
			comment: comment{s.stamp(login), text}, state: state, commit: p.commit,
			path: path, line: line, hunk: hunk, lineText: s.lineAt(p.commit, path, line),
		})
		return nil
	})
}

// hunkUpTo is the hunk that has a line of the new file, up to that line.
func hunkUpTo(diff string, line int) string {
	var hunk []string
	next := 0
	for text := range strings.SplitSeq(diff, "\n") {
		if strings.HasPrefix(text, "@@") {
			_, newSide, _ := strings.Cut(text, "+")
			_, _ = fmt.Sscanf(newSide, "%d", &next) // git always writes a number there
			hunk = []string{text}
			continue
		}
		if hunk == nil {
			continue
		}
		hunk = append(hunk, text)
		if strings.HasPrefix(text, "+") || strings.HasPrefix(text, " ") {
			if next == line {
				return strings.Join(hunk, "\n")
			}
			next++
		}
	}
	return ""
}

func (s *Site) lineAt(commit, path string, line int) string {
	text, _ := git(s.base.dir, "show", commit+":"+path) // a deleted file has no lines
	lines := strings.Split(text, "\n")
	if line > len(lines) {
		return ""
	}
	return lines[line-1]
}

// Review approves, or asks for changes.
func (s *Site) Review(login string, number int, decision, text string) error {
	return s.withPull(number, func(p *issue) error {
		state := map[string]string{"approve": "APPROVED", "request-changes": "CHANGES_REQUESTED"}[decision]
		if state == "" || login == p.author {
			return fmt.Errorf("%s cannot %s a pull request by %s", login, decision, p.author)
		}
		p.reviews = append(p.reviews, &review{comment: comment{s.stamp(login), text}, state: state, commit: p.commit})
		return nil
	})
}

// Dismiss dismisses the person's decisions.
func (s *Site) Dismiss(login string, number int) error {
	return s.withPull(number, func(p *issue) error {
		for _, r := range p.reviews {
			if r.author == login && r.path == "" {
				r.state = "DISMISSED"
			}
		}
		return nil
	})
}

func (c *call) listComments() reply {
	var found []object
	for _, written := range c.subject.comments {
		one := c.commentJSON(written, "issuecomment-")
		one["issue_url"] = c.apiURL("issues/%d", c.subject.number)
		found = append(found, one)
	}
	return reply{http.StatusOK, c.page(found)}
}

func (c *call) listReviews() reply {
	var found []object
	for _, r := range c.visibleReviews() {
		one := c.reviewJSON(r, "pullrequestreview-")
		one["state"] = r.state
		if r.state != "PENDING" {
			one["submitted_at"] = r.at
		}
		if r.path != "" {
			one["body"] = ""
		}
		found = append(found, one)
	}
	return reply{http.StatusOK, c.page(found)}
}

func (c *call) listReviewComments() reply {
	var found []object
	for _, r := range c.visibleReviews() {
		if r.path == "" {
			continue
		}
		one := c.reviewJSON(r, "discussion_r")
		maps.Copy(one, object{
			"pull_request_review_id": r.id, "path": r.path, "diff_hunk": r.hunk, "side": "RIGHT", "subject_type": "line",
			"original_commit_id": r.commit, "original_line": r.line,
		})
		// An outdated comment has only its original line.
		if r.commit == c.subject.commit || c.lineAt(c.subject.commit, r.path, r.line) == r.lineText {
			one["line"] = r.line
			one["commit_id"] = c.subject.commit
		}
		found = append(found, one)
	}
	return reply{http.StatusOK, c.page(found)}
}

func (c *call) visibleReviews() []*review {
	return slices.DeleteFunc(slices.Clone(c.subject.reviews), func(r *review) bool { return r.state == "PENDING" && r.author != c.login })
}

// commentJSON calls everyone a MEMBER. The stranger is one too, with read access alone.
func (c *call) commentJSON(written comment, anchor string) object {
	return c.record(written.stamp, "comments", object{
		"body": written.text, "user": c.userJSON(written.author), "author_association": "MEMBER",
		"html_url": c.pageURL("pull/%d#%s%d", c.subject.number, anchor, written.id),
	})
}

func (c *call) reviewJSON(r *review, anchor string) object {
	address := c.apiURL("pulls/%d", c.subject.number)
	found := c.commentJSON(r.comment, anchor)
	found["pull_request_url"] = address
	found["commit_id"] = r.commit
	found["_links"] = object{}.with(object{"href": address}, "self html pull_request")
	return found
}
