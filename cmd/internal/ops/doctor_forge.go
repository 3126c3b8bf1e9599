package ops

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/internal/forge/connect"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// checkForge gives the doctor's advice on the login that pull requests need. A project on no known forge gets none.
func checkForge(ctx context.Context, r *runner.Runner) []project.Check {
	settings, err := config.Load(r.Home)
	if err != nil {
		return nil // another check says so
	}
	found, err := connect.Survey(ctx, connect.Request{Repo: r.Repo, Target: settings.Target, Kind: settings.ForgeKind})
	if refusal := new(state.Refusal); errors.As(err, &refusal) {
		return []project.Check{{Name: "forge", Message: refusal.Error(), Hint: refusal.Hint()}}
	} else if found.Format == "" {
		return nil
	}
	return []project.Check{{Name: "forge", Passed: true, Message: found.String()}}
}
