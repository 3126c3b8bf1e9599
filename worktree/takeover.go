package worktree

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// takeOver makes a branch's commits the task's own, from where it forked.
func (m *Manager) takeOver(ctx context.Context, home *gitops.Checkout, branch string, start *Start) (err error) {
	start.Head, err = resolveTyped(ctx, home, branch)
	if err != nil {
		return err
	}
	tips, err := m.reviewer.TargetTips(ctx, start.Target)
	if err != nil {
		return err
	}
	if !slices.Contains(tips, start.Baseline) {
		tips = []string{start.Baseline}
	}
	forks, err := m.repo.MergeBases(ctx, start.Head, tips...)
	switch {
	case err != nil:
		return err
	case len(forks) == 0 && m.repo.Shallow(ctx):
		return state.Refuse("this clone is too shallow to show where %s forked from %s", branch, start.Target).
			WithHint("get the rest of the history with 'git fetch --unshallow'")
	case len(forks) == 0:
		return state.Refuse("%s shares no history with %s", branch, start.Target).WithHint("name the commit that it grew from with --base REV")
	}
	start.Baseline = forks[0]
	commits, err := m.repo.Commits(ctx, []string{start.Head}, forks)
	for _, commit := range slices.Backward(commits) {
		start.Own = append(start.Own, commit.ID)
	}
	if err == nil && len(commits) == 0 {
		start.Notices = append(start.Notices, state.Say("%s has no commit that %s lacks, so the task starts with no work; --target names another branch to land on",
			branch, start.Target))
	}
	return err
}

// namesBranch reports whether the user means the branch by rev, and not just a commit of it.
func namesBranch(rev string, branch, current gitops.Ref) bool {
	if rev == "HEAD" || rev == "@" {
		return branch.Name == current.Name
	}
	return rev == branch.Name || "refs/"+rev == branch.Name || rev == shortName(branch.Name)
}

// refuseOwnTarget explains that a branch cannot be taken over in order to land on itself.
func (m *Manager) refuseOwnTarget(ctx context.Context, branch gitops.Ref) error {
	name := shortName(branch.Name)
	refusal := state.Refuse("%s is also the branch that the task would land on, so there would be nothing to review", name)
	other, err := m.likelyTarget(ctx, branch)
	switch {
	case err != nil:
		return err
	case other == "":
		return refusal.WithHint("no other branch lacks its commits; make one where the work began with 'git branch NAME COMMIT', and add --target NAME")
	}
	return refusal.WithHint("name another, as in 'git deckent new --from %s --target %s'", name, other)
}

// likelyTarget returns a branch that the given one has commits for, or "".
func (m *Manager) likelyTarget(ctx context.Context, branch gitops.Ref) (string, error) {
	refs, err := m.repo.Refs(ctx, "refs/heads", "refs/remotes")
	if err != nil {
		return "", err
	}
	refs = slices.DeleteFunc(refs, func(ref gitops.Ref) bool {
		return ref.ID == branch.ID || strings.Contains(ref.Name, "/agentdeck/") || strings.HasSuffix(ref.Name, "/HEAD")
	})
	slices.SortStableFunc(refs, func(a, b gitops.Ref) int { return unlikeliness(a) - unlikeliness(b) })

	const mostTried = 20 // each costs two calls of git
	for _, ref := range refs[:min(len(refs), mostTried)] {
		tips, err := m.reviewer.TargetTips(ctx, shortName(ref.Name))
		if err != nil {
			return "", err
		}
		forks, err := m.repo.MergeBases(ctx, branch.ID, tips...)
		if err == nil && len(forks) > 0 && forks[0] != branch.ID {
			return shortName(ref.Name), nil
		}
	}
	return "", nil
}

// unlikeliness puts the usual names of a main line first.
func unlikeliness(ref gitops.Ref) int {
	usual := []string{"main", "master", "develop", "trunk", "origin/main", "origin/master"}
	if place := slices.Index(usual, shortName(ref.Name)); place >= 0 {
		return place
	}
	return len(usual)
}
