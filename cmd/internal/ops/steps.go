package ops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Step is a command that is worth typing next.
type Step struct {
	Command string `json:"command"`
	// Why says what the command does, so that "WHY with 'COMMAND'" is a sentence.
	Why string `json:"why"`
}

func step(command, why string) Step { return Step{Command: "git deckent " + command, Why: why} }

func trustStep() Step { return step("trust", say("read and accept the project's commands")) }

// stepsFor lists the commands for a task, the most useful first. None is one that is known to be refused.
func stepsFor(task taskFacts) []Step {
	id := string(task.ID)
	switch {
	case task.State == state.AwaitingInput:
		return []Step{step("inbox", say("see what an agent asks of you"))}
	case task.State.Active():
		return []Step{step("logs -f "+id, say("follow a running task"))}
	case task.State.Waiting():
		return stepsToStart(task)
	case isHalfRestored(task):
		return []Step{step("restore "+id, say("finish a restore"))}
	case task.State == state.CleanupFailed && canClean(task):
		return []Step{step("clean "+id, say("finish a clean"))}
	case task.State == state.Cleaned, task.State == state.CleanupFailed:
		return nil
	case task.lostFolder && canClean(task):
		return []Step{step("clean "+id, say("save what is left of a deleted worktree"))}
	case task.Broken != "":
		return []Step{step("doctor --fix", say("repair a worktree"))}
	case restsOnBranch(task):
		return stepsOnBranch(task)
	case task.lostBranch && !isPublished(task) && isPutAway(task) && canClean(task):
		return stepsWithoutBranch(task)
	case hasLanded(task), isPutAway(task):
		return stepsToClean(task)
	case task.Size.Files > 0:
		return stepsForWork(task)
	case task.State == state.Open && !task.within:
		return []Step{step("shell "+id, say("work in a task's worktree"))}
	case task.State != state.Open && len(task.Runs) > 0:
		return []Step{step("logs "+id, say("see what happened"))}
	}
	return nil
}

func stepToRead(arguments string) Step {
	return step(strings.TrimSpace("review "+arguments), say("read the work"))
}

func withoutReading(steps []Step) []Step {
	return slices.DeleteFunc(slices.Clone(steps), func(next Step) bool { return next.Why == stepToRead("").Why })
}

// stepsForWork is for a task with changes that have not landed.
func stepsForWork(task taskFacts) []Step {
	id := string(task.ID)
	steps := stepsToLand(task)
	switch {
	case isUnread(task) && isRead(task):
		return append([]Step{stepToRead(id + " --unread")}, steps...)
	case isUnread(task):
		return append([]Step{stepToRead(id)}, steps...)
	case !task.askedGit:
		return nil // only git could tell whether it can land
	case len(steps) == 0 && task.Status == state.StatusNoGo && len(task.Runs) > 0:
		return []Step{step("logs "+id, say("see what went wrong"))}
	}
	return steps
}

func stepsToStart(task taskFacts) []Step {
	switch {
	case !canRun(task), task.SprintID != "":
		return nil // its sprint starts it
	case task.untrusted:
		return stepsToTrust(task)
	}
	return []Step{step("spawn "+string(task.ID), say("start a task that waits"))}
}

func stepsToTrust(task taskFacts) []Step {
	if task.insideRun {
		return nil
	}
	return []Step{trustStep()}
}

func stepsToClean(task taskFacts) []Step {
	switch {
	case !canClean(task):
		return nil
	case hasUnsavedWork(task):
		return []Step{stepToDiscard(task)}
	}
	return []Step{cleanStep()}
}

func stepToDiscard(task taskFacts) Step {
	return step("clean "+string(task.ID)+" --discard", say("set uncommitted work aside, and remove its worktree"))
}

func stepToResolve(id string) Step {
	return step("update "+id+" --resolve", say("bring the target into a task that conflicts with it"))
}

func stepToUpdate(id string) Step {
	return step("update "+id, say("bring in what has changed under a task"))
}

func cleanStep() Step { return step("clean", say("remove the worktrees of finished work")) }

func stepsToLand(task taskFacts) []Step {
	id := string(task.ID)
	accepted := task.Verdict.Passed() && task.Status == state.StatusDone || task.State == state.MergeReady
	switch {
	case task.insideRun, task.unresolved:
		return nil
	case len(task.Blockers()) > 0 && !task.NeedsVerify():
		return []Step{step("comment "+id, say("read the reviewer's findings"))}
	case !task.NeedsVerify() && !accepted:
		return nil
	case task.untrusted:
		return stepsToTrust(task)
	case task.lostTarget && task.newTarget != "":
		return []Step{step("update "+id+" --target "+term.ShellQuote(task.newTarget), say("give a task a new target"))}
	case task.lostTarget:
		return nil
	case task.Edited:
		return []Step{step("verify "+id, say("check work that changed since its verdict"))}
	case task.ChecksChanged:
		return []Step{step("verify "+id, say("run the checks as they are now"))}
	case task.outranked && !isPublished(task):
		return []Step{step("compare "+id, say("rank a task among its rivals"))}
	case task.undone:
		return []Step{
			step("land "+id+" --only-new", say("land only what is new")),
			step("land "+id+" --again", say("land what was undone too")),
		}
	case task.conflicts:
		return []Step{stepToResolve(id)}
	case len(task.StaleOn) > 0:
		return []Step{stepToUpdate(id)}
	case isPublished(task):
		return []Step{stepToPublishMore(task)}
	case !canLand(task):
		return nil
	}
	together := joinIDs(append(slices.Sorted(slices.Values(task.landsWith)), task.ID), " ")
	landing := step("land "+together, say("put the work on its target branch"))
	if task.needsBranch {
		landing = step("land "+together+branchFlag(task), say("put the work on a branch"))
	}
	if task.wantsPull {
		return []Step{stepToOpenPull(together), landing}
	}
	return []Step{landing}
}

// addSteps adds each step, unless one with the same purpose is there already.
func addSteps(steps []Step, more ...Step) []Step {
	for _, next := range more {
		if !slices.ContainsFunc(steps, func(known Step) bool { return known.Why == next.Why || known.Command == next.Command }) {
			steps = append(steps, next)
		}
	}
	return steps
}

// HowToRespond says what to type to decide a request.
func HowToRespond(request state.Request) state.Message {
	if request.Kind == state.Approval {
		return state.Say("type 'git deckent approve %s' or 'git deckent reject %[1]s'", request.ID)
	}
	form := make([]string, len(request.Questions))
	for i, field := range request.Questions {
		form[i] = term.ShellQuote(field.ID) + "=TEXT"
	}
	return state.Say("type 'git deckent answer %s %s'", request.ID, strings.Join(form, " "))
}
