//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestAShortIDInTheAddressBecomesWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("start")
	p := s.browse()
	p.expectErrors("409") // the task has no rival to compare it with
	for short, whole := range map[string]string{
		"/tasks/1":                     "/tasks/001-001",
		"/tasks/1-1/review?tab=checks": "/tasks/001-001/review?tab=checks",
		"/tasks/task-001-001/compare":  "/tasks/001-001/compare",
		"/sprints/sprint-1":            "/sprints/sprint-001",
		"/sprints/latest/review":       "/sprints/sprint-001/review",
	} {
		p.visit(s.board() + short)
		p.until("location.hash === " + quote(s.board()+whole))
	}

	p.visit(s.board() + "/tasks/1-1")
	p.waitState(state.Review)
	s.deckent("done", "1-1")
	p.waitState(state.Done)

	// An id that names nothing yet is followed too.
	p.expectErrors("404")
	p.visit(s.board() + "/tasks/0-1")
	p.waitFor(".empty", "There is no task 0-1")
	s.deckent("new", "By hand")
	p.waitFor("h1", "By hand")
	assert.Equal(t, s.board()+"/tasks/000-001", eval[string](p, "location.hash"))
}
