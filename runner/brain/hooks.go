package brain

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/hook"
	"github.com/git-deckent/git-deckent/runner/plugin"
	"github.com/git-deckent/git-deckent/state"
)

// runHooks runs those of a sprint's hooks that no earlier process has begun.
// They see the sprint as adjust leaves it.
func (b *Brain) runHooks(ctx context.Context, id string, name plugin.Hook, adjust func(*state.Sprint)) {
	sprint, err := b.store.Sprint(id)
	if err != nil {
		b.alert(id, state.AlertWarning, "the %s hooks did not run: %v", name, err)
		return
	}
	adjust(sprint)
	hook.Call{
		Hook: name, Settings: sprint.Settings, Store: b.store, Warn: b.warner(id),
		Env: append(gitops.Environ(), "DECKENT_SPRINT_ID="+id),
		Input: func() (any, error) {
			view, err := b.View(ctx, sprint)
			return map[string]*Sprint{"sprint": view}, err
		},
		Claim: func(pluginName string) bool {
			key := pluginName + "/" + string(name)
			if slices.Contains(sprint.HooksBegun, key) {
				return false
			}
			_, err := b.store.EditSprint(id, func(s *state.Sprint) { s.HooksBegun = append(s.HooksBegun, key) })
			if err != nil {
				slog.Error("record that a hook begins; it does not run", "sprint", id, "hook", key, "error", err)
			}
			return err == nil
		},
	}.Run(ctx)
}

func (b *Brain) warner(id string) func(string) {
	return func(text string) { b.alert(id, state.AlertWarning, "%s", text) }
}

// notifyOfEnd tells the user that the sprint has stopped, unless they stopped it.
func (b *Brain) notifyOfEnd(sprint *state.Sprint) {
	if sprint.Status == state.SprintComplete {
		tasks, _ := b.store.Tasks(sprint.TaskIDs)
		detail := fmt.Sprintf("%d of %d task(s) passed", len(passing(tasks)), len(sprint.TaskIDs))
		if sprint.Combined != nil && sprint.Combined.Problem != "" {
			detail += "; " + sprint.Combined.Problem
		}
		b.notifier.Ended(sprint, detail)
		return
	}
	waiting := sprint.Undecided()
	if rejected := waiting != nil && waiting.Status == state.CheckpointRejected; !rejected && !b.store.PauseRequested(sprint.ID) {
		b.notifier.Ended(sprint, sprint.Problem)
	}
}
