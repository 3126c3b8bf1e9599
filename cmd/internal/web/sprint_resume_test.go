//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const blockedDirectives = "## Task 1: Break it\n## Task 2: Next\n- Depends on: 1\n"

func TestResumeInPlaceOfANewPlan(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", breakingCrew, "DIRECTIVES.md", blockedDirectives)
	s.runFailingSprint()
	s.repo.Write("DIRECTIVES.md", "## Task 1: Later\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.waitFor(sprintWarnings, "sprint-001 could still be resumed", "use “Resume”")
	p.click("button", "Start the sprint")
	p.waitFor("dialog", "sprint-001 is unfinished, and cannot be resumed once this sprint starts")
	p.click("dialog button", "Close")
	p.click("button", "Resume sprint-001…")
	p.waitFor("dialog", "sprint-001 cannot go on yet")
	p.click("dialog a", "See what went wrong")
	p.waitFor("[data-failure='001-001']", "Check tests failed")

	s.writeInWorktree("001-001", "001-001.txt", "fixed\n")
	s.deckent("verify", "1-1")
	p.click(".tabs a", "Latest sprint")
	p.waitFor("[data-task='002-001']")
	p.click("button", "Resume sprint-001…")
	p.waitFor("dialog", "It would try to run 001-002", "The plan sprint-002 is dropped")
	p.screenshot("sprint-resume-earlier")
	p.expectErrors("404") // the page may ask for the plan once more, just as it is dropped
	p.click("dialog button", "Drop the plan and resume")
	p.waitFor(".sp-figures", "2 of 2")
	p.waitStanding("passed")
	assert.Equal(t, "## Task 1: Later\n", s.repo.Read("DIRECTIVES.md"))
}

func TestHistoryFollowsASprintThatIsResumedAndAbandoned(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['evaluate']\n"+breakingCrew, "DIRECTIVES.md", blockedDirectives)
	s.deckent("start", "--detach")
	p := s.browseTo("/sprint")
	p.click("button", "Approve")
	p.waitStanding("failed")
	s.writeInWorktree("001-001", "001-001.txt", "fixed\n")
	s.deckent("verify", "1-1")
	p.waitFor(".note", "You can resume this sprint")
	p.click("button", "Resume")
	p.waitFor(panel("Checkpoint"), "Approve the results?")
	s.deckent("start", "--abandon")
	p.waitStanding("stopped", "abandoned")
	p.waitFor(".sp-figures", "2 of 2")
	p.visit(s.board() + "/history")
	p.waitFor(".sp-figures", "100%", "2 tasks passed")
}
