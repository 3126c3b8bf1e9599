package ops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func stepToOpenPull(names string) Step { return step("pr "+names, say("open a pull request")) }

func stepToPush(task taskFacts) Step {
	switch {
	case pullIs(task, state.PullMerged):
		return stepToOpenPull(string(task.ID))
	case pullIs(task, state.PullClosed):
		return stepToOpenPull(string(task.ID) + " --again")
	}
	return step("pr "+string(task.ID), say("push the newer work"))
}

func stepToFetch() Step { return Step{Command: "git fetch", Why: say("see what has been merged")} }

// stepsOnBranch is for a task whose work is all published.
func stepsOnBranch(task taskFacts) []Step {
	id := string(task.ID)
	var steps []Step
	if isUnread(task) {
		steps = append(steps, stepToRead(id+" --unread"))
	}
	switch {
	case task.insideRun:
		return steps
	case pullIs(task, state.PullMerged) && !task.unpushed && !pullWaits(task):
		return append(steps, stepToFetch())
	case task.untrusted:
		return append(steps, trustStep())
	case pullIs(task, state.PullClosed) && task.askedGit: // only git can tell what a clean would take
		return append(steps, stepToPush(task), stepToGiveUp(task))
	case pullIs(task, state.PullClosed), task.unpushed:
		return append(steps, stepToPush(task))
	case len(stepsAskedFor(task)) > 0:
		return append(steps, stepsAskedFor(task)...)
	case task.conflicts:
		return append(steps, stepToResolve(id))
	case len(task.StaleOn) > 0:
		return append(steps, stepToUpdate(id))
	}
	return append(steps, stepsToMerge(task)...)
}

// stepsAskedFor gives the commands that the last sync named, so that a task's reason and its next step agree.
// It picks among known ones, since the reason may quote a forge or a file's name.
func stepsAskedFor(task taskFacts) []Step {
	if !pullWaits(task) {
		return nil
	}
	id := string(task.ID)
	known := []Step{
		stepToResolve(id), stepToUpdate(id), stepToRead(id),
		step("pr "+id, say("bring its pull request up to date")),
		step("pr --sync "+id, say("send the feedback again")),
	}
	return slices.DeleteFunc(known, func(next Step) bool {
		return !strings.Contains(task.PullRequest.Waiting, "'"+next.Command+"'")
	})
}

// stepsToMerge leads from a branch that needs no more work to its merge.
func stepsToMerge(task taskFacts) []Step {
	switch pull := task.PullRequest; {
	case pullIs(task, state.PullOpen):
		return []Step{step("pr --sync", say("hear from CI and the reviewers"))}
	case pull != nil && pull.URL != "": // its server has said where to open one by hand
		return []Step{stepToFetch()}
	case pull != nil:
		return []Step{stepToFetch(), stepToOpenPull(string(task.ID))}
	case task.hasRemote && task.isOld:
		return []Step{stepToFetch()}
	case task.hasRemote:
		return []Step{stepToOpenPull(string(task.ID))}
	}
	return nil
}

// stepsWithoutBranch is for work whose branch was deleted before it was pushed or merged.
func stepsWithoutBranch(task taskFacts) []Step {
	if !canLand(task) || task.untrusted || len(task.landsWith) > 0 {
		return []Step{stepToGiveUp(task)}
	}
	return []Step{stepToBranch(task), stepToGiveUp(task)}
}

// stepToGiveUp names the task, since a bare clean keeps published work.
func stepToGiveUp(task taskFacts) Step {
	if hasUnsavedWork(task) {
		return stepToDiscard(task)
	}
	return step("clean "+string(task.ID), say("give the work up"))
}

// stepToPublishMore puts a task's newer work where its earlier work went.
func stepToPublishMore(task taskFacts) Step {
	switch {
	case task.PullRequest != nil:
		return stepToPush(task)
	case task.isOld:
		return step("land "+string(task.ID)+" --branch "+task.ID.Name(), say("put the work on a branch"))
	}
	return stepToBranch(task)
}

func stepToBranch(task taskFacts) Step {
	return step("land "+string(task.ID)+" --branch "+term.ShellQuote(task.branch), say("put the work on a branch"))
}

// stepsToPropose offers pull requests for the wanted tasks, if any of them is to reach its target by one, or a task beside them has one.
func stepsToPropose(tasks []*Task, wanted []state.TaskID) []Step {
	ids := slices.Clone(wanted)
	isRemote := false
	for _, task := range tasks {
		isRemote = isRemote || task.facts.hasRemote && pullIs(task.facts, state.PullOpen)
		if slices.Contains(wanted, task.ID) {
			ids = append(ids, task.facts.landsWith...)
			isRemote = isRemote || task.facts.wantsPull
		}
	}
	if !isRemote {
		return nil
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	return []Step{stepToOpenPull(strings.Join(typedIDs(ids), " "))}
}

// goesToBranch reports whether a task is published, or built on one that is. It is then not offered for its target.
func goesToBranch(task taskFacts) bool { return isPublished(task) || task.onPublished != "" }

func whyOnPublished(task taskFacts) string {
	return say("it is built on %s, which is published", task.onPublished)
}

// isWithPublished reports whether a clash is with work that a landing would leave out, and so could not resolve.
func isWithPublished(clash state.Clash, tasks []*Task) bool {
	return slices.ContainsFunc(tasks, func(task *Task) bool { return slices.Contains(clash.With, task.ID) && goesToBranch(task.facts) })
}
