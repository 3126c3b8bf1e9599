package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// PlanSprintLanding is a dry run of the landing that the sprint's briefing offers: the largest set
// of its tasks that fit together. Skipped has the rest of its open tasks.
func PlanSprintLanding(ctx context.Context, c *Caller, id string) (*Landing, error) {
	if _, err := c.open(ctx, onlyTerminal); err != nil {
		return nil, err
	}
	briefing, err := Brief(ctx, c, []string{id}, BriefOptions{RunChecks: true})
	if err != nil {
		return nil, err
	}
	together := briefing.Together
	if together == nil {
		return nil, state.Refuse("there is no passing task to land").WithHint("see the verdicts with 'git deckent review'")
	}
	if together.Outcome == TogetherFailed || together.Outcome == TogetherUnknown {
		return nil, state.Refuse("%v", together.Summary).WithHint("see the verdicts with 'git deckent review'")
	}

	plan, err := Land(ctx, c, namesOf(together.Fit), LandOptions{DryRun: true})
	if err != nil {
		return nil, err
	}
	for _, task := range briefing.Tasks {
		if slices.Contains(together.Fit, task.ID) {
			continue
		}
		left := runner.KeptTask{ID: task.ID, Reason: task.Obstacle}
		if left.Reason == "" {
			left.Reason = task.Why
		}
		plan.Skipped = append(plan.Skipped, left)
	}
	slices.SortFunc(plan.Skipped, func(a, b runner.KeptTask) int { return cmp.Compare(a.ID, b.ID) })
	return plan, nil
}

func namesOf(ids []state.TaskID) (names []string) {
	for _, id := range ids {
		names = append(names, string(id))
	}
	return names
}
