package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/state"
)

// maxRivals keeps a slip of the finger from starting a hundred paid agents.
const maxRivals = 16

// RunRivals is [Runner.Run] for several tasks that try one brief from one
// baseline: so many attempts by each of the agents, or by the brief's own
// worker if none is named. With an error, it returns the tasks that it made.
func (r *Runner) RunRivals(ctx context.Context, brief state.Brief, agents []string, attempts int, origin Origin, options RunOptions) ([]*state.Task, error) {
	if len(agents) == 0 {
		agents = []string{brief.Agent}
	}
	switch {
	case origin.Here:
		return nil, state.Refuse("rivals cannot share your checkout").WithHint("leave out --here")
	case attempts < 1 || attempts > maxRivals/len(agents):
		return nil, state.Refuse("there can be 1 to %d rivals", maxRivals).WithHint("ask for fewer attempts or agents")
	}
	if err := r.completeOptions(&options, r.Home); err != nil {
		return nil, err
	}
	var briefs []state.Brief
	for i := range attempts * len(agents) {
		brief.Agent = agents[i%len(agents)]
		assigned, err := assign(options.Settings, brief)
		if err != nil {
			return nil, err
		}
		briefs = append(briefs, assigned)
	}
	if err := r.checkConfinement(briefs[0].Executor, options.Permissions); err != nil {
		return nil, err
	}

	tasks, err := r.createRivals(ctx, briefs, origin, options)
	if err != nil {
		return tasks, err
	}
	for i, task := range tasks {
		started, startErr := r.startFirstRun(task, options)
		tasks[i] = cmp.Or(started, task)
		err = errors.Join(err, startErr)
	}
	return tasks, err
}

// createRivals resolves the origin once, so that neither a commit nor an edit
// made meanwhile gives one of them another start.
func (r *Runner) createRivals(ctx context.Context, briefs []state.Brief, origin Origin, options RunOptions) (tasks []*state.Task, err error) {
	root, err := r.worktrees.Root(options.Settings, r.Home)
	if err != nil {
		return nil, err
	}
	start, warn, err := r.Resolve(ctx, options.Settings, origin)
	if err != nil {
		return nil, err
	}
	defer warn()
	var rivalry state.TaskID
	for _, brief := range briefs {
		task, err := r.createAt(ctx, root, start, brief, origin, state.Todo, func(task *state.Task) (*state.Task, error) {
			rivalry = cmp.Or(rivalry, task.ID)
			return r.Store.EditTask(task.ID, func(t *state.Task) { t.Rivalry = rivalry })
		})
		if err != nil {
			return tasks, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// checkNoRivals refuses tasks of which two are answers to the same brief.
func (r *Runner) checkNoRivals(tasks []*state.Task) error {
	for _, task := range tasks {
		if rivals := r.Reviewer.Rivals(task, tasks); len(rivals) > 1 {
			return state.Refuse("tasks %s and %s are rivals, so only one of them can land", rivals[0].ID, rivals[1].ID).
				WithHint("choose with 'git deckent compare %s'", task.ID)
		}
	}
	return nil
}
