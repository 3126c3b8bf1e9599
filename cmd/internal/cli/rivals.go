package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// accompanyRivals is accompany for tasks that run side by side, and ends by
// comparing them. One pass is a success.
func (s *session) accompanyRivals(r *runner.Runner, tasks []*state.Task) error {
	if s.on("detach") {
		views := make([]*runner.View, len(tasks))
		for i, task := range tasks {
			views[i] = runner.Recorded(task)
		}
		err := s.showTasks(views, false)
		s.hint("block with 'git deckent wait %s', then rank them with 'git deckent compare %s'", joinIDs(idsOf(tasks), " "), tasks[0].ID)
		return err
	}

	err := s.followRivals(r, tasks)
	interrupted := s.ctx.Err() != nil
	if interrupted {
		s.ctx = context.WithoutCancel(s.ctx)
		err = s.stopRivals(r, tasks)
	}
	if err != nil {
		return err
	}
	comparison, err := r.Compare(s.ctx, idsOf(tasks)...)
	if err == nil {
		err = s.result(comparison, func() { s.showComparison(comparison) })
	}
	switch {
	case err != nil:
		return err
	case interrupted:
		return statusInterrupted
	case slices.ContainsFunc(comparison.Ranking, func(c *runner.Contender) bool { return outcome(c.Task.Task) == nil }):
		return nil
	}
	return statusFailed
}

// followRivals streams the runs until all have ended, each line after its task's id.
func (s *session) followRivals(r *runner.Runner, tasks []*state.Task) error {
	for _, task := range tasks {
		s.progress("task %s is running in %s", task.ID, task.Dir())
	}
	p := s.errPalette()
	var screen sync.Mutex // held through a question, so that it does not scroll away
	var all errgroup.Group
	for _, task := range tasks {
		all.Go(func() error {
			_, err := r.Logs(s.ctx, task.ID, runner.LogOptions{Follow: true}, func(event state.Event) error {
				screen.Lock()
				defer screen.Unlock()
				var text strings.Builder
				_ = s.showEvent(&text, p, event)
				for line := range strings.Lines(text.String()) {
					fmt.Fprint(s.stderr, p.Bold(string(task.ID)), " ", line)
				}
				s.attendIfAsked(r, event)
				return nil
			})
			return err
		})
	}
	return all.Wait()
}

func (s *session) stopRivals(r *runner.Runner, tasks []*state.Task) error {
	var all errgroup.Group
	for _, task := range tasks {
		s.progress("stopping task %s", task.ID)
		all.Go(func() error {
			if _, err := r.Kill(s.ctx, task.ID); !errors.Is(err, runner.ErrNotRunning) {
				return err
			}
			return nil
		})
	}
	return all.Wait()
}

// abandonRivals deals with those that were made before err ended the start of the rest.
func (s *session) abandonRivals(r *runner.Runner, tasks []*state.Task, err error) error {
	if len(tasks) == 0 {
		return err
	}
	if s.ctx.Err() != nil {
		s.ctx = context.WithoutCancel(s.ctx)
		return cmp.Or[error](s.stopRivals(r, tasks), statusInterrupted)
	}
	s.note("not every rival has started; 'git deckent list' shows where these stand: %s", joinIDs(idsOf(tasks), ", "))
	return err
}

func idsOf(tasks []*state.Task) []state.TaskID {
	ids := make([]state.TaskID, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}
