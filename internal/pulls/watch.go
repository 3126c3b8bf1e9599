package pulls

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// retryAfter is how long a watch leaves alone a push that was refused, or an agent that could not reach its model.
const retryAfter = 15 * time.Minute

// maxRepliesAtCommit ends a watch's spending on a program, or an agent, that answers each run with a comment.
const maxRepliesAtCommit = 10

// Watch repeats [Sync] until no pull request is open. It also pushes the fixes that need no
// look from the user, and moves a branch whose parent has been merged. It never merges.
func Watch(ctx context.Context, r *runner.Runner, names []string, options SyncOptions) error {
	s := newSyncer(r, names, options)
	s.watching = true
	for {
		reports, err := s.round(ctx)
		if err != nil {
			return err
		}
		s.notifyOfWaiting(ctx)
		goesOn := false
		for _, report := range reports {
			if errors.Is(report.Failure, forge.ErrLogin) {
				return ErrStopped // the login is read once, so no later round would fare better
			}
			goesOn = goesOn || report.State == state.PullOpen || isOutage(report.Failure)
		}
		if !goesOn && slices.ContainsFunc(reports, func(report *Report) bool { return report.Failure != nil }) {
			return ErrStopped
		} else if !goesOn {
			return nil
		}
		if err := s.pause(ctx); err != nil {
			return err
		}
	}
}

// ErrStopped ends a watch that cannot go on. Its last report says why.
var ErrStopped = errors.New("the watch has stopped")

// notifyOfWaiting runs outside the lock, since the user's command may be slow.
func (s *syncer) notifyOfWaiting(ctx context.Context) {
	for _, task := range s.newlyWaiting {
		s.runner.NotifyOfPull(ctx, task)
	}
	s.newlyWaiting = nil
}

// pause waits for the interval, or until a run ends or begins to wait for the user.
func (s *syncer) pause(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, s.options.Interval)
	defer cancel()
	if len(s.running) == 0 {
		<-limited.Done()
	}
	for limited.Err() == nil {
		readAt := time.Now()
		for id, was := range s.running {
			task, err := s.runner.Task(ctx, id)
			if err != nil || task.State != was {
				return err
			}
		}
		_ = s.runner.Store.AwaitChange(limited, readAt) // it fails only when the time is up
	}
	return ctx.Err()
}
