package httpapi

import "github.com/git-deckent/git-deckent/cmd/internal/ops"

func landingRoutes() []Route {
	return []Route{
		get("/api/conflicts", "The conflicts that are predicted", listConflicts),
		get("/api/progress/{doing}", "How far this server has got with a landing, a resolving or checks: land, resolve or check", getProgress),
	}
}

func listConflicts(c *call) ([]ops.Conflict, error) { return ops.Conflicts(c.ctx, c.caller) }

func getProgress(c *call) (ops.Progress, error) {
	return ops.GetProgress(c.ctx, c.caller, ops.Doing(c.request.PathValue("doing")))
}
