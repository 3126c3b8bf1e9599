//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAgentWithNoModelIsShownWithNone(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "DIRECTIVES.md", "## Task 1: Raise the limit\n- Model: opus\n")
	s.nextWork("", "limit.txt", "5\n")
	s.deckent("run", "--attempts", "2", "--model", "opus", "Raise the limit")
	assert.NotContains(t, s.deckent("plan"), "opus")

	p := s.browseTo("/tasks/000-001")
	p.waitFor(".facts", "coder")
	assert.NotContains(t, p.text("main"), "opus")
	p.click("a", "Compare")
	p.waitFor(".cp-attempt", "coder")
	assert.NotContains(t, p.text("main"), "opus")
	p.visit(s.board() + "/sprint")
	p.waitFor("[data-task='001-001']", "Raise the limit")
	assert.NotContains(t, p.text("main"), "opus")
}
