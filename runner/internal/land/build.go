package land

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/sharedgit"
	"github.com/git-deckent/git-deckent/runner/internal/scratch"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
)

// Builder checks and commits a plan, away from the user's checkout.
type Builder struct {
	Judge      *verdict.Judge
	Home, Root string
	Tip        string
	Steps      []Step
	Gitlinks   Gitlinks
	// Known names the checks whose failure the user has seen and accepted.
	Known []string
}

// CheckError reports a tree that fails its checks.
type CheckError struct {
	// Task is the first whose work makes them fail, or empty if the target fails them too.
	Task   state.TaskID
	Failed []state.CheckResult
}

func (e *CheckError) Error() string {
	names := make([]string, len(e.Failed))
	for i, check := range e.Failed {
		names[i] = check.Name
	}
	return strings.Join(names, ", ")
}

// Check runs the checks on the tree that would land. If they fail, it bisects
// for the task that broke them, and returns a [*CheckError].
func (b *Builder) Check(ctx context.Context) ([]state.CheckResult, error) {
	last := len(b.Steps) - 1
	results, failed, err := b.checkAfter(ctx, last, b.Tip)
	if err != nil || len(failed) == 0 {
		return results, err
	}
	if !slices.ContainsFunc(failed, func(check state.CheckResult) bool { return !check.FailsOnBase }) {
		return results, &CheckError{Failed: failed}
	}
	first := sort.Search(last, func(i int) bool {
		if err != nil {
			return true
		}
		var sofar []state.CheckResult
		_, sofar, err = b.checkAfter(ctx, i, "")
		return slices.ContainsFunc(sofar, func(check state.CheckResult) bool {
			return !slices.ContainsFunc(failed, func(f state.CheckResult) bool { return f.Name == check.Name && f.FailsOnBase })
		})
	})
	if err != nil {
		return results, err
	}
	return results, &CheckError{Task: b.Steps[first].Look.Task.ID, Failed: failed}
}

func (b *Builder) checkAfter(ctx context.Context, i int, base string) (all, failed []state.CheckResult, err error) {
	trial, err := b.trial(ctx, i)
	if err != nil {
		return nil, nil, err
	}
	source, err := b.Gitlinks.Source(ctx, trial)
	if err != nil {
		return nil, nil, err
	}
	checked, err := b.Judge.Check(ctx, verdict.Subject{Commit: trial, Base: base, Home: b.Home, Root: b.Root, Source: source, Tasks: b.tasks()})
	return checked.Results, slices.DeleteFunc(slices.Clone(checked.Results), func(check state.CheckResult) bool {
		return check.Passed || slices.Contains(b.Known, check.Name)
	}), err
}

func (b *Builder) tasks() (tasks []*state.Task) {
	for _, step := range b.Steps {
		tasks = append(tasks, step.Look.Task)
	}
	return tasks
}

func (b *Builder) trial(ctx context.Context, i int) (string, error) {
	return b.Judge.Repo.CommitTree(ctx, b.Steps[i].Tree, "Trial landing", b.Tip)
}

// Commit makes the plan's commits in a scratch checkout, through the user's
// hooks. It moves no branch, and returns the commit that each step ends in.
// If hooks reject or change commits, it returns a problem for each such task.
func (b *Builder) Commit(ctx context.Context) (ends []string, problems []Problem, err error) {
	var checkout *gitops.Checkout
	if slices.ContainsFunc(b.Steps, func(s Step) bool { return len(s.commits) > 0 }) {
		pool := b.Judge.Pool()
		if !sharedgit.MayHaveHook(ctx, pool.Repo, cmp.Or(b.Home, pool.Repo.CommonDir), "") {
			pool = pool.WithoutSetup() // only a hook could need what it makes
		}
		taken, err := pool.Take(ctx, b.Root)
		if err != nil {
			return nil, nil, err
		}
		defer taken.Release()
		if err := b.prepare(ctx, taken); err != nil {
			return nil, nil, err
		}
		checkout = taken.Checkout()
		defer func() { err = cmp.Or(err, dropHookBranch(context.WithoutCancel(ctx), b.Judge.Repo, b.Judge.Store)) }()
	}

	ctx = b.Judge.Shell.WithHooks(ctx)
	head := b.Tip
	for _, step := range b.Steps {
		var problem *Problem
		head, problem, err = b.commitStep(ctx, checkout, head, step)
		if err != nil {
			return nil, nil, err
		}
		if problem != nil {
			problems = append(problems, *problem)
		}
		ends = append(ends, head)
	}
	return ends, problems, nil
}

// commitStep makes one task's commits on top of head, and returns the last. After a
// problem it returns a stand-in, on which the hooks can be tried for the later tasks.
func (b *Builder) commitStep(ctx context.Context, checkout *gitops.Checkout, head string, step Step) (string, *Problem, error) {
	head = cmp.Or(step.forward, head)
	for _, commit := range step.commits {
		made, problem, err := b.commit(ctx, checkout, head, commit, step)
		if err != nil {
			return "", nil, err
		}
		if problem != nil {
			standIn, err := b.Judge.Repo.CommitTree(ctx, step.Tree, "Trial landing", head)
			return standIn, problem, err
		}
		head = made
	}
	return head, nil, nil
}

// prepare sets the checkout up for the final tree, since hooks need what set-up installs.
func (b *Builder) prepare(ctx context.Context, taken *scratch.Checkout) error {
	last := len(b.Steps) - 1
	trial, err := b.trial(ctx, last)
	if err != nil {
		return err
	}
	source, err := b.Gitlinks.Source(ctx, trial)
	if err != nil {
		return err
	}
	load := func() error {
		if err := taken.Load(ctx, trial, b.Home, source, b.Judge.Shell); err != nil {
			return err
		}
		return CheckHooks(ctx, taken.Checkout())
	}
	err = load()
	failure := new(state.Failure)
	if !errors.As(err, &failure) || !slices.ContainsFunc(b.tasks(), func(task *state.Task) bool { return task.Executor != "" }) {
		return err
	}

	// This machine may lack the image's toolchain, and many hooks need none.
	taken.SkipSetup()
	if err := load(); err != nil {
		return state.Refuse("nothing has landed: your git hooks run on this machine and may need worktree.setup, but %v", failure).Because(errors.Join(failure, err)).
			WithHint("install what that command needs, or have it skip what only the checks need")
	}
	b.Judge.Shell.Warn(state.Say("your git hooks run on this machine without worktree.setup, since %v", failure).String())
	return nil
}
