package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// selection is what a briefing is about.
type selection struct {
	// names are those that the user gave, each once and in full.
	names   []string
	sprints []*state.Sprint
	tasks   []*state.Task
	// excepted says why each task is left out that the user does not want to land.
	excepted map[state.TaskID]string
}

var errNothingToReview = state.Refuse("there is no task to review yet").Because(errcode.NotFound).
	WithHint("make one with 'git deckent run PROMPT', or write DIRECTIVES.md and run it with 'git deckent start'")

func isTaskName(name string) bool {
	_, isSprint := state.SprintNumber(name)
	return !isSprint
}

// choose finds the named tasks and sprints, or with no name the open work.
func (c *Caller) choose(ctx context.Context, names []string) (selection, error) {
	b, err := c.openBrain(ctx, readers)
	if err == nil {
		err = c.repairIfKeptOpen(ctx)
	}
	if err != nil {
		return selection{}, err
	}
	var chosen selection
	if len(names) == 0 {
		err = c.chooseOpenWork(ctx, b, &chosen)
	}
	for i := 0; err == nil && i < len(names); i++ {
		err = c.chooseByName(ctx, b, &chosen, names[i])
	}
	slices.SortStableFunc(chosen.tasks, byID)
	return chosen, err
}

func (c *Caller) chooseByName(ctx context.Context, b *brain.Brain, chosen *selection, name string) error {
	if isTaskName(name) {
		task, err := c.runner().Store.FindTask(name)
		if err != nil {
			return err
		}
		chosen.addName(string(task.ID))
		return c.addTasks(ctx, chosen, task.ID)
	}
	sprint, err := b.Sprint(name)
	if err != nil || slices.Contains(chosen.names, sprint.ID) {
		return err
	}
	chosen.addName(sprint.ID)
	chosen.sprints = append(chosen.sprints, sprint)
	return c.addTasks(ctx, chosen, sprint.TaskIDs...)
}

func (s *selection) addName(name string) {
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
}

// chooseOpenWork takes every task that is not cleaned. It takes the latest sprint whole, if
// one of those is the sprint's or if there is none, so that its counts are as in every other view.
func (c *Caller) chooseOpenWork(ctx context.Context, b *brain.Brain, chosen *selection) error {
	latest, err := b.Latest()
	if err != nil {
		return err
	}
	chosen.tasks, err = liveTasks(ctx, c.runner())
	switch {
	case err != nil:
		return err
	case latest == nil && len(chosen.tasks) == 0:
		return errNothingToReview
	case latest == nil:
		return nil
	}
	isInLatest := func(task *state.Task) bool { return slices.Contains(latest.TaskIDs, task.ID) }
	if len(chosen.tasks) > 0 && !slices.ContainsFunc(chosen.tasks, isInLatest) {
		return nil
	}
	if err := c.chooseLastRun(ctx, latest, chosen); err != nil {
		return err
	}
	chosen.sprints = append(chosen.sprints, latest)
	return c.addTasks(ctx, chosen, latest.TaskIDs...)
}

// chooseLastRun takes the sprint before a plan whole too, if one of the chosen tasks is its own.
func (c *Caller) chooseLastRun(ctx context.Context, latest *state.Sprint, chosen *selection) error {
	id := c.sprintBeforePlan(latest)
	if id == "" || !slices.ContainsFunc(chosen.tasks, func(task *state.Task) bool { return task.SprintID == id }) {
		return nil
	}
	sprint, err := c.runner().Store.Sprint(id)
	if err != nil {
		return err
	}
	chosen.sprints = append(chosen.sprints, sprint)
	return c.addTasks(ctx, chosen, sprint.TaskIDs...)
}

func (c *Caller) addTasks(ctx context.Context, chosen *selection, ids ...state.TaskID) error {
	for _, id := range ids {
		if slices.ContainsFunc(chosen.tasks, func(task *state.Task) bool { return task.ID == id }) {
			continue
		}
		task, err := c.runner().Task(ctx, id)
		if err != nil {
			return err
		}
		chosen.tasks = append(chosen.tasks, task)
	}
	return nil
}

// sprintOf returns nil unless the task's sprint was chosen.
func (s selection) sprintOf(task *Task) *state.Sprint {
	for _, sprint := range s.sprints {
		if slices.Contains(sprint.TaskIDs, task.ID) {
			return sprint
		}
	}
	return nil
}

// toRead leaves out what is over and done with, unless the user has asked for it by name, or for nothing else.
func (s selection) toRead(tasks []*BriefedTask, onlyUnread bool) []*BriefedTask {
	isOpen := func(task *BriefedTask) bool { return !task.IsOver() }
	looksBack := len(s.names) > 0 && !slices.ContainsFunc(tasks, isOpen)
	return slices.DeleteFunc(slices.Clone(tasks), func(task *BriefedTask) bool {
		if onlyUnread {
			return !task.Unread
		}
		return task.IsOver() && !looksBack && !slices.Contains(s.names, string(task.ID))
	})
}

func (s selection) stepToReadTheRest() Step {
	return stepToRead(strings.Join(append(slices.Clone(s.names), "--unread"), " "))
}
