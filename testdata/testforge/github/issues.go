package github

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// issue is an issue, or a pull request if it has a head.
type issue struct {
	stamp
	number      int
	title, body string
	closedAt    *time.Time
	labels      []label
	comments    []comment
	pull
}

// label is a label on an issue. Its stamp says who put it there.
type label struct {
	stamp
	name string
}

func (i *issue) open() bool { return i.closedAt == nil }

func (i *issue) state() string {
	if i.open() {
		return "open"
	}
	return "closed"
}

func (i *issue) hasLabel(name string) bool {
	return slices.ContainsFunc(i.labels, func(l label) bool { return strings.EqualFold(l.name, name) })
}

func (s *Site) close(i *issue) { i.closedAt = new(s.stamp("").at) }

func (s *Site) newIssue(login, title, body string) *issue {
	return &issue{stamp: s.stamp(login), number: len(s.issues) + 1, title: title, body: body}
}

func (s *Site) issue(number int) *issue {
	if number < 1 || number > len(s.issues) {
		return nil
	}
	return s.issues[number-1]
}

func (s *Site) withIssue(number int, act func(*issue) error) error {
	defer s.lock()()
	found := s.issue(number)
	if found == nil {
		return fmt.Errorf("there is no number %d", number)
	}
	return act(found)
}

// OpenIssue opens an issue.
func (s *Site) OpenIssue(login, title, body string) (int, error) {
	defer s.lock()()
	opened := s.newIssue(login, title, body)
	s.issues = append(s.issues, opened)
	return opened.number, nil
}

// Label also lets a stranger label their own issue, as an issue form does.
func (s *Site) Label(login string, number int, name string) error {
	return s.withIssue(number, func(i *issue) error {
		if !canWrite(login) && login != i.author {
			return fmt.Errorf("%s may not label issue %d", login, number)
		}
		if !i.hasLabel(name) {
			i.labels = append(i.labels, label{s.stamp(login), name})
		}
		return nil
	})
}

// IssueIsOpen reports whether nothing has closed the issue.
func (s *Site) IssueIsOpen(number int) (open bool, err error) {
	err = s.withIssue(number, func(i *issue) error {
		open = i.open()
		return nil
	})
	return open, err
}

func (c *call) getIssue() reply { return reply{http.StatusOK, c.issueJSON(c.subject)} }

// listIssues lists pull requests too, as GitHub does.
func (c *call) listIssues() reply {
	wanted := strings.FieldsFunc(c.query.Get("labels"), func(r rune) bool { return r == ',' })
	var found []object
	for _, i := range c.issuesAsked() {
		if !slices.ContainsFunc(wanted, func(name string) bool { return !i.hasLabel(name) }) {
			found = append(found, c.issueJSON(i))
		}
	}
	return reply{http.StatusOK, c.page(found)}
}

// issuesAsked has the issues and pull requests in the state and the order that the request asks for.
func (c *call) issuesAsked() []*issue {
	state := cmp.Or(c.query.Get("state"), "open")
	found := slices.DeleteFunc(slices.Clone(c.issues), func(i *issue) bool { return state != "all" && state != i.state() })
	if c.query.Get("direction") != "asc" {
		slices.Reverse(found)
	}
	return found
}

func (c *call) listEvents() reply {
	var events []object
	for _, l := range c.subject.labels {
		events = append(events, c.record(l.stamp, "issues/events", object{
			"event": "labeled", "actor": c.userJSON(l.author), "label": object{"name": l.name, "color": "ededed"},
		}).with(nil, "commit_id commit_url performed_via_github_app"))
	}
	return reply{http.StatusOK, c.page(events)}
}

func (c *call) issueJSON(i *issue) object {
	labels := []object{}
	for _, l := range i.labels {
		labels = append(labels, object{
			"id": l.id, "node_id": "label", "url": c.apiURL("labels"), "name": l.name,
			"description": "", "color": "ededed", "default": false, "archived_by": nil,
		})
	}
	address := c.apiURL("issues/%d", i.number)
	found := c.record(i.stamp, "issues", object{
		"url": address, "html_url": c.pageURL("issues/%d", i.number), "repository_url": c.root + "/api/v3/repos/" + c.Path(),
		"number": i.number, "state": i.state(), "title": i.title, "body": orNull(i.body), "labels": labels,
		"user": c.userJSON(i.author), "author_association": "MEMBER",
		"locked": false, "comments": len(i.comments), "closed_at": i.closedAt,
	}).with(nil, "assignee milestone").withLinks(address, "labels comments events")

	if i.isPull() {
		page := c.pageURL("pull/%d", i.number)
		found["html_url"] = page
		found["pull_request"] = object{"url": c.apiURL("pulls/%d", i.number), "html_url": page}.withLinks(page, "diff patch")
	}
	return found
}
