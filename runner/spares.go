package runner

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// Warm prepares spare checkouts until there are that many, and returns how many
// there are. It calls starting with the number of each that it makes.
func (r *Runner) Warm(ctx context.Context, wanted int, starting func(int)) (int, error) {
	settings, err := r.Settings()
	if err == nil && settings.Worktree.Root != "auto" {
		err = r.RequireTrust(settings, r.Home)
	}
	if err != nil {
		return 0, err
	}
	root, err := r.worktrees.Root(settings, r.Home)
	if err != nil {
		return 0, err
	}
	home, err := r.HomeCheckout()
	if err != nil {
		return 0, err
	}
	if home.Sparse(ctx) {
		return 0, state.Refuse("a sparse checkout has no use for spares").WithHint("tasks work all the same, and are as sparse as your checkout")
	}
	start, err := r.worktrees.Resolve(ctx, home, worktree.Origin{Target: settings.Target})
	if err == nil {
		err = r.worktrees.Warm(ctx, root, start.Baseline, wanted, starting)
	}
	return r.worktrees.CountSpares(root), err
}

// roots returns the folder under which checkouts go, if the settings can be read.
func (r *Runner) roots() []string {
	if settings, err := r.Settings(); err == nil {
		if root, err := r.worktrees.Root(settings, r.Home); err == nil {
			return []string{root}
		}
	}
	return nil
}

// DeleteWaste deletes the files that cleaned tasks have given up. It is the
// body of the process that [Runner.Clean] leaves that to.
func (r *Runner) DeleteWaste() error { return r.worktrees.DeleteWaste(r.roots()...) }

func (r *Runner) deleteWasteLater() {
	if !r.worktrees.HasWaste(r.roots()...) {
		return
	}
	argv := []string{r.options.Program, "internal", "delete-waste"}
	answer, err := proc.Detach(argv, cmp.Or(r.Home, r.Repo.CommonDir), gitops.Environ(), r.Store.Path("delete-waste.log"))
	if err == nil {
		_ = answer.Close()
		return
	}
	if err := r.DeleteWaste(); err != nil {
		slog.Error("a write failed", "write", "delete what cleaned tasks gave up", "error", err) // the next clean tries again
	}
}
