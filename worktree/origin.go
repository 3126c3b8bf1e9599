package worktree

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Origin says where new work is to start and land. The zero value starts from
// the user's HEAD and lands on their current branch.
type Origin struct {
	Base   string // a revision to start from
	Target string // a branch to land on
	From   string // a branch whose work is taken over
	// After is other tasks' work to build on.
	After []state.Work
	// WithChanges starts from a snapshot of the user's uncommitted work.
	WithChanges bool
}

// Start is an origin resolved to commits.
type Start struct {
	Target   string
	Baseline string
	// Head is where the branch begins: the baseline, or the work taken over.
	Head      string
	Own       []string
	Inherited []state.Work
	Notices   []state.Message
}

// Resolve works out where a task starts. It changes nothing that a user sees.
func (m *Manager) Resolve(ctx context.Context, home *gitops.Checkout, origin Origin) (*Start, error) {
	if origin.From != "" && (origin.WithChanges || len(origin.After) > 0) || origin.WithChanges && origin.Base != "" {
		return nil, state.Refuse("these starting points contradict each other").
			WithHint("--from goes with neither --after nor --with-changes, and --with-changes not with --base")
	}
	current, err := m.currentBranch(ctx, home)
	if err != nil {
		return nil, err
	}
	target, err := m.findTarget(ctx, home, current, origin)
	if err != nil {
		return nil, err
	}
	if namesBranch(origin.From, target, current) {
		return nil, m.refuseOwnTarget(ctx, target)
	}
	start := &Start{Target: shortName(target.Name), Baseline: target.ID}

	switch {
	case origin.Base != "":
		start.Baseline, err = resolveTyped(ctx, home, origin.Base)
		if err != nil {
			return nil, err
		}
	case origin.WithChanges:
		if err := m.takeChanges(ctx, home, start); err != nil {
			return nil, err
		}
	case origin.From != "" && namesBranch(origin.From, current, current):
		// Its unpushed commits are the work, and no part of the baseline.
	case current.Name == target.Name || current.Upstream == target.Name:
		start.Baseline = current.ID // with its unpushed commits
		if err := m.noteIfBehind(ctx, current, start); err != nil {
			return nil, err
		}
	}
	if origin.From != "" {
		return start, m.takeOver(ctx, home, origin.From, start)
	}

	err = m.Stack(ctx, start, origin.After, origin.Base != "" || origin.WithChanges)
	if conflict := new(review.ConflictError); errors.As(err, &conflict) {
		err = state.Refuse("%v", conflict).WithHint("stack on one of them only, or land one first")
	}
	return start, err
}

// Stack puts the works that have not landed in start's baseline on top of it.
// Unless the baseline is needed, or some work has landed in it, the works are
// taken as they are, so that a dependent starts from what was judged.
func (m *Manager) Stack(ctx context.Context, start *Start, works []state.Work, needed bool) error {
	var unlanded []state.Work
	for _, work := range works {
		landed, err := m.reviewer.LandedOn(ctx, work, start.Baseline)
		if err != nil {
			return err
		} else if !landed {
			unlanded = append(unlanded, work)
		}
	}
	onto := start.Baseline
	if !needed && len(works) > 0 && len(unlanded) == len(works) {
		onto = ""
	}
	baseline, err := m.reviewer.Stack(ctx, onto, unlanded)
	start.Baseline = baseline
	start.Head = baseline
	start.Inherited = slices.Concat(start.Inherited, unlanded)
	return err
}

// currentBranch returns the zero Ref on a detached HEAD or an unborn branch.
func (m *Manager) currentBranch(ctx context.Context, home *gitops.Checkout) (gitops.Ref, error) {
	name, err := home.Branch(ctx)
	if err != nil || name == "" {
		return gitops.Ref{}, err
	}
	return m.repo.FirstRef(ctx, "refs/heads/"+name)
}

func (m *Manager) findTarget(ctx context.Context, home *gitops.Checkout, current gitops.Ref, origin Origin) (gitops.Ref, error) {
	if origin.Target == "" && current.ID != "" {
		return current, nil
	}
	name := origin.Target
	if name == "" {
		name = origin.Base
	}
	target, err := m.repo.FindBranch(ctx, name)
	if err != nil || target.ID != "" {
		return target, err
	}
	head, err := home.Resolve(ctx, "HEAD")
	switch {
	case err != nil:
		return target, err
	case head == "":
		return target, state.Refuse("this branch has no commit yet, so there is nothing to start from").
			WithHint("make one with 'git commit --allow-empty -m Start'")
	case origin.Target != "":
		return target, state.Refuse("the target %s is not a branch", origin.Target).WithHint("see the branches with 'git branch --all'")
	}
	return target, state.Refuse("HEAD is detached, so there is no branch for the work to land on").
		WithHint("switch to one with 'git switch BRANCH', or name one with --target BRANCH")
}

func shortName(ref string) string {
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return name
	}
	return strings.TrimPrefix(ref, "refs/remotes/")
}

func resolveTyped(ctx context.Context, home *gitops.Checkout, rev string) (string, error) {
	commit, err := home.Resolve(ctx, rev)
	if ctx.Err() == nil && commit == "" {
		return "", state.Refuse("%s names no commit", rev).WithHint("give a branch, a tag or a commit id; 'git branch --all' lists the branches")
	}
	return commit, err
}

func (m *Manager) takeChanges(ctx context.Context, home *gitops.Checkout, start *Start) error {
	snap, err := home.Snapshot(ctx)
	if err != nil {
		return err
	}
	start.Baseline, err = m.repo.CommitSnapshot(ctx, snap, "Snapshot of uncommitted changes")
	if err != nil {
		return err
	}
	if start.Baseline != snap.Head {
		start.Inherited = []state.Work{{Base: snap.Head, Snapshot: start.Baseline, Tree: snap.Tree, Head: snap.Head}}
	}
	for _, unsaved := range snap.Unsaved {
		start.Notices = append(start.Notices, state.Say("%s was left out: %s", unsaved.Path, unsaved.Reason))
	}
	return nil
}

func (m *Manager) noteIfBehind(ctx context.Context, branch gitops.Ref, start *Start) error {
	if branch.Upstream == "" {
		return nil
	}
	upstream, err := m.repo.FirstRef(ctx, branch.Upstream)
	if err != nil || upstream.ID == "" || upstream.ID == branch.ID {
		return err
	}
	behind, err := m.repo.CountCommits(ctx, []string{upstream.ID}, []string{branch.ID})
	if behind > 0 {
		start.Notices = append(start.Notices, state.Say("%s is %d commit(s) behind %s; pull first, or use --base %[3]s",
			shortName(branch.Name), behind, shortName(upstream.Name)))
	}
	return err
}
