package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

// showOverview is what bare "git deckent" does.
func showOverview(ctx context.Context, c *ops.Caller, out *printer) error {
	overview, err := ops.GetOverview(ctx, c)
	if err != nil {
		return err
	}
	return out.result(overview, func() {
		const shown = 10
		if sprint := overview.Sprint; sprint != nil {
			out.say("%s %s", sprint.ID, show.StandingAndWhy(out.style(), sprint.Standing, sprint.Why))
		}
		if overview.Within != "" {
			out.say("You are in the worktree of task %s.", overview.Within)
		}
		older := max(len(overview.Tasks)-shown, 0)
		printTasks(out, overview.Tasks[older:]...)
		switch {
		case !overview.Repository:
			out.say("git deckent runs coding agents in a git repository, and this folder is not in one.")
		case len(overview.Tasks) == 0:
			out.say("There is no task.")
		case older > 0:
			out.say("and %d older; 'git deckent list' shows them all", older)
		}
		var entries []helpEntry
		for _, step := range overview.Next {
			entries = append(entries, helpEntry{step.Command, out.text("%v", step.Why)})
		}
		printSection(out, "Next", 0, entries)
	})
}
