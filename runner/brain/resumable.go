package brain

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// tasksLeft lists the tasks that resuming the sprint would run: at once, or when the
// user has fixed what they depend on.
func tasksLeft(sprint *state.Sprint, tasks []*state.Task) (left []string) {
	if sprint.Settings == nil || sprint.Abandoned {
		return nil
	}
	hopeless := map[state.TaskID]bool{}
	for _, task := range tasks {
		hopeless[task.ID] = task.State == state.Cleaned && !task.Passed()
	}
	for grew := true; grew; {
		grew = false
		for _, task := range tasks {
			if !hopeless[task.ID] && len(task.Runs) == 0 && slices.ContainsFunc(task.Dependencies, func(id state.TaskID) bool { return hopeless[id] }) {
				hopeless[task.ID] = true
				grew = true
			}
		}
	}
	for _, task := range tasks {
		if !hopeless[task.ID] && mayRunAgain(*task, sprint.Settings) {
			left = append(left, string(task.ID))
		}
	}
	return left
}

// resumable finds the last sprint that ran, if it is complete and yet has tasks or steps
// left. Only a plan that has not started may have come after it.
func (b *Brain) resumable() (sprint *state.Sprint, left []string) {
	ids, _ := b.store.SprintIDs()
	for _, id := range slices.Backward(ids) {
		sprint, err := b.store.Sprint(id)
		if err == nil && sprint.Status == state.SprintPlanning {
			continue
		}
		if err != nil || sprint.Status != state.SprintComplete || sprint.Abandoned {
			break
		}
		tasks, _ := b.store.Tasks(sprint.TaskIDs)
		left = tasksLeft(sprint, tasks)
		if len(left) > 0 || len(sprint.Failures) > 0 {
			return sprint, left
		}
		break
	}
	return nil, nil
}

// Resumable is a complete sprint that has something left, and after which only a plan has come.
type Resumable struct {
	SprintID string `json:"sprintId"`
	// WhyResume is empty for as long as failed tasks hold back all that is left.
	WhyResume string `json:"whyResume,omitempty"`
}

// Resumable returns nil unless the last sprint that ran is such a one.
func (b *Brain) Resumable() *Resumable {
	sprint, _ := b.resumable()
	if sprint == nil {
		return nil
	}
	tasks, _ := b.store.Tasks(sprint.TaskIDs) // whatever lists a damaged task says what is wrong with it
	return &Resumable{SprintID: sprint.ID, WhyResume: WhyResume(sprint, tasks)}
}

// resumableWarnings says what the next sprint leaves behind, since only the latest can be resumed.
func (b *Brain) resumableWarnings(starting bool) []state.Message {
	const named = 5
	sprint, left := b.resumable()
	var warning state.Message
	switch {
	case sprint == nil:
		return nil
	case starting && len(left) > 0:
		warning = state.Say("%s could have been resumed until now, and leaves %s unfinished; see why with 'git deckent explain %[1]s'", sprint.ID, wording.SomeOf(left, named))
	case starting:
		warning = state.Say("%s could have been resumed until now, and one of its last steps failed; see why with 'git deckent explain %[1]s'", sprint.ID)
	case len(left) > 0:
		warning = state.Say("%s could still be resumed, to run %s; type 'git deckent start --resume' before you start another sprint", sprint.ID, wording.SomeOf(left, named))
	default:
		warning = state.Say("%s could still be resumed, to repeat a step that failed; type 'git deckent start --resume' before you start another sprint", sprint.ID)
	}
	return []state.Message{warning}
}

// DropPlanToResume forgets a plan that has not started, if it is all that keeps
// [Brain.Resume] from the sprint before it. Otherwise it does nothing.
func (b *Brain) DropPlanToResume(ctx context.Context) error { return b.DropShownPlan(ctx, "") }

// DropShownPlan is [Brain.DropPlanToResume], but refuses if another plan waits than the one with that id. No id stands for any.
func (b *Brain) DropShownPlan(ctx context.Context, id string) error {
	if err := b.runner.OutsideRun("start"); err != nil {
		return err
	}
	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return err
	}
	defer lock.Release()
	plan, err := b.Latest()
	if err == nil && id != "" {
		err = requireWaiting(id, plan)
	}
	if err != nil || plan == nil || plan.Status != state.SprintPlanning || plan.Settings != nil {
		return err
	}
	earlier, _ := b.resumable()
	if earlier == nil {
		return nil
	}
	tasks, err := b.store.Tasks(plan.TaskIDs)
	if err != nil || slices.ContainsFunc(tasks, func(task *state.Task) bool { return task.Path != "" || len(task.Runs) > 0 }) {
		return err
	}
	b.runner.Notice(state.Say("the plan %s is dropped so that %s can go on; 'git deckent plan' makes it again", plan.ID, earlier.ID))
	return b.dropPlan(plan, tasks)
}
