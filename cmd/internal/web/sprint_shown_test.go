//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// startShownPlan goes through the dialog that starts a sprint.
func (p *page) startShownPlan() {
	p.t.Helper()
	p.click("button", "Start the sprint")
	p.click("dialog button", "Start")
}

// noteStatuses keeps the status of each reply to a POST in window.statuses.
func (p *page) noteStatuses() {
	p.until(`window.statuses = [], window.fetch = (request => async (url, options) => {
		const response = await request(url, options);
		if (options.method === "POST") statuses.push(response.status);
		return response;
	})(fetch)`)
}

func TestStartRefusesAPlanWhoseDirectivesHaveChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Shown\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.expectErrors("409")
	p.noteStatuses()
	p.click("button", "Start the sprint")
	s.repo.Write("DIRECTIVES.md", "## Task 1: Unseen\n")
	p.click("dialog button", "Start")
	p.waitFor("dialog [role=alert]", "sprint-001 was not started", "the directives have changed")
	assert.Equal(t, []int{409}, eval[[]int](p, "statuses"))
	assert.NotContains(t, s.deckent("list"), "Unseen")

	p.click("dialog button", "Close")
	p.waitFor(".note", "The directives have changed")
	p.waitGone("button", "Start the sprint")
	p.screenshot("sprint-outdated")
	p.click("a.button", "Plan again")
	p.click("button", "Plan")
	p.waitFor("[data-task='002-001']", "Unseen")

	// The same plan, made again elsewhere, keeps its id and is still what the page shows.
	s.deckent("plan")
	p.startShownPlan()
	p.waitStanding("passed")
	p.waitFor("[data-task='002-001']", "Unseen")
}

func TestStartRefusesAPlanThatWasReplacedElsewhere(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Shown\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.expectErrors("409")
	p.click("button", "Start the sprint")
	p.waitFor("dialog", "Start sprint-001?")
	p.stallReads()
	p.noteStatuses()

	// The directives stay the same, and the task gets another model.
	s.deckent("config", "set", "mode", "economic")
	s.deckent("plan")
	p.click("dialog button", "Start")
	p.waitFor("dialog [role=alert]", "sprint-001 is no longer the plan that waits")
	assert.Equal(t, []int{409}, eval[[]int](p, "statuses"))
	assert.Contains(t, s.deckent("status", "--json"), `"PLANNING"`)
}

func TestAModeSetAfterPlanningNeedsANewPlan(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: First\n")
	s.deckent("plan")
	p := s.browseTo("/settings")
	p.click("[data-key=mode] label")
	p.press("e")
	p.click("[data-key=mode] button", "Save")
	p.waitFor(".notices", "sprint-001 must be planned again")

	p.visit(s.board() + "/sprint")
	p.waitFor("main .note", "The mode or its models have changed")
	p.waitGone("button", "Start the sprint")
	p.click("a.button", "Plan again")
	p.click("button", "Plan")
	p.waitFor("[data-task='002-001']")
	p.startShownPlan()
	p.waitStanding("passed")
	var sprint struct{ Runs []struct{ Asked string } }
	s.get("/api/sprints/latest", &sprint)
	assert.Equal(t, []struct{ Asked string }{{"sonnet"}}, sprint.Runs)
}

func TestADecisionIsForTheCheckpointThatWasShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['plan']\n"+crewConfig, "DIRECTIVES.md", "## Task 1: First\n")
	s.deckent("start", "--detach")
	behind := s.browseTo("/sprint")
	behind.expectErrors("409")
	behind.waitFor(panel("Checkpoint"), "Approve the plan?")
	behind.stallReads()

	// In a second tab, the sprint comes to ask the same question again.
	p := s.openTab(behind.ctx)
	p.visit(s.board() + "/sprint")
	p.click("button", "Reject")
	p.waitFor(".note", "its plan checkpoint was rejected")
	p.click("button", "Resume")
	p.waitFor(panel("Checkpoint"), "Approve the plan?")

	behind.click("button", "Approve")
	behind.waitFor(panel("Checkpoint")+"[role=alert]", "That checkpoint no longer waits")
	assert.Equal(t, "sprint-001 plan pending", s.deckent("checkpoint"))
	p.click("button", "Approve")
	p.waitStanding("passed")
}

func TestAbandonFromThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Quick\n## Task 2: Slow\n## Task 3: Later\n- Depends on: 2\n")
	s.holdWorker("002")
	s.deckent("start", "--detach")
	p := s.browseTo("/sprint")
	p.waitFor("[data-task='001-001'] [data-standing=passed]")
	p.waitFor("[data-task='001-002'] [data-state=RUNNING]")
	p.click("button", "Abandon…")
	p.click("dialog button", "Keep the sprint")
	p.waitGone("dialog")
	p.waitStanding("working")

	p.click("button", "Abandon…")
	p.screenshot("sprint-abandon")
	p.click("dialog button", "Abandon")
	p.waitStanding("stopped", "abandoned")
	p.waitGone("dialog")
	p.waitFor("[data-task='001-002'] [data-state=CANCELLED]")
	p.waitFor("[data-task='001-001'] [data-standing=passed]")
	assert.Equal(t, []string{"Review the sprint", "Plan the next sprint"}, p.texts(".page-header .button"))
	p.waitGone(panel("What went wrong"))
	p.click(".page-header .primary", "Review the sprint")
	assert.Equal(t, s.board()+"/sprints/sprint-001/review", eval[string](p, "location.hash"))
}
