package httpapi

import "github.com/git-deckent/git-deckent/cmd/internal/ops"

func landingRoutes() []Route {
	return []Route{
		get("/api/conflicts", "The conflicts that are predicted", listConflicts),
	}
}

func listConflicts(c *call) ([]ops.Conflict, error) { return ops.Conflicts(c.ctx, c.caller) }
