package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// pushedTreeUnder returns the task's tree as the pull request has it, if nothing but
// feedback has changed the task since, and each fix was a plain DONE. Otherwise it returns "".
func (v *visit) pushedTreeUnder(ctx context.Context, task *state.Task) (string, error) {
	look, err := v.runner.Reviewer.Look(ctx, task)
	if err != nil {
		return "", err
	}
	isAhead, err := v.branchIsAhead(ctx)
	if err != nil {
		return "", err
	}
	if task.Published != nil && look.Tree == task.Published.Tree && !isAhead {
		return look.Tree, nil
	}
	fix, err := v.fixThatMade(task, look.Tree)
	if fix == nil || doubtAbout(v.runner.View(ctx, task)).Format != "" {
		return "", err
	}
	return fix.From, nil
}

// fixThatMade returns the reply that alone has led from the pushed work to the tree, or nil.
func (v *visit) fixThatMade(task *state.Task, tree string) (*reply, error) {
	fix := v.history.lastReply(task)
	if fix == nil || fix.From == "" || fix.Commit != v.branch.Pull().Commit || task.LastRun().Tree != tree {
		return nil, nil
	}
	// What the user says to a running agent becomes a part of its run.
	userSpoke := false
	first := slices.IndexFunc(task.Runs, func(run state.Run) bool { return run.ID == fix.RunID })
	for _, run := range task.Runs[first:] {
		_, err := v.runner.Store.ReadEvents(run.ID, 0, func(event state.Event) error {
			userSpoke = userSpoke || event.Params.Name == "reply" && event.Params.By == "user"
			return nil
		})
		if err != nil || userSpoke {
			return nil, err
		}
	}
	return fix, nil
}

// whyNotPushed is empty if nobody needs to look at the task's tree before CI, with its secrets, runs it.
func (v *visit) whyNotPushed(ctx context.Context, task *state.Task, tree string) (why state.Message, err error) {
	fix, err := v.fixThatMade(task, tree)
	if fix == nil && v.history.lastReply(task) == nil {
		return state.Say("task %s has work that is not pushed", task.ID), err
	} else if fix == nil {
		return state.Say("task %s has more changes than its agent's fix", task.ID), err
	}
	if doubt := doubtAbout(v.runner.View(ctx, task)); doubt.Format != "" {
		return doubt, nil
	}
	fixesCI := slices.ContainsFunc(v.history.repliesAt(fix.Commit, task), func(r *reply) bool { return r.FixesCI })
	concerns, err := v.runner.ConcernsSince(ctx, task, fix.From, fixesCI)
	if err != nil || len(concerns) == 0 {
		return why, err
	}
	return state.Say("the fix of task %s has a new concern, in %s: %v", task.ID, plainLine(concerns[0].Path), concerns[0].Text), nil
}

// doubtAbout is empty for a plain DONE: one that checks have earned for the work as it is, with no warning.
func doubtAbout(view *runner.View) state.Message {
	evidence := view.Evidence
	switch {
	case evidence == nil || view.LastRun().Failure != nil:
		return state.Say("the run that was to fix task %s did not end well", view.ID)
	case view.Verdict != state.VerdictDone:
		return state.Say("the fix of task %s is %s", view.ID, view.Verdict)
	case !view.Verified || view.NeedsVerify() || view.Broken != "":
		return state.Say("no check has passed the fix of task %s as it is now", view.ID)
	case len(evidence.Warnings) > 0 || evidence.Opinion != nil && evidence.Opinion.Problem != "":
		return state.Say("the verdict on the fix of task %s has a warning", view.ID)
	case len(view.LastRun().Assumptions) > 0:
		return state.Say("the fix of task %s rests on an assumption", view.ID)
	}
	return state.Message{}
}
