package ops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// sprintFacts is all that a sprint's actions and steps are worked out from.
type sprintFacts struct {
	record *state.Sprint
	tasks  []*Task
	// isLatest is false for an earlier sprint, and for a plan that was not stored.
	isLatest bool
	// outdated is true for a plan of directives that have changed since.
	outdated bool
	// whyResume is empty unless the sprint can be resumed.
	whyResume            string
	untrusted, insideRun bool
}

func (c *Caller) sprintFactsOf(record *state.Sprint, tasks []*Task, isLatest bool) sprintFacts {
	facts := sprintFacts{record: record, tasks: tasks, isLatest: isLatest, untrusted: c.isUntrusted(c.runner().Home), insideRun: c.insideRun()}
	if isLatest && record.Status != state.SprintPlanning && !record.Status.Running() {
		all, _ := c.recordsOf(record, tasks) // whatever lists a damaged task says what is wrong with it
		facts.whyResume = brain.WhyResume(record, all)
	}
	return facts
}

func (c *Caller) sprintActions(sprint sprintFacts) []Action {
	actions := []Action{}
	if sprint.insideRun {
		return actions
	}
	offer := func(action Action, applies bool) {
		if applies && c.may(action) {
			actions = append(actions, action)
		}
	}
	if sprint.isLatest {
		status := sprint.record.Status
		planned := status == state.SprintPlanning && !sprint.outdated
		hasDrafts := slices.ContainsFunc(sprint.tasks, func(task *Task) bool { return task.State == state.Draft })
		if waitingCheckpoint(sprint.record) != nil && deciders.check(c.role) == nil {
			actions = append(actions, ActionApprove, ActionReject)
		}
		offer(ActionConfirm, planned && hasDrafts)
		offer(ActionStart, planned && !sprint.untrusted)
		offer(ActionPause, status.Running())
		offer(ActionResume, sprint.whyResume != "" && c.checkPermissions(sprint.record.Permissions) == nil)
		offer(ActionAbandon, status.Running() || status == state.SprintPaused)
	}
	offer(ActionLand, canLandWholeSprint(sprint) && !sprint.untrusted)
	return actions
}

// passesMoreNow reports whether a task was fixed after the sprint ended, so that what it blocked could run.
// Resuming then comes before landing.
func passesMoreNow(sprint sprintFacts) bool {
	record := sprint.record
	if record.Status != state.SprintComplete || record.Abandoned || record.Metrics == nil {
		return false
	}
	passing := 0
	for _, task := range sprint.tasks {
		if task.Passed() {
			passing++
		}
	}
	return passing > record.Metrics.CompletedTasks
}

// canLandWholeSprint asks of every passing task, since they land all together or not at all.
func canLandWholeSprint(sprint sprintFacts) bool {
	record := sprint.record
	if record.Status != state.SprintComplete || record.Combined != nil && record.Combined.Problem != "" {
		return false
	}
	hasWork := false
	for _, task := range sprint.tasks {
		if !hasWorkToLand(task) {
			continue
		}
		if !canLand(task.facts) || goesToBranch(task.facts) {
			return false
		}
		hasWork = true
	}
	return hasWork
}

// sprintSteps lists the commands that take a sprint as a whole further.
func sprintSteps(sprint sprintFacts) []Step {
	record := sprint.record
	waiting := waitingCheckpoint(record)
	switch {
	case sprint.insideRun:
		return nil
	case sprint.untrusted && record.Status == state.SprintPlanning:
		return []Step{trustStep()}
	case record.Status == state.SprintPlanning:
		return []Step{stepToRunPlan()}
	case sprint.isLatest && (record.Status == state.SprintPaused || passesMoreNow(sprint)):
		return []Step{step("start --resume", say("go on with the sprint"))}
	case waiting != nil:
		return []Step{step("checkpoint approve", say("let the sprint pass its %s checkpoint", waiting.Phase))}
	case record.Status.Running():
		return []Step{step("start --resume", say("follow the sprint"))}
	case sprint.whyResume != "":
		return append(stepsAfterSprint(sprint), step("start --resume", say("try again what the sprint left undone")))
	}
	return stepsAfterSprint(sprint)
}

func stepToRunPlan() Step { return step("start", say("run the plan")) }

// OfferForReal is for a dry run, and takes the same command without that flag.
// A bare start would run the plan that waits, or all of the directives, and not what was shown.
func (s *Sprint) OfferForReal(command string) {
	i := slices.Index(s.Next, stepToRunPlan())
	switch {
	case i < 0:
	case strings.HasPrefix(command, "start"):
		s.Next[i] = step(command, say("run the plan"))
	default:
		s.Next[i] = step(command, say("store the plan"))
	}
}

// stepsAfterSprint leads from a sprint that has ended to review, land and clean.
func stepsAfterSprint(sprint sprintFacts) (steps []Step) {
	if len(unreadAmong(sprint.tasks)) > 0 {
		steps = append(steps, stepToReadAll(sprint.record.ID, sprint.tasks))
	}
	landings := stepsToLandSprint(sprint)
	switch {
	case len(landings) > 0 && sprint.untrusted:
		return append(steps, trustStep())
	case slices.ContainsFunc(sprint.tasks, func(task *Task) bool { return slices.Contains(task.Next, cleanStep()) }):
		return slices.Concat(steps, []Step{cleanStep()}, landings)
	}
	return append(steps, landings...)
}

// stepsToLandSprint leaves out what is known not to fit: from when they were last tried together, or of each task alone.
func stepsToLandSprint(sprint sprintFacts) []Step {
	combined := cmp.Or(sprint.record.Combined, new(state.Combined))
	if combined.Problem != "" && len(combined.LeftOut) == 0 {
		return nil // nothing says who is at fault
	}
	var fit []state.TaskID
	var leftOut []state.Clash
	for _, task := range sprint.tasks {
		known := slices.IndexFunc(combined.LeftOut, func(clash state.Clash) bool { return clash.Task == task.ID })
		switch {
		case !landsWithSprint(task):
		case known >= 0 && !isWithPublished(combined.LeftOut[known], sprint.tasks):
			leftOut = append(leftOut, combined.LeftOut[known])
		case task.facts.conflicts:
			leftOut = append(leftOut, state.Clash{Task: task.ID, Kind: state.ClashConflict})
		case canLand(task.facts):
			fit = append(fit, task.ID)
		}
	}
	return stepsToLandTogether([]*state.Sprint{sprint.record}, sprint.tasks, fit, leftOut)
}

// canLandSprint reports whether the sprint's own steps say how its passing tasks land, all or some.
func canLandSprint(sprint sprintFacts) bool {
	return sprint.record.Status == state.SprintComplete && !passesMoreNow(sprint) && len(stepsToLandSprint(sprint)) > 0
}

// ownSteps gives a task's steps, but not a second way to land one that lands with its sprint.
func ownSteps(task *Task, sprintCanLand bool) []Step {
	if task.facts.outranked && task.Standing == Passed {
		return withoutReading(task.Next) // the work to read is the winner's
	}
	if task.Standing == Passed && sprintCanLand && !goesToBranch(task.facts) {
		return nil
	}
	return task.Next
}

// stepsToRead gives the steps of a sprint's tasks.
func stepsToRead(sprint sprintFacts) []Step {
	var steps []Step
	canLand := canLandSprint(sprint)
	for _, task := range sprint.tasks {
		if task.Standing == Failed && task.Baseline != "" {
			steps = addSteps(steps, step("logs "+string(task.ID), say("see what went wrong")))
		}
		if task.Standing != Working {
			steps = addSteps(steps, ownSteps(task, canLand)...)
		}
	}
	return steps
}
