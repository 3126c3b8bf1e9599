//go:build unix

package web_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

// addRemote gives main an upstream.
func (s *site) addRemote() {
	origin := filepath.Join(s.home, "origin")
	s.repo.Git("init", "-q", "--bare", origin)
	s.repo.Git("remote", "add", "origin", origin)
	s.repo.Git("push", "-qu", "origin", "main")
}

// editTask changes a record, as news from a forge does.
func (s *site) editTask(id state.TaskID, edit func(*state.Task)) {
	store, err := state.OpenStore(filepath.Join(s.repo.Dir, ".git"))
	require.NoError(s.t, err)
	_, err = store.EditTask(id, edit)
	require.NoError(s.t, err)
}

func TestEveryViewShowsAPullRequest(t *testing.T) {
	t.Parallel()
	const link = "https://forge.example/team/shop/pull/7"
	s := newSite(t, "deckent.toml", doerConfig, "DIRECTIVES.md", "## Task 1: Count the orders\nDO: echo 1 >one\n\n## Task 2: List the orders\nDO: echo 2 >two\n")
	s.addRemote()
	s.deckent("start")
	s.deckent("land", "001-001", "--branch", "fix/count")
	s.editTask("001-001", func(task *state.Task) {
		task.Issue = &state.Issue{Repository: "team/shop", Number: 3, URL: "https://forge.example/team/shop/issues/3", Author: "ann"}
		task.PullRequest = &state.PullRequest{
			Number: 7, URL: link, State: state.PullOpen, Remote: "origin", Branch: "fix/count", Base: "main", Commit: s.repo.Git("rev-parse", "fix/count"),
			CI: state.CIFailed, Review: state.ReviewChangesRequested, SyncedAt: time.Now().Add(-3*time.Hour - time.Minute),
			Unsent: []state.PullComment{{Author: "stranger", Path: "one", Line: 1, Text: "Why one?\u202e\n" + markup, URL: "javascript:alert(1)"}},
		}
	})
	const pullLink = `a[href="` + link + `"][rel~=noreferrer]`

	p := s.browseTo("")
	p.waitFor(`[aria-label="In progress"] .task-card`, "published", "on branch fix/count", "CI failed", "changes requested", "as of 3h ago", "Issue #3")
	p.waitFor(pullLink)
	p.screenshot("published-board")
	for name, place := range map[string]string{"task": "/tasks/001-001", "review": "/tasks/001-001/review"} {
		p.visit("#/projects")
		p.waitFor("h1", "Projects")
		p.visit(s.board() + place)
		p.waitFor(panel("Pull request"), "CI failed", "Changes requested", "as of 3h ago", "Not sent to the agent", "stranger", "one:1", "Why one?‹U+202E›", markup)
		assert.Equal(t, []string{"Pull request #7"}, p.texts(panel("Pull request")+"a"), "only a web address is a link")
		p.waitFor(`a[href$="/issues/3"]`)
		p.waitFor("main", map[string]string{"task": "git deckent pr --sync", "review": "Published 001-001 on fix/count"}[name])
		assert.NotContains(t, p.texts("button"), "Land…")
		p.screenshot("published-" + name)
	}
	p.visit(s.board() + "/sprints/sprint-001")
	p.waitFor(`tr[data-task="001-001"] ` + pullLink)
	p.waitFor(panel("Landing"), "0 of 2 tasks landed on main; 1 published")
	p.screenshot("published-sprint")
	p.visit(s.board() + "/sprints/sprint-001/review")
	p.waitFor("[data-row=Published] " + pullLink)
	p.waitToLand("001-002")
	p.screenshot("published-briefing")

	s.editTask("001-001", func(task *state.Task) { task.PullRequest.Waiting = "CI still fails after 2 fixes" })
	p.visit("#/")
	p.waitFor(panel("Waiting for you"), "Count the orders", "CI still fails after 2 fixes", "Pull request #7", "git deckent pr --sync")
	p.screenshot("published-inbox")
}

func TestNewerWorkGoesOnTheSameBranch(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	s.addRemote()
	s.deckent("run", "Count\nDO: echo 1 >one")
	s.deckent("land", "000-001", "--branch", "fix/count")
	first := s.repo.Git("rev-parse", "fix/count")
	s.deckent("reply", "000-001", "DO: echo 2 >two")

	p := s.openLanding("000-001")
	p.waitFor(landing+".land-obstacle", "has newer work than its branch fix/count")
	p.click(landing+"button", "Land on a branch…")
	p.waitFor("dialog", "lands on fix/count, now at "+first[:10])
	p.click("dialog button", "Land on fix/count")
	p.waitGone(landing + ".land-obstacle")
	p.waitFor("[data-standing=published]")
	p.waitFor(landing, "Published 000-001 on fix/count", "git deckent pr 000-001")
	p.screenshot("published-landing")
	assert.Equal(t, first, s.repo.Git("merge-base", first, "fix/count"))
	assert.Equal(t, "2", s.repo.Git("show", "fix/count:two"))
	assert.Equal(t, "main", s.repo.At(filepath.Join(s.home, "origin")).Git("branch", "--format=%(refname:short)"), "the page pushes nothing")
}
