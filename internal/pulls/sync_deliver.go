package pulls

import (
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// deliver gives each task's agent its remarks in one reply.
func (v *visit) deliver(ctx context.Context, remarks []remark) error {
	shares, err := v.share(ctx, remarks)
	if err != nil {
		return err
	}
	for _, task := range v.branch.Tasks {
		share := shares[task.ID]
		if len(share) == 0 {
			continue
		}
		why := v.whyHeld(task)
		if why.Format == "" {
			share, err = v.send(ctx, task, share)
			why = state.Say("the reply does not hold more")
		}
		if endsVisit(ctx, err) {
			return err
		} else if err != nil {
			v.waitForRefusal(err)
			return err
		}
		if len(share) > 0 {
			held := newDelivery(task, share)
			held.Why = why.String()
			v.report.Held = append(v.report.Held, held)
		}
	}
	return nil
}

// share gives each remark to the task that changed the file which it is about. Among several
// such tasks, or if there is none, the last one gets it, since that is built on the most.
func (v *visit) share(ctx context.Context, remarks []remark) (map[state.TaskID][]remark, error) {
	tasks := v.branch.Tasks
	files := map[state.TaskID][]string{}
	fallback := tasks[len(tasks)-1].ID
	for _, task := range tasks {
		if runner.TakesFeedback(task) {
			fallback = task.ID
		}
		if len(tasks) == 1 || len(remarks) == 0 {
			continue
		}
		look, err := v.runner.Reviewer.Look(ctx, task)
		if err != nil {
			return nil, err
		}
		changes, err := objects.Store{CommonDir: v.runner.Repo.CommonDir}.Changes(ctx, look.Base, look.Tree)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			files[task.ID] = append(files[task.ID], change.Path)
		}
	}

	shares := map[state.TaskID][]remark{}
	for _, remark := range remarks {
		owner := fallback
		for _, task := range tasks {
			if len(files[task.ID]) > 0 && remark.names(files[task.ID]) {
				owner = task.ID
			}
		}
		shares[owner] = append(shares[owner], remark)
	}
	return shares, nil
}

// whyHeld is empty if the task's agent can be given feedback now.
func (v *visit) whyHeld(task *state.Task) (why state.Message) {
	switch {
	case !runner.TakesFeedback(task):
		why = state.Say("task %s has no agent to take feedback", task.ID)
		v.waitFor("%v; deal with it yourself, then type 'git deckent pr %s'", why, v.branch.typed())
	case v.holdAll.Format != "":
		why = v.holdAll
		if task.State == state.Cleaned {
			v.waitFor("%v", why)
		}
	case v.failedLately(task):
		why = state.Say("the agent of task %s did not get the feedback: %v", task.ID, plainLine(task.LastRun().Failure.Message))
		v.waitFor("%v; send it again with 'git deckent pr --sync %s'", why, task.ID)
	case v.replied[task.ID] && !v.watching:
		why = state.Say("it came too late for this reply; send it with 'git deckent pr --sync %s'", task.ID)
	case v.watching && len(v.history.repliesAt(v.branch.Pull().Commit, task)) >= maxRepliesAtCommit:
		why = state.Say("the agent of task %s has had feedback %d times since the last push", task.ID, maxRepliesAtCommit)
		v.waitFor("%v; send more with 'git deckent pr --sync %s'", why, task.ID)
	case len(v.running) >= v.maxWorkers:
		why = state.Say("max_workers is %d, and as many agents are at work", v.maxWorkers)
	}
	return why
}

// failedLately reports a task whose last reply from this command never reached the model, and is not yet due again.
func (v *visit) failedLately(task *state.Task) bool {
	run := task.LastRun()
	if !v.replied[task.ID] || runner.Heard(task, run.ID) {
		return false
	}
	return !v.watching || time.Since(run.StartedAt) < retryAfter || time.Now().Before(run.Failure.ResetsAt)
}

// send returns the remarks that did not fit.
func (v *visit) send(ctx context.Context, task *state.Task, remarks []remark) (rest []remark, err error) {
	text, included := replyText(v.report.Number, remarks)
	if !v.options.DryRun {
		if err := v.startRun(ctx, task, text, included); err != nil {
			return nil, err
		}
		v.running[task.ID] = state.Running
		v.workWaits = state.Message{}
	}
	v.report.Sent = append(v.report.Sent, newDelivery(task, included))
	return remarks[len(included):], nil
}

func (v *visit) startRun(ctx context.Context, task *state.Task, text string, remarks []remark) error {
	from, err := v.pushedTreeUnder(ctx, task)
	if err != nil {
		return err
	}
	next := &reply{Task: task.ID, RunID: state.NewRunID(task.ID), Commit: v.branch.Pull().Commit, From: from}
	var pieces []string
	for _, remark := range remarks {
		next.Keys = append(next.Keys, remark.key)
		next.FixesCI = next.FixesCI || remark.check != nil
		pieces = append(pieces, remark.forLog())
	}
	earlier := v.history.Replies
	v.history.Replies = append(slices.Clone(earlier), next)
	if err := v.history.write(); err != nil {
		return err
	}
	_, err = v.runner.ReplyFeedback(ctx, task, next.RunID, text, pieces, v.options.Run)
	if err == nil {
		v.replied[task.ID] = true
	} else if _, noOrder := v.runner.Store.Job(next.RunID); noOrder != nil {
		// No run can come of it, and a watch that tries each round must not fill the record.
		v.history.Replies = earlier
		_ = v.history.write()
	}
	return err
}

// noteUnanswered tells of feedback that has led to no change, since it is not sent again.
func (v *visit) noteUnanswered(found *feedback) {
	if len(found.remarks) > 0 || v.holdAll.Format != "" || v.workWaits.Format != "" || v.waiting.Format != "" {
		return
	}
	for _, task := range v.branch.Tasks {
		last := v.history.lastReply(task)
		if last == nil || last.Commit != v.branch.Pull().Commit {
			continue
		}
		unchanged := state.Say("the agent of task %s has changed nothing; read why with 'git deckent review %[1]s'", task.ID)
		switch {
		case task.LastRun().Failure != nil:
			v.waitFor("the agent of task %s stopped before it had dealt with its feedback; see both with 'git deckent logs %[1]s'", task.ID)
		case found.ci == state.CIFailed || found.review == state.ReviewChangesRequested:
			v.waitFor("%v", unchanged)
		case v.replied[task.ID] && !v.noticed[last.RunID]: // a comment need not ask for a change
			v.noticed[last.RunID] = true
			v.runner.Notice(unchanged)
		}
	}
}
