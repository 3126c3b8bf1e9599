package brain

import (
	"errors"
	"io/fs"

	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

// CleanupOptions says how far a cleanup goes.
type CleanupOptions struct {
	// Decay also trims the memory, even if it is within its budget.
	Decay bool
	// DryRun counts the locks and heartbeats, and changes nothing.
	DryRun bool
}

// Cleanup is what a cleanup removed.
type Cleanup struct {
	Locks      int                 `json:"locks"`
	Heartbeats int                 `json:"heartbeats"`
	Decay      *memory.DecayResult `json:"decay,omitempty"`
}

// Cleanup removes the file locks and heartbeats of tasks that are not running.
// It never removes a worktree.
func (b *Brain) Cleanup(options CleanupOptions) (*Cleanup, error) {
	tasks, err := b.store.LiveTasks()
	if err != nil {
		return nil, err
	}
	done := &Cleanup{}
	running := map[state.TaskID]bool{}
	for _, task := range tasks {
		running[task.ID] = task.State.Active()
		if _, readErr := b.store.Heartbeat(task.ID); running[task.ID] || errors.Is(readErr, fs.ErrNotExist) {
			continue
		}
		done.Heartbeats++
		if !options.DryRun {
			err = errors.Join(err, b.store.RemoveHeartbeat(task.ID))
		}
	}
	released, lockErr := b.store.ReleaseLocks(func(lock state.LockInfo) bool {
		if !running[lock.TaskID] {
			done.Locks++
		}
		return options.DryRun || running[lock.TaskID]
	})
	done.Locks = max(done.Locks, released) // damaged locks are released without being counted above
	if err = errors.Join(err, lockErr); err != nil || !options.Decay || options.DryRun {
		return done, err
	}

	files := b.files(b.runner.Home)
	decay, err := files.Decay(state.SprintID(files.LastSprintNumber()), true)
	done.Decay = &decay
	return done, err
}
