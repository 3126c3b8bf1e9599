package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func verifyCommand() command {
	return command{
		name: "verify", group: groupReview, args: "ID", most: 1,
		summary: "run the checks again, on the task's work as it is now",
		example: "verify 1-2",
		run: func(s *session) error {
			view, err := s.change((*runner.Runner).Verify, s.showOutcome)
			if err == nil && !view.Verdict.Passed() {
				return statusFailed
			}
			return err
		},
	}
}

func readyCommand() command {
	return command{
		name: "ready", group: groupReview, args: "ID", most: 1,
		summary: "mark a task as ready to merge",
		example: "ready 1-2 --commit",
		flags:   []cli.Flag{boolFlag("commit", "also commit the work on the task's own branch")},
		run: func(s *session) error {
			_, err := s.change(func(r *runner.Runner, ctx context.Context, id state.TaskID) (*state.Task, error) {
				if s.on("commit") {
					if _, err := r.Commit(ctx, id); err != nil {
						return nil, err
					}
				}
				return r.Ready(ctx, id)
			}, func(view *runner.View) {
				s.say("task %s is %s, on the branch %s", view.ID, view.State, view.Branch)
			})
			return err
		},
	}
}

func doneCommand() command {
	return command{
		name: "done", group: groupReview, args: "ID", most: 1,
		summary: "mark a task as done",
		example: "done 1-2",
		run: func(s *session) error {
			_, err := s.change((*runner.Runner).Done, func(view *runner.View) {
				s.say("task %s is %s", view.ID, view.State)
				s.hint("remove its worktree with 'git deckent clean'")
			})
			return err
		},
	}
}

// change does something to the task that the user named, and prints the task.
func (s *session) change(do func(*runner.Runner, context.Context, state.TaskID) (*state.Task, error), show func(*runner.View)) (*runner.View, error) {
	r, task, err := s.task()
	if err == nil {
		task, err = do(r, s.ctx, task.ID)
	}
	if err != nil {
		return nil, err
	}
	view := r.View(s.ctx, task)
	return view, s.result(view, func() { show(view) })
}
