package ops

import "github.com/git-deckent/git-deckent/internal/errcode"

// issueOperations end at the missing remote. The scripts in team/ go on from there.
func issueOperations() []operation {
	return []operation{
		{name: "PlanIssues", allowed: userAlone, ends: errcode.Refused, do: func(w *world, c *Caller) error {
			return only(PlanIssues(w.ctx, c, "ready", PlanOptions{}))
		}},
		{name: "Run with an issue", allowed: userAlone, ends: errcode.Refused, do: func(w *world, c *Caller) error {
			return only(Run(w.ctx, c, NewTask{Issue: "1"}, RunOptions{}))
		}},
	}
}
