package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// New makes a task with a worktree for hand work, and runs the set-up commands
// in it. If one fails, the task is returned with the error.
func (r *Runner) New(ctx context.Context, brief state.Brief, origin Origin) (*state.Task, error) {
	settings, err := r.Settings()
	if err == nil && (len(settings.Worktree.Setup) > 0 || settings.Worktree.Root != "auto") {
		err = r.RequireTrust(settings, r.Home)
	}
	if err != nil {
		return nil, err
	}
	if len(settings.Worktree.Setup) == 0 {
		return r.create(ctx, settings, brief, origin, state.Open, nil)
	}
	return r.create(ctx, settings, brief, origin, state.CreatingWorktree, func(task *state.Task) (*state.Task, error) {
		shell := foregroundShell(r, task, settings)
		setupErr := shell.SetupTask(ctx, task, settings.Worktree.Setup, time.Duration(settings.CheckTimeout))
		task, err := r.Store.EditTask(task.ID, func(t *state.Task) {
			t.State = state.Open
			t.Prepared = setupErr == nil
			if setupErr != nil {
				t.State = state.WorktreeFailed
				t.Problem = setupErr.Error()
			}
		})
		if err != nil || setupErr == nil {
			return task, err
		}
		shell.Launcher.EndAll()
		return task, state.Refuse("%v", setupErr).Because(setupErr).
			WithHint("the worktree is kept at %s; remove it with 'git deckent clean %s --discard'", task.Path, task.ID)
	})
}

// create makes a task and its worktree, and calls then, if set, still holding
// the task's lock. If the worktree cannot be made, no task is left.
func (r *Runner) create(ctx context.Context, settings *config.Config, brief state.Brief, origin Origin,
	next state.State, then func(*state.Task) (*state.Task, error),
) (*state.Task, error) {
	root, err := r.worktrees.Root(settings, r.Home)
	if err != nil {
		return nil, err
	}
	start, warn, err := r.Resolve(ctx, settings, origin)
	if err != nil {
		return nil, err
	}
	defer warn()
	return r.createAt(ctx, root, start, brief, origin, next, then)
}

// createAt is create for an origin that has been resolved.
func (r *Runner) createAt(ctx context.Context, root string, start *worktree.Start, brief state.Brief, origin Origin,
	next state.State, then func(*state.Task) (*state.Task, error),
) (*state.Task, error) {
	if err := r.shareSubmodules(ctx, r.Home, start.Head, start.Inherited); err != nil {
		return nil, err
	}
	id, err := r.freeID(ctx, root)
	if err != nil {
		return nil, err
	}
	lock, err := r.Store.LockTask(id)
	if err != nil {
		return nil, err
	}
	defer lock.Release()

	brief.Title = titleFrom(brief.Title, brief.Description, strings.Join(brief.Command, " "), origin.From, id.Name())
	brief.Dependencies = origin.After
	brief.Folder = cmp.Or(brief.Folder, r.folder)
	if err := r.Store.CreateTask(&state.Task{ID: id, Brief: brief, State: state.Todo, Home: r.Home}); err != nil {
		return nil, err
	}
	task, notices, err := r.createWorktree(ctx, &state.Task{ID: id, Brief: state.Brief{Executor: brief.Executor}, Home: r.Home}, root, start, next)
	if err != nil {
		if left, readErr := r.Store.Task(id); readErr == nil && left.Path == "" {
			err = errors.Join(err, r.Store.DeleteTask(id))
		}
		return nil, state.Refuse("%v", err).Because(err).WithHint("fix the cause, then try again")
	}
	r.Notice(notices...)
	if then == nil {
		return task, nil
	}
	return then(task)
}

// storeTodo stores a TODO task outside any sprint.
func (r *Runner) storeTodo(ctx context.Context, task *state.Task) (*state.Task, error) {
	settings, err := config.Load(task.Home)
	if err != nil {
		return nil, err
	}
	root, err := r.worktrees.Root(settings, task.Home)
	if err != nil {
		return nil, err
	}
	task.ID, err = r.freeID(ctx, root)
	if err != nil {
		return nil, err
	}
	task.Title = titleFrom(task.Title, task.Description, strings.Join(task.Command, " "))
	if task.RetryOf == "" {
		task.Folder = cmp.Or(task.Folder, r.folder)
	}
	return task, r.Store.CreateTask(task)
}

// Ground makes sure that tasks can be given branches and worktrees, and returns
// the folder under which those go.
func (r *Runner) Ground(ctx context.Context, settings *config.Config) (string, error) {
	root, err := r.worktrees.Root(settings, r.Home)
	if err != nil {
		return "", err
	}
	return root, r.worktrees.CheckFree(ctx, state.NewTaskID(0, 0), root) // an id that no task gets
}

// freeID passes over ids that the store has forgotten and the repository has not.
func (r *Runner) freeID(ctx context.Context, root string) (state.TaskID, error) {
	for {
		id, err := r.Store.NextTaskID()
		if err == nil {
			err = r.worktrees.CheckFree(ctx, id, root)
		}
		if !errors.Is(err, worktree.ErrTaken) {
			return id, err
		}
	}
}

// titleFrom makes a one-line title from the first of the texts that has any words.
func titleFrom(texts ...string) string {
	const longest = 100
	for _, text := range texts {
		for line := range strings.Lines(text) {
			words := strings.FieldsFunc(line, func(r rune) bool { return r == 0 || unicode.IsSpace(r) })
			if title := []rune(strings.Join(words, " ")); len(title) > longest {
				return string(title[:longest-1]) + "…"
			} else if len(title) > 0 {
				return string(title)
			}
		}
	}
	return ""
}
