//go:build unix

package web_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testmodel"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// newPayingSite is newSite with the real Claude Code, which reports a cost. Each call to its scripted model takes 1,050 tokens.
func newPayingSite(t testing.TB, script string, files ...string) *site {
	s := prepareSite(t, files...)
	model := testmodel.Start(script, filepath.Join(s.home, "model.log"))
	t.Cleanup(model.Close)
	env, err := model.Connect("claude", s.home, filepath.Join(s.home, "bin"))
	testrepo.SkipWithout(t, err)
	s.env = append(s.env, env...)
	s.start()
	return s
}

func TestAnAgentPlansAndSpendsTheTokenBudget(t *testing.T) {
	t.Parallel()
	const script = `say {"reasoning": "The table comes first.", "tasks": [{"title": "Store invoices"}, {"title": "Show them", "dependencies": [1]}]}
write table.txt work
say Done.
write page.txt work
`
	s := newCodexSite(t, script, "deckent.toml", "agent = 'codex'\ntoken_budget = 100\n", "DIRECTIVES.md", "Let customers pay by invoice.\n")
	p := s.browseTo("/sprint/directives")
	p.click("button", "Plan")
	p.waitFor(".page-header", "Planned by an agent")
	p.waitFor(panel("Tasks"), "The table comes first.", "Planning took 120 tokens")
	p.waitFor("[data-task='001-002']", "Show them", "after 001-001")
	p.waitGone(".notices .note", "for a plan")
	p.screenshot("sprint-agent-plan")

	// Each call to the model takes 120 tokens, so the planner has spent the budget already.
	p.startShownPlan()
	p.waitFor("main .note", "Paused", "the token_budget of 100 is spent", "use “Resume”")
	p.waitFor(".sp-figures .card", "Tokens", "120")
	p.waitFor("main .note", "Resuming starts no run until you raise token_budget", "config set token_budget TOKENS")
	s.deckent("config", "set", "token_budget", "10000")
	p.comeBack()
	p.waitGone("main .note", "Resuming starts no run")
	p.click("button", "Resume")
	p.waitStanding("passed")
	p.waitFor(".sp-figures .card", "Tokens", "600", "No cost reported") // each worker has made two calls
}

func TestResumeAfterTheMoneyIsSpent(t *testing.T) {
	t.Parallel()
	s := newPayingSite(t, "write first.txt work\nsay Done.\nwrite second.txt work\n",
		"deckent.toml", "agent = 'claude'\nmax_workers = 1\n[modes.performance]\nbudget_per_sprint = 0.008\n",
		"DIRECTIVES.md", "## Task 1: First\n## Task 2: Second\n")
	s.runFailingSprint()
	p := s.browseTo("/sprint")
	p.waitFor("main .note", "The budget is spent", "config set modes.performance.budget_per_sprint DOLLARS")
	p.waitFor(panel("Alerts"), "The budget of $0.01 is spent")
	p.waitFor(".sp-figures .card", "Tokens", "2.1K", "Cost $")
	p.waitFor("main .note", "Resuming starts no run until you raise modes.performance.budget_per_sprint")
	p.screenshot("sprint-budget")

	// The hint works whichever mode has been chosen since.
	s.deckent("config", "set", "mode", "economic")
	s.deckent("config", "set", "modes.performance.budget_per_sprint", "100")
	p.comeBack()
	p.waitFor("main .note", "You can resume this sprint", "001-002")
	p.click("button", "Resume")
	p.waitStanding("passed")
	p.waitGone("main .note", "budget")
	var sprint struct{ Runs []state.Run }
	s.get("/api/sprints/latest", &sprint)
	require.Len(t, sprint.Runs, 2)
	cost := sprint.Runs[0].Usage.CostUSD + sprint.Runs[1].Usage.CostUSD
	assert.Positive(t, cost)
	p.waitFor(".sp-figures .card", "Tokens", "4.2K", fmt.Sprintf("Cost $%.2f", cost))
}
