package httpapi

import "github.com/git-deckent/git-deckent/cmd/internal/ops"

func briefingRoutes() []Route {
	return []Route{
		get("/api/tasks/{task}/compare", "A task beside its rivals", compareRivals),
	}
}

func compareRivals(c *call) (*ops.Comparison, error) {
	return ops.Compare(c.ctx, c.caller, []string{c.task()})
}
