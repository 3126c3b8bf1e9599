//go:build unix

package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

const sprintWarnings = `section[aria-label="The sprint's warnings"]`

// loadAgain is the browser's Reload, after which the page knows only what the server tells it.
func (p *page) loadAgain() { p.do(chromedp.Reload()) }

func TestWarningsOfPlanningAndStartingOutlastAReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: First\n", "notes.md", "before\n")
	s.deckent("start")
	s.repo.Write("notes.md", "not committed\n", "DIRECTIVES.md", "## Task 1: Second\n- Scope: . except gen/\n")
	p := s.browseTo("/sprint/directives")
	p.waitFor(panel("Problems")+"button", "Line 2", "mixes paths and prose")
	p.click("button", "Plan")
	p.waitFor(sprintWarnings, "DIRECTIVES.md: line 2")
	p.click("button", "Start the sprint")
	p.waitFor("dialog", "1 task of sprint-001 has not landed", "Review and land it first", "1 uncommitted change in your checkout will be left out")
	p.screenshot("sprint-start")
	p.click("dialog button", "Start")
	p.waitStanding("passed")

	warnings := []string{"DIRECTIVES.md: line 2", "1 task(s) of sprint-001 has not landed", "uncommitted change(s) in your checkout were left out"}
	p.waitFor(sprintWarnings, warnings...)
	p.waitGone(".notices .note", "uncommitted")
	p.loadAgain()
	p.waitFor(sprintWarnings, warnings...)
	assert.Len(t, p.texts(sprintWarnings+" p"), len(warnings), "each is given once")
	p.screenshot("sprint-warnings")
}

func TestAPlanningAgentsFailureOutlastsAReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "agent = 'mute'\n[agents.mute]\ncommand = ['sh', '-c', 'echo Out of credit >&2; exit 3']\n",
		"DIRECTIVES.md", "Make it faster.\n")
	p := s.browseTo("/sprint/directives")
	p.expectErrors("500")
	p.click("button", "Plan")
	p.waitFor("main [role=alert]", "The model made no plan", "exit status 3: Out of credit")
	p.loadAgain()
	p.waitFor("main [role=alert]", "The model made no plan", "exit status 3: Out of credit", "Planning was last tried")
	p.screenshot("directives-failed-plan")

	// A list can be planned without the agent.
	p.fill("textarea", "- Make it faster\n- Make it smaller\n")
	p.click("button", "Save and plan")
	p.waitFor("[data-task='001-002']")
	p.loadAgain()
	p.waitFor(sprintWarnings, "The model made no plan", "exit status 3: Out of credit")
	p.click(".tabs a", "Directives")
	p.waitFor(panel("Tasks"), "Make it smaller")
	p.waitGone("main [role=alert]")
}

func TestHistorySaysWhichLogItCannotRead(t *testing.T) {
	t.Parallel()
	const good = "| Metric | Value |\n|---|---|\n| Total Tasks | 6 |\n| Completed | 6 |\n| No-Go | 0 |\n"
	spoil := func(old, spoiled string) string { return strings.Replace(good, old, spoiled, 1) }
	s := newSite(t, ".brain/sprints/sprint-001.md", good, ".brain/sprints/sprint-002.md", spoil("Completed | 6", "Completed | three"))
	p := s.browseTo("/history")
	p.waitFor("main [role=alert]", "leave out 1 log", "sprint-002.md:4", `"three" is not a value for Completed`)
	p.waitFor(".sp-figures", "6 tasks passed")
	p.screenshot("history-unreadable")

	// These are numbers, and yet cannot be right.
	s.repo.Write(".brain/sprints/sprint-001.md", spoil("No-Go | 0", "No-Go | 3"), ".brain/sprints/sprint-002.md", spoil("No-Go | 0", "No-Go | -1"))
	p.comeBack()
	p.waitFor("main [role=alert]", "leave out 2 logs", "sprint-001.md:3: the table counts more tasks", "sprint-002.md:5")
	p.waitGone(".sp-figures")
	p.waitGone(".empty")

	s.repo.Write(".brain/sprints/sprint-001.md", good, ".brain/sprints/sprint-002.md", good)
	p.comeBack()
	p.waitFor(".sp-figures", "12 tasks passed")
	p.waitGone("main [role=alert]")
}
