//go:build unix

package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func TestSprintViewsSayWhatToDoWhenEmpty(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.browse()
	p.expectErrors("404") // a missing MEMORY.md or DEBT.md
	for _, view := range [][2]string{
		{"sprint", "No sprint yet"}, {"history", "No sprint has finished yet"}, {"memory", "Nothing learned yet"}, {"debt", "No open debt"},
	} {
		p.visit(s.board() + "/" + view[0])
		p.waitFor(".empty", view[1])
		p.screenshot(view[0] + "-empty")
	}
	p.visit(s.board() + "/sprint/directives")
	p.waitFor("button:disabled", "Plan")
	p.screenshot("directives-empty")
	p.click("button", "Use an example")
	p.click("button", "Save")
	p.waitFor(panel("Tasks"), "Store invoices", "Add the payment page")
	p.waitGone(panel("Problems"))
}

func TestHistoryCharts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for i, log := range []struct {
		goal                string
		passed, debt, noGo  int
		coverage, timeTaken string
	}{
		{"Sign in by email", 2, 1, 2, "not measured", "12m"},
		{"Search the catalogue", 6, 2, 2, "61.5%", "24m"},
		{"Pay by invoice", 4, 0, 1, "70%", "9m30s"},
		{"Escape " + markup, 8, 1, 0, "78%", "18m"},
	} {
		s.repo.Write(fmt.Sprintf(".brain/sprints/sprint-%03d.md", i+1), fmt.Sprintf("Goal: %s\n\n## Metrics\n\n| Metric | Value |\n|---|---|\n"+
			"| Total Tasks | %d |\n| Completed | %d |\n| Tech Debt | %d |\n| No-Go | %d |\n| Coverage | %s |\n| Duration | %s |\n",
			log.goal, log.passed+log.noGo, log.passed, log.debt, log.noGo, log.coverage, log.timeTaken))
	}
	p := s.browseTo("/history")
	p.waitFor(".sp-figures", "25 tasks", "80%", "20 tasks passed")
	p.waitFor("tbody tr:first-child", "sprint-004", markup)
	p.waitFor("tbody tr", "sprint-003", "9m 30s")
	p.waitGone("tbody a") // these sprints ran in another clone
	heights := eval[[]float64](p, "[...document.querySelectorAll("+quote(panel("Duration")+".bar")+")].map(e => e.getBBox().height)")
	assert.InEpsilonSlice(t, []float64{12, 24, 9.5, 18}, []float64{
		heights[0] * 24 / heights[1], 24, heights[2] * 24 / heights[1], heights[3] * 24 / heights[1],
	}, 0.03)
	assert.Equal(t, 3, eval[int](p, "document.querySelectorAll("+quote(panel("Coverage")+"circle")+").length"), "what was not measured is not 0")
	p.screenshot("history")
}

func TestMemoryAndDebt(t *testing.T) {
	t.Parallel()
	const header = "| ID | Description | Task | Sprint | Priority | Open | Resolved | Fixed In | Created |\n|---|---|---|---|---|---|---|---|---|\n"
	s := newSite(t, ".brain/MEMORY.md", "\uFEFF# Memory\r\n\r\n- Prices are in cents; see `money.go`\r\n\r\n"+
		"## Sprint sprint-001 Learnings\r\n- The migration test needs a database\r\n\r\n"+
		"## Sprint sprint-002 Learnings\r\n- A name with "+markup+" broke the page\r\n",
		".brain/DEBT.md", header+
			"| debt-001-002 | Coverage is 64% | 001-002 | sprint-001 | NORMAL | 1 | false | - | 2026-01-05 |\n"+
			"| debt-001-003 | Wrote outside its scope: "+markup+" | 001-003 | sprint-001 | CRITICAL | 3 | false | - | 2026-01-05 |\n"+
			"| debt-001-004 | No test for refunds | 001-004 | sprint-001 | HIGH | 2 | true | sprint-003 | 2026-01-05 |\n")
	p := s.browseTo("/memory")
	p.waitFor(panel("Notes")+"code", "money.go")
	assert.Equal(t, []string{"Notes", "Learned in sprint-002", "Learned in sprint-001"},
		eval[[]string](p, "[...document.querySelectorAll('main h2')].map(e => e.textContent)"))
	p.waitFor(".sp-notes", markup)
	p.screenshot("memory")
	p.press("/")
	p.fill("input:focus", "DATABASE")
	p.waitGone(panel("Notes"))
	p.waitFor(".sp-notes", "The migration test")
	p.press(" nowhere")
	p.waitFor(".empty", "No line matches")

	p.visit(s.board() + "/debt")
	p.waitFor(panel("Open")+"tbody tr:first-child", "Critical", markup, "Open for 3 sprints")
	p.waitFor(panel("Resolved"), "No test for refunds", "Paid in sprint-003")
	assert.Equal(t, []string{"Priority", "Debt", "Left by"}, p.texts(panel("Open")+"th"))
	p.screenshot("debt")
	s.repo.Write(".brain/DEBT.md", header+"| debt-1 | Spoiled | 001-002 | sprint-001 | NORMAL | many | perhaps | - | - |\n")
	p.comeBack()
	p.waitFor("[role=alert]", "could not be read")
	p.waitGone(".empty")
}

func TestSettingsChangeOnlyWhatIsHarmless(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "[checks]\ntests = 'grep -L \""+markup+"\" *.html'\n")
	p := s.browseTo("/settings")
	p.waitFor("[data-key='checks.tests'] output", markup)
	p.waitGone("[data-key='checks.tests'] input")

	const workers = "[data-key=max_workers] "
	p.expectErrors("400")
	p.fill(workers+"input", "lots")
	p.press(kb.Enter)
	p.waitFor(workers+"[role=alert]", "max_workers")
	p.screenshot("settings")
	p.fill(workers+"input", "7")
	p.press(kb.Enter)
	p.waitFor(workers, "Saved", ".deckent/config.json")
	assert.Equal(t, "7", s.deckent("config", "get", "max_workers"))
	p.click(workers+"button", "Reset")
	p.waitGone(workers+".badge", ".deckent/config.json")
	assert.NotContains(t, s.repo.Read(".deckent/config.json"), "max_workers")

	p.click("[data-key=mode] label")
	p.press("e" + kb.Tab + kb.Enter)
	p.waitFor("summary", "Mode: economic", "In use")
	assert.Equal(t, "economic", s.deckent("config", "get", "mode"))
	p.fill("input[type=search]", "balanced brain_model")
	p.waitFor("[data-key='modes.balanced.brain_model'] input")
	p.waitGone(workers)
}
