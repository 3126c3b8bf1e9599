package ops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Standing is where a task or a sprint stands, as a person would say it.
type Standing string

// The standings.
const (
	Waiting   Standing = "waiting" // to be started, or to go on
	Working   Standing = "working"
	NeedsYou  Standing = "needs you"
	Passed    Standing = "passed"
	Failed    Standing = "failed"
	Landed    Standing = "landed"
	Published Standing = "published" // on a branch of its own, and not landed
	Stopped   Standing = "stopped"
	Open      Standing = "open"   // a worktree for hand work
	Closed    Standing = "closed" // marked done or cleaned, and not landed
)

// say words a reason. It is English, as all of a result is, and the terminal translates it.
func say(format string, args ...any) string { return state.Say(format, args...).String() }

func standingOf(task taskFacts) (standing Standing, why string) {
	standing, why = standingOfWork(task)
	switch {
	case isPublished(task):
		return standingIfPublished(task, standing, why)
	case standing == Landed && pullIs(task, state.PullMerged):
		return standing, joinReasons(append([]string{why}, PullInWords(task.PullRequest)...))
	case standing == Closed && task.lostBranch && task.State != state.Cleaned:
		return standing, joinReasons([]string{why, say("its branch %s was deleted", task.branch)})
	}
	return standing, why
}

// standingOfWork never calls work passed unless the verdict is about that very work.
func standingOfWork(task taskFacts) (standing Standing, why string) {
	switch {
	case task.State == state.AwaitingInput:
		return NeedsYou, whyAsking(task.Task)
	case task.State.Active():
		return Working, whyWorking(task.Task)
	case task.State.Waiting():
		return Waiting, whyWaiting(task)
	case task.State == state.CleanupFailed:
		return NeedsYou, say("its clean or restore did not finish")
	case task.State == state.Cleaned && hasLanded(task):
		return Landed, say("cleaned")
	case task.State == state.Cleaned:
		return Closed, say("cleaned")
	case isTickedOff(task) && !hasLanded(task):
		return Closed, say("done, and not on %s", task.Target)
	case task.lostFolder:
		return NeedsYou, say("its worktree was deleted")
	case task.Broken != "":
		return NeedsYou, say("its worktree cannot be read")
	case hasLanded(task) && task.undone:
		return Landed, say("%s has since undone some or all of it", task.Target)
	case hasLanded(task):
		return Landed, ""
	case task.unresolved:
		return NeedsYou, say("it has unresolved conflicts")
	case task.Edited && task.State != state.Cancelled:
		return NeedsYou, say("it has changed since its verdict")
	case task.ChecksChanged && task.State != state.Cancelled:
		return NeedsYou, say("its checks have changed since its verdict")
	case task.State == state.Done:
		return Closed, say("done, and not on %s", task.Target)
	case task.State == state.Cancelled:
		return Stopped, ""
	case task.Status == state.StatusNoGo:
		return Failed, strings.Join(task.Reasons(), "; ")
	case task.Verdict == "" && len(task.StaleOn) > 0:
		return Open, whyStale(task)
	case task.Verdict == "" && task.State == state.MergeReady:
		return Open, say("marked ready, and not checked")
	case task.Verdict == "":
		return Open, ""
	case task.lostTarget:
		return NeedsYou, say("its target, the branch %s, is gone", task.Target)
	case len(task.StaleOn) > 0:
		return NeedsYou, whyStale(task)
	}
	return Passed, whyPassed(task)
}

// isTickedOff reports whether the user has marked the task done. A landing marks it too, but later work on it is new.
func isTickedOff(task taskFacts) bool {
	return task.State == state.Done && len(task.Lineage.Landed) == 0 && task.branch == ""
}

// hasLanded goes by the record where git was not asked.
func hasLanded(task taskFacts) bool {
	if task.askedGit {
		return task.Landed
	}
	return landedByRecord(task)
}

// landedByRecord takes git's last word for published work, since a merged pull request may lack some of it.
func landedByRecord(task taskFacts) bool {
	return wasDone(task.Task) && len(task.Lineage.Landed) > 0 && (task.branch == "" || task.seenMerged)
}

func wasDone(task *state.Task) bool {
	return task.State == state.Done || task.Recovery != nil && task.Recovery.StateBefore == state.Done && task.State == state.Cleaned
}

func whyStale(task taskFacts) string {
	return say("it is built on %s, which has changed since", task.StaleOn[0])
}

func whyAsking(task *state.Task) string {
	if pending := task.Pending(); len(pending) > 0 && pending[0].Kind == state.Question {
		return say("it asks a question")
	}
	return say("it asks for approval")
}

func whyWorking(task *state.Task) string {
	run := task.LastRun()
	switch {
	case task.State == state.CreatingWorktree:
		return say("making its worktree")
	case run != nil && run.Stuck != "":
		return run.Stuck
	case run != nil && run.Attempt > 1:
		return say("attempt %d", run.Attempt)
	}
	return ""
}

func whyWaiting(task taskFacts) string {
	switch {
	case task.State == state.Draft:
		return say("a draft")
	case task.failedBlocker != "":
		return say("blocked by %s, which did not pass", task.failedBlocker)
	case len(task.blockedBy) > 0:
		return say("waits for %s", joinIDs(task.blockedBy, ", "))
	case task.Problem != "":
		return task.Problem
	case len(task.BlockedBy) > 0:
		return say("waits for %s", joinIDs(task.BlockedBy, ", "))
	case task.State == state.Paused:
		return say("paused")
	}
	return say("not started")
}

func whyPassed(task taskFacts) string {
	var reasons []string
	if task.conflicts {
		reasons = append(reasons, say("it conflicts with %s", task.Target))
	}
	if task.undone {
		reasons = append(reasons, say("%s has undone some of what it landed before", task.Target))
	}
	if task.heldBack {
		reasons = append(reasons, say("it is built on work that cannot land"))
	}
	if task.onPublished != "" && !isPublished(task) {
		reasons = append(reasons, whyOnPublished(task))
	}
	if !task.Verified {
		reasons = append(reasons, say("unverified: no check ran"))
	}
	reasons = append(reasons, reservations(task.Task)...)
	if task.State == state.MergeReady {
		reasons = append(reasons, say("marked ready"))
	}
	return strings.Join(reasons, "; ")
}

// reservations says in short all that makes a pass less than plain.
func reservations(task *state.Task) (reasons []string) {
	evidence := task.Evidence
	if evidence == nil {
		return nil
	}
	if evidence.NeedsItsTestEdits() && task.Verdict == state.VerdictTechDebt {
		reasons = append(reasons, evidence.Reasons[0])
	}
	if debts := evidence.Debts(); task.Verdict == state.VerdictTechDebt && len(debts) > 0 {
		reasons = append(reasons, say("with debt: %v", strings.Join(debts, "; ")))
	}
	if evidence.Opinion != nil && evidence.Opinion.Problem != "" {
		reasons = append(reasons, say("not reviewed"))
	}
	if len(evidence.Warnings) > 0 {
		reasons = append(reasons, say("its checks may have read other code"))
	}
	return append(reasons, kindsOf(evidence.Concerns)...)
}

// kindsOf names the concerns in one reason, or none. Test edits have a reason of their own.
func kindsOf(concerns []state.Concern) []string {
	var kinds []string
	for _, concern := range concerns {
		if concern.Kind != state.ConcernTestEdit {
			kinds = append(kinds, strings.ReplaceAll(string(concern.Kind), "_", " "))
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	return []string{say("concerns: %s", strings.Join(slices.Compact(kinds), ", "))}
}

func joinIDs(ids []state.TaskID, between string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, between)
}
