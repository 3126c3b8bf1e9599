package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Together is how the tasks that wait to land fare as one tree, on their target as it is now.
type Together struct {
	Outcome TogetherOutcome `json:"outcome"`
	// Summary says it in a sentence.
	Summary string `json:"summary"`
	// TargetFails is true if the checks fail without any of the tasks too.
	TargetFails bool `json:"targetFails,omitempty"`
	*state.Combined
}

// TogetherOutcome is how the tasks that fit have fared.
type TogetherOutcome string

// The outcomes.
const (
	TogetherPassed  TogetherOutcome = "passed"  // checks ran on that very tree
	TogetherMerged  TogetherOutcome = "merged"  // no check ran
	TogetherFailed  TogetherOutcome = "failed"  // no task fits
	TogetherUnknown TogetherOutcome = "unknown" // they could not be tried
)

// tryTogether fills in the briefing's Together, and says of each passing task that is left out why it is.
func (c *Caller) tryTogether(ctx context.Context, b *Briefing, chosen selection, runChecks bool) (map[state.TaskID]string, error) {
	ids, obstacles := chosen.toTry(b.all)
	if len(ids) == 0 {
		return obstacles, nil
	}
	combined, err := c.runner().WithoutProgress().Together(ctx, ids, runChecks)
	if err != nil { // the work can still be read
		untried := &state.Combined{Tasks: ids, Checks: []state.CheckResult{}, Problem: c.maskText(err.Error())}
		b.Together = &Together{Outcome: TogetherUnknown, Summary: say("they could not be tried: %v", untried.Problem), Combined: untried}
		return obstacles, ctx.Err()
	}
	b.Together = togetherOf(combined)
	if len(chosen.excepted) == 0 { // else it says nothing of the whole sprint
		c.keepTrial(b, combined)
	}
	for _, clash := range combined.LeftOut {
		obstacles[clash.Task] = clash.Why
	}
	return obstacles, nil
}

// toTry lists the tasks that wait to land on one target: that of the first.
func (s selection) toTry(tasks []*Task) (ids []state.TaskID, obstacles map[state.TaskID]string) {
	obstacles = map[state.TaskID]string{}
	target := ""
	for _, task := range tasks {
		sprint := s.sprintOf(task)
		switch {
		case task.Standing == Passed && isPublished(task.facts):
			obstacles[task.ID] = say("its newer work is not published yet")
		case task.Standing == Passed && task.facts.onPublished != "":
			obstacles[task.ID] = whyOnPublished(task.facts)
		case task.Standing != Passed && (task.Standing != Closed || sprint == nil), !landsWithSprint(task), task.Here:
		case sprint != nil && sprint.Status != state.SprintComplete: // it lands when its sprint has ended
		case s.excepted[task.ID] != "":
		case task.facts.outranked:
			obstacles[task.ID] = say("it is not the best of its rivals")
		case target != "" && task.Target != target:
			obstacles[task.ID] = say("it is for %s, so it lands apart", task.Target)
		default:
			target = task.Target
			ids = append(ids, task.ID)
		}
	}
	return ids, obstacles
}

// togetherOf never says that work passes unless checks ran on it. If they did, the tasks that fit have passed them.
func togetherOf(combined *state.Combined) *Together {
	fit := len(combined.Fit)
	tried := len(combined.Tasks)
	tip := combined.Tip[:min(len(combined.Tip), 10)]
	result := func(outcome TogetherOutcome, summary string) *Together {
		return &Together{Outcome: outcome, Summary: summary, Combined: combined}
	}
	switch {
	case fit == 0 && len(combined.LeftOut) < tried && combined.Problem != "": // the tasks are not at fault
		return &Together{Outcome: TogetherFailed, Summary: combined.Problem, TargetFails: true, Combined: combined}
	case fit == 0:
		return result(TogetherFailed, say("0 of %d task(s) can land on %s at %s", tried, combined.Target, tip))
	case combined.Unchecked != "":
		return result(TogetherMerged, say("%d of %d task(s) merge on %s at %s, unchecked: %v", fit, tried, combined.Target, tip, combined.Unchecked))
	case len(combined.Checks) == 0:
		return result(TogetherMerged, say("%d of %d task(s) merge on %s at %s; there is no check to run", fit, tried, combined.Target, tip))
	}
	return result(TogetherPassed, say("%d of %d task(s) pass together on %s at %s", fit, tried, combined.Target, tip))
}

// stepsAfterReading gives the one landing that works, and the way to land more.
func (c *Caller) stepsAfterReading(b *Briefing, chosen selection) (steps []Step) {
	if c.insideRun() {
		return nil
	}
	if b.Together != nil && b.Together.TargetFails {
		return []Step{stepToFixTarget(b.Together.Target)}
	}
	if b.Together != nil && b.Together.Outcome != TogetherUnknown {
		steps = stepsToLandTogether(chosen.sprints, b.all, b.Together.Fit, b.Together.LeftOut)
	}
	if len(steps) > 0 && c.isUntrusted(c.runner().Home) {
		return []Step{trustStep()}
	} else if len(steps) > 0 {
		return steps
	}
	latest, _ := c.runner().Store.LatestSprint() // without it, a hint is only less apt
	for _, sprint := range chosen.sprints {
		if sprint.Status != state.SprintComplete {
			steps = addSteps(steps, sprintSteps(c.sprintFactsOf(c.forOffers(sprint, nil), nil, latest != nil && latest.ID == sprint.ID))...)
			continue
		}
		// Its tasks may need others that are not in the briefing.
		own := slices.DeleteFunc(slices.Clone(b.all), func(task *Task) bool { return chosen.sprintOf(task) != sprint })
		if slices.ContainsFunc(own, func(task *Task) bool { return len(task.facts.landsWith) > 0 }) {
			if landings := stepsToLandSprint(c.sprintFactsOf(c.forOffers(sprint, own), own, false)); len(landings) > 0 {
				return landings
			}
		}
	}
	for _, task := range b.all {
		steps = addSteps(steps, withoutReading(task.Next)...)
	}
	return steps[:min(len(steps), 2)]
}

// stepToFixTarget starts a task that can land along with the others.
func stepToFixTarget(target string) Step {
	word := term.ShellQuote(target)
	return step("run --base "+word+" --target "+word+` "Make the checks pass"`, say("fix %s first", target))
}

// clashInShort says why a task is left out, for a row that has named it. It is empty if there is no shorter way to say it.
func (t *Together) clashInShort(id state.TaskID) string {
	if t == nil {
		return ""
	}
	for _, clash := range t.LeftOut {
		others := cmp.Or(joinIDs(clash.With, ", "), t.Target)
		if clash.Task == id && clash.Kind == state.ClashConflict {
			return say("it conflicts with %s", others)
		} else if clash.Task == id && clash.Kind == state.ClashChecks {
			return say("it fails the checks together with %s", others)
		}
	}
	return ""
}
