package brain

import (
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// renewBudgets changes the frozen budgets, so that a sprint that ran out of a budget can go on.
// The sprint keeps its own mode, whichever is chosen now.
func renewBudgets(frozen, now *config.Config) {
	frozen.TokenBudget = now.TokenBudget
	mode := frozen.Modes[frozen.Mode]
	mode.BudgetPerSprint = now.Modes[frozen.Mode].BudgetPerSprint
	frozen.Modes[frozen.Mode] = mode
}

// spentBudget names the setting that would keep a resumed sprint from starting any run, or is empty.
func spentBudget(sprint *state.Sprint, tasks []*state.Task) string {
	if sprint.Status.Running() || len(tasksLeft(sprint, tasks)) == 0 {
		return ""
	}
	now, err := config.Load(sprint.Home)
	if err != nil {
		now = sprint.Settings // as resuming would
	}
	spent := currentMetrics(sprint, tasks).Usage
	dollars := now.Modes[sprint.Settings.Mode].BudgetPerSprint
	switch {
	case dollars > 0 && spent.CostUSD >= dollars:
		return "modes." + sprint.Settings.Mode + ".budget_per_sprint"
	case now.TokenBudget > 0 && spent.Tokens() >= int64(now.TokenBudget):
		return "token_budget"
	}
	return ""
}
