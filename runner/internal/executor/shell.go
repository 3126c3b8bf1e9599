package executor

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/state"
)

// shellScript gives a command the worker's folder, home and path. Its first argument is the task.
const shellScript = `cd ` + Dir + ` || exit
[ -w "$HOME" ] || export HOME=` + engine.Root + `/home
export DECKENT_TASK_ID="$0" PATH="` + engine.Root + `/bin:$PATH"
[ $# -gt 0 ] || set -- "$(command -v bash || echo sh)"
exec "$@"`

// ShellCommand returns the local command that runs argv in the checkout of the task's worker, also
// in a container that stayed because its work could not be collected.
// An empty argv means a shell. The command is nil if the task has no such container.
func ShellCommand(ctx context.Context, store *state.Store, task state.TaskID, argv []string, terminal bool) ([]string, error) {
	records, err := recordsOf(store, task)
	for _, found := range records {
		if found.Role != roleWorker || !found.HasWork && !store.Held(found.lockName()) {
			continue
		}
		driver, err := engineAt(ctx, found.Address)
		if err != nil {
			return nil, err
		}
		container, err := driver.Find(ctx, found.Name)
		if err != nil {
			return nil, err
		}
		if container.Ended == "" && container.ID != "" {
			return driver.Exec(container, slices.Concat([]string{"sh", "-c", shellScript, string(task)}, argv), terminal), nil
		}
	}
	return nil, err
}
