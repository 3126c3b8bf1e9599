package ops

import (
	"cmp"
	"context"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// tmuxRecord names the store's lock on the tmux session, and its note that one was ever made.
const tmuxRecord = "tmux"

// TmuxRecord is what the store knows that bears on a clone's tmux session.
type TmuxRecord struct {
	// Key tells this clone from all others, and Dir is where its windows start.
	Key, Dir string
	// WasOpened is false if no session was ever made, which spares asking tmux.
	WasOpened bool
}

// GetTmuxRecord starts no tmux.
func GetTmuxRecord(ctx context.Context, c *Caller) (TmuxRecord, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return TmuxRecord{}, err
	}
	return TmuxRecord{
		Key: state.RepoKey(r.Repo.CommonDir), Dir: cmp.Or(r.Home, r.Repo.CommonDir), WasOpened: state.Cached[bool](r.Store, tmuxRecord),
	}, nil
}

// NoteTmuxOpened records that the clone has a tmux session.
func NoteTmuxOpened(ctx context.Context, c *Caller) error {
	r, err := c.open(ctx, onlyTerminal)
	if err == nil {
		r.Store.Cache(tmuxRecord, true)
	}
	return err
}

// WithTmuxLock keeps two processes from changing the session at once.
func WithTmuxLock(ctx context.Context, c *Caller, change func() error) error {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return err
	}
	lock, err := r.Store.TryLock(tmuxRecord, time.Minute)
	if err != nil {
		return err
	}
	defer lock.Release()
	return change()
}

// Running is what is at work.
type Running struct {
	Tasks  []state.TaskID
	Sprint bool
}

// GetRunning reads the store alone.
func GetRunning(ctx context.Context, c *Caller) (Running, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return Running{}, err
	}
	running := Running{Sprint: r.Store.Held(state.SprintLock)}
	tasks, err := r.Store.LiveTasks()
	for _, task := range tasks {
		if task.State.Active() {
			running.Tasks = append(running.Tasks, task.ID)
		}
	}
	return running, err
}

// RequireUser refuses a command to a worker, and to whatever a worker has started.
func RequireUser(ctx context.Context, c *Caller, command string) error {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return err
	}
	return r.OutsideRun(command)
}
