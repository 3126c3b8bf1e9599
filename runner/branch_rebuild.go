package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
)

// branchMove is the rewriting of one branch, whose tasks are locked.
type branchMove struct {
	branch  *publishedBranch
	rebuild land.Rebuild
	options MoveOptions
	builder land.Builder
}

func (m *branchMove) carryOut(ctx context.Context) (*BranchChange, error) {
	branch := m.branch
	onto := m.rebuild.Onto
	goal, err := m.findGoal(ctx)
	if err != nil {
		return nil, err
	}
	tip, err := m.rebuild.Commit(ctx, goal, m.builder)
	if err != nil {
		return nil, err
	}
	change := &land.Change{
		Tip: tip, Fork: land.Fork{Heads: []string{onto}, Commit: onto},
		Stacked: m.options.On != "", NewFork: true, Rewritten: true,
	}
	if err := branch.ShareOut(ctx, change, goal.Forms); err != nil {
		return nil, err
	}
	followings, err := branch.Follow(ctx, change)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(followings, land.Following.Conflicts); i >= 0 {
		return nil, m.rebuild.Conflict(followings[i].Look.Task.ID, followings[i].After.Conflicted)
	}
	if len(goal.Fresh) > 0 {
		carried, err := m.builder.Gitlinks.Carry(ctx, land.Made([]string{tip}))
		if err != nil {
			return nil, err
		}
		branch.notices = append(branch.notices, carried...)
	}

	made := branch.made
	made.On = m.options.On
	made.Base = onto
	return branch.carryOut(ctx, change, followings, made)
}

// findGoal returns a tree for the branch that has passed the checks: what the branch has
// now, or if that conflicts or fails on the new base, what its tasks have become.
func (m *branchMove) findGoal(ctx context.Context) (*land.Goal, error) {
	goal, err := m.rebuild.AsPublished(ctx)
	if err != nil {
		return nil, err
	}
	var failure error
	if goal != nil {
		failure = m.check(ctx, goal)
		if failed := new(land.CheckError); !errors.As(failure, &failed) {
			return goal, failure
		}
	}

	present, err := m.rebuild.AsTasksStand(ctx)
	if err != nil {
		return nil, err
	}
	if goal != nil && present.Tree == goal.Tree {
		return nil, failure
	}
	for _, look := range present.Fresh {
		if err := m.admit(ctx, look); err != nil {
			return nil, err
		}
	}
	return present, m.check(ctx, present)
}

// admit refuses work that is new to the branch, unless it could land.
func (m *branchMove) admit(ctx context.Context, look *review.Look) error {
	if m.options.Force {
		return nil
	}
	attempt := landAttempt{Runner: m.branch.runner, result: &Landing{}}
	if err := attempt.checkVerdict(ctx, look); err != nil {
		return err
	}
	task := look.Task
	isPlain := task.Verdict == state.VerdictDone && task.Evidence != nil && len(task.Evidence.Concerns) == 0
	if m.options.Unattended && !isPlain {
		return state.Refuse("%s has not moved: it needs new work of task %s, which is not a plain DONE", m.branch.Branch, task.ID).
			WithHint("read it with 'git deckent review %s', then publish it with 'git deckent pr %[1]s'", task.ID)
	}
	return nil
}

// check runs the checks on the goal. A failure is a refusal that holds a [*land.CheckError].
func (m *branchMove) check(ctx context.Context, goal *land.Goal) error {
	r := m.branch.runner
	looks := m.branch.Looks
	steps := m.rebuild.Steps(goal)
	task := steps[0].Look.Task
	m.builder = land.Builder{
		Home: r.homeOf(task), Tip: m.rebuild.Onto, Steps: steps, Known: m.knownFailures(),
		Gitlinks: land.Gitlinks{Repo: r.Repo, Store: r.Store, Branch: m.branch.Branch, Tip: m.rebuild.Onto, Looks: looks},
	}
	settings, err := r.TrustedSettings(m.builder.Home)
	if err != nil {
		return err
	}
	m.builder.Root, err = r.worktrees.Root(settings, m.builder.Home)
	if err != nil {
		return err
	}
	held := slices.ContainsFunc(looks, func(look *review.Look) bool { return sandbox.Holds(r.Store, look.Task) })
	m.builder.Judge = foregroundJudge(r, heldIf(held, task), settings)

	_, err = m.builder.Check(ctx)
	failed := new(land.CheckError)
	if !errors.As(err, &failed) {
		return err
	}
	if failed.Task == "" {
		return state.Refuse("%s has not moved: these checks fail, as they do on its new base itself: %v", m.branch.Branch, failed).Because(failed).
			WithHint("wait until that is fixed, or fix it in the task after 'git deckent update %s'", task.ID)
	}
	return state.Refuse("%s has not moved: on its new base, it breaks these checks: %v", m.branch.Branch, failed).Because(failed).
		WithHint("work on it with 'git deckent update %s && git deckent verify %[1]s', then run the same command again", task.ID)
}

// knownFailures names the checks whose failure the user accepts now, or did when the work was published.
func (m *branchMove) knownFailures() []string {
	var attempt landAttempt
	for _, look := range m.branch.Looks {
		task := look.Task
		if m.options.Force || task.Evidence != nil && task.Evidence.Work.Tree == task.Published.Tree {
			attempt.acceptKnownFailures(task)
		}
	}
	return attempt.builder.Known
}
