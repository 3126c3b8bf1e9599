// Package runner coordinates the life of one task: its worktree, its runs, its
// verdict and its cleaning. Every front end calls these same functions.
package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// Options is how a program that embeds the runner takes part. All are optional.
type Options struct {
	// Program is the git-deckent binary that supervises runs and sprints. The
	// default is the one on PATH.
	Program string
	// Notice gets what the user should know although nothing went wrong.
	Notice func(state.Message)
	// Progress gets the events of set-up and checks that run in this process.
	Progress func(state.Event)
	// ConfirmTrust is asked whether to accept a project's commands.
	ConfirmTrust func(items []string) bool
	// ConfirmUnread is asked whether to land tasks that have changed since they
	// were last read, once Notice has named the files. Without it they land.
	ConfirmUnread func() bool
}

// Runner works on the tasks of one repository. It is safe for concurrent use.
type Runner struct {
	Repo     *gitops.Repo
	Store    *state.Store
	Reviewer *review.Reviewer
	// Home is the user's working tree, or empty in a bare repository. Inside a
	// task's worktree it is that task's home.
	Home string
	// Within is the task in whose worktree the runner was opened, if any.
	Within state.TaskID

	folder    string // in which the runner was opened, below the top of its checkout
	worktrees *worktree.Manager
	options   Options
	warned    sync.Map // the texts of the warnings about settings that have been given
}

// Open opens the repository that holds dir, or the current one if dir is empty.
// It first repairs the records of any process that has died.
func Open(ctx context.Context, dir string, options Options) (*Runner, error) {
	repo, err := gitops.Open(ctx, dir)
	if errors.Is(err, gitops.ErrNotRepository) {
		return nil, state.Refuse("this is not a git repository").Because(err).WithHint("change into one, or make one with 'git init'")
	} else if err != nil {
		return nil, err
	}
	store, err := state.OpenStore(repo.CommonDir)
	if err != nil {
		return nil, err
	}
	if options.Program == "" {
		options.Program = "git-deckent"
	}
	r := &Runner{
		Repo: repo, Store: store, Reviewer: &review.Reviewer{Repo: repo, Store: store},
		Home: repo.MainDir, worktrees: worktree.NewManager(repo, store), options: options, folder: subfolder(repo.Current, dir),
	}
	if task := r.taskAround(dir); task != nil {
		r.Home = r.homeOf(task)
		r.Within = task.ID
	} else if repo.Current != nil {
		r.Home = repo.Current.Dir
	}
	return r, r.Recover(ctx)
}

// taskAround goes by the path, since git takes a worktree that has lost its
// .git file for a part of the checkout above it.
func (r *Runner) taskAround(dir string) *state.Task {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if id, ok := state.ParseTaskID(filepath.Base(dir)); ok {
			if task, err := r.Store.Task(id); err == nil && task.Path == dir {
				return task
			}
		}
	}
	return nil
}

// homeOf falls back on the main working tree if the task's own home is gone.
func (r *Runner) homeOf(task *state.Task) string {
	if _, err := os.Stat(task.Home); err != nil {
		return r.Repo.MainDir
	}
	return task.Home
}

// HomeCheckout opens the user's working tree.
func (r *Runner) HomeCheckout() (*gitops.Checkout, error) {
	if r.Home == "" {
		return nil, state.Refuse("this is a bare repository, with no working tree to start from").
			WithHint("run this in one of its worktrees; 'git worktree add PATH BRANCH' makes one")
	}
	return r.worktrees.Home(r.Home)
}

// Notice tells the user something, if anyone is listening.
func (r *Runner) Notice(messages ...state.Message) {
	for _, message := range messages {
		if r.options.Notice != nil {
			r.options.Notice(message)
		}
	}
}

// OutsideRun refuses a command that is the user's to give when this process
// belongs to a run in the same repository. It guards against accidents only.
func (r *Runner) OutsideRun(command string) error {
	if _, id := step.OwnRun(r.Store); id != "" {
		return state.Refuse("'%s' is for the user, and this process belongs to a run of task %s", command, id).
			WithHint("type it in your own terminal")
	}
	return nil
}

// withTask runs change while holding the task's lock, on a record that has been repaired if need be.
func (r *Runner) withTask(ctx context.Context, id state.TaskID, change func(*state.Task) (*state.Task, error)) (*state.Task, error) {
	task, release, err := r.lockTask(ctx, id)
	if err != nil {
		return nil, err
	}
	defer release()
	return change(task)
}

// lockTask takes the lock of a task that is not running, and whose worktree has all of its work.
func (r *Runner) lockTask(ctx context.Context, id state.TaskID) (*state.Task, func(), error) {
	task, release, err := r.lockAsItIs(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	task, err = r.requireCollected(ctx, task)
	if err != nil {
		release()
		return nil, nil, err
	}
	return task, release, nil
}

// lockAsItIs is [Runner.lockTask] that leaves in a container whatever is still there.
func (r *Runner) lockAsItIs(ctx context.Context, id state.TaskID) (task *state.Task, release func(), err error) {
	task, err = r.Task(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if task.State.Active() {
		return nil, nil, state.Refuse("task %s has not finished", id).Because(state.ErrBusy).
			WithHint("wait for it with 'git deckent wait %s', or stop it with 'git deckent kill %[1]s'", id)
	}
	lock, err := r.Store.LockTask(id)
	if err != nil {
		return nil, nil, err
	}
	task, err = r.repairLocked(ctx, id)
	if err != nil {
		lock.Release()
		return nil, nil, err
	}
	return task, lock.Release, nil
}
