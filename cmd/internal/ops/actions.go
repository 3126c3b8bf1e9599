package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Action is something that can be done to a task or a sprint.
type Action string

// The actions on a task. Approving, rejecting and landing apply to a sprint too.
const (
	ActionApprove Action = "approve"
	ActionReject  Action = "reject"
	ActionAnswer  Action = "answer"
	ActionRun     Action = "run"
	ActionStop    Action = "stop"
	ActionReply   Action = "reply"
	ActionVerify  Action = "verify"
	ActionLand    Action = "land"
	ActionReady   Action = "ready"
	ActionDone    Action = "done"
	ActionRetry   Action = "retry"
	ActionClean   Action = "clean"
	// ActionDiscard stands in for ActionClean where uncommitted work would have to be set aside.
	ActionDiscard Action = "discard"
	ActionRestore Action = "restore"
)

// The actions on a sprint alone.
const (
	ActionConfirm Action = "confirm"
	ActionStart   Action = "start"
	ActionPause   Action = "pause"
	ActionResume  Action = "resume"
	ActionAbandon Action = "abandon"
)

// accessTo says who may take each action. Its operation asks here too, so that what is offered is what is allowed.
var accessTo = map[Action]access{
	ActionApprove: approvers, ActionReject: approvers, ActionAnswer: approvers,
	ActionRun: reviewers, ActionStop: starters, ActionReply: starters, ActionRetry: reviewers,
	ActionVerify: reviewers, ActionReady: reviewers, ActionDone: reviewers,
	ActionClean: reviewers, ActionDiscard: reviewers, ActionRestore: reviewers,
	ActionLand:    landers,
	ActionConfirm: starters, ActionStart: starters, ActionPause: starters, ActionResume: starters, ActionAbandon: starters,
}

func (c *Caller) may(action Action) bool { return accessTo[action].check(c.role) == nil }

// actionsFor lists what the user could do to a task, leaving out all that is known to be refused.
func actionsFor(task taskFacts) []Action {
	var actions []Action
	offer := func(action Action, applies bool) {
		if applies {
			actions = append(actions, action)
		}
	}
	finished := task.State.Finished()
	offer(ActionApprove, asks(task, state.Approval) && !task.insideRun)
	offer(ActionReject, asks(task, state.Approval))
	offer(ActionAnswer, asks(task, state.Question) && !task.insideRun)
	offer(ActionRun, canRun(task) && !task.untrusted)
	offer(ActionStop, task.State.Active() || task.State.Waiting())
	offer(ActionReply, finished && hasWorktree(task.View) && len(task.Runs) > 0 && !task.untrusted)
	offer(ActionVerify, finished && hasWorktree(task.View) && !task.untrusted)
	offer(ActionLand, canLand(task) && len(task.landsWith) == 0 && !goesToBranch(task) && !task.untrusted)
	offer(ActionReady, finished && hasWorktree(task.View) && task.Size.Files > 0 && task.State != state.MergeReady && task.State != state.Done)
	offer(ActionDone, finished && task.State != state.Done)
	offer(ActionRetry, !task.State.Active() && !task.State.Waiting() && (task.Description != "" || len(task.Command) > 0))
	offer(ActionClean, canClean(task) && !hasUnsavedWork(task))
	offer(ActionDiscard, canClean(task) && hasUnsavedWork(task))
	offer(ActionRestore, canRestore(task))
	return actions
}

func asks(task taskFacts, kind state.RequestKind) bool {
	return slices.ContainsFunc(task.Pending(), func(request state.Request) bool { return request.Kind == kind })
}

func canRun(task taskFacts) bool {
	return (task.State == state.Todo || task.State == state.Paused) && len(task.blockedBy) == 0
}

func hasWorktree(view *runner.View) bool {
	return view.Broken == "" && (view.Path != "" && !view.Here || view.Here && view.Baseline != "")
}

// isFitToLand looks at one task alone. One that was edited is judged again as it lands, and may pass.
func isFitToLand(view *runner.View) bool {
	failed := view.Status == state.StatusNoGo || view.Verdict == state.VerdictNoGo
	return view.State.Finished() && hasWorktree(view) && !view.Here && !view.Landed && view.Size.Files > 0 && (view.NeedsVerify() || !failed)
}

// canLand reports whether the task could land, along with those in landsWith.
func canLand(task taskFacts) bool {
	return isFitToLand(task.View) && !hasLanded(task) && !task.lostTarget && !task.undone && !task.heldBack && !task.unresolved && !task.conflicts && !task.insideRun
}

func canClean(task taskFacts) bool {
	if task.insideRun || isHalfRestored(task) {
		return false
	}
	// Files that git cannot read cannot be saved.
	unreadable := task.Broken != "" && !task.lostFolder && !task.Here
	return task.State == state.CleanupFailed || task.State.Finished() && !unreadable
}

func hasUnsavedWork(task taskFacts) bool { return task.Dirty && !task.Landed && !task.Here }

func isHalfRestored(task taskFacts) bool {
	return task.State == state.CleanupFailed && task.Recovery != nil && task.Recovery.Doing == "restore"
}
