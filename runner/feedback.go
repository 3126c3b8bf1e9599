package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/hook"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// TakesFeedback reports whether a task has an agent that may be given text from outside. A command
// that the user named may be a shell, and the user's own checkout is no place for others' wishes.
func TakesFeedback(task *state.Task) bool {
	return len(task.Command) == 0 && !task.Here && len(task.Runs) > 0
}

// ReplyFeedback is [Runner.Reply] for a text that is not the user's, and so never joins the user's queued replies.
// The caller chooses the run's id, so that it can record that first. A task that has run since it was read is refused.
// The run's log shows the pieces, which are what the text passes on.
func (r *Runner) ReplyFeedback(ctx context.Context, read *state.Task, runID, text string, pieces []string, options RunOptions) (*state.Task, error) {
	if err := CheckPrompt(text); err != nil {
		return nil, err
	}
	return r.continueTask(ctx, read.ID, options, func(task *state.Task) (*state.Job, error) {
		if !TakesFeedback(task) {
			return nil, state.Refuse("task %s has no agent to take feedback", task.ID)
		}
		if len(task.Runs) != len(read.Runs) {
			return nil, state.Refuse("task %s is busy in another process", task.ID).Because(state.ErrBusy)
		}
		return &state.Job{RunID: runID, Prompt: text, Feedback: pieces}, nil
	})
}

// Heard reports whether the task has a run with that id whose prompt has reached the model, or may still do so.
func Heard(task *state.Task, runID string) bool {
	return slices.ContainsFunc(task.Runs, func(run state.Run) bool { return run.ID == runID && !neverReachedModel(run) })
}

// ConcernsSince lists the concerns about what a task's judged work has changed since an earlier tree of it.
// Comparing two verdicts would not do: a second edit of a workflow gives the same concern as the first.
// If the change fixes CI, whatever may have made CI ask for less is a concern too.
func (r *Runner) ConcernsSince(ctx context.Context, task *state.Task, tree string, fixesCI bool) ([]state.Concern, error) {
	settings, err := r.loadSettings(r.homeOf(task))
	if err != nil {
		return nil, err
	}
	return verdict.ConcernsOfStep(ctx, r.Repo, settings, tree, task.Evidence.Work.Tree, fixesCI)
}

// NotifyOfPull tells the user's notify command what a task's pull request waits for.
func (r *Runner) NotifyOfPull(ctx context.Context, task *state.Task) {
	settings := (&viewer{runner: r}).settingsOrDefault(task)
	notifier := hook.NewNotifier(ctx, settings, r.homeOf(task), func(text string) { r.Notice(state.Say("%v", text)) })
	notifier.Pull(task)
	notifier.Wait()
}
