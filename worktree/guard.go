package worktree

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Consent is how much the user has said about cleaning a task.
type Consent int

// The degrees of consent.
const (
	// Unnamed cleans only work that has landed, is empty or was marked done.
	Unnamed Consent = iota
	// Named also cleans commits that have not landed.
	Named
	// Discard also cleans uncommitted changes and a paused git operation.
	Discard
)

var consentNames = map[Consent]string{Unnamed: "unnamed", Named: "named", Discard: "discard"}

// Removal is a clean that has passed every guard.
type Removal struct {
	Task *state.Task
	// Unlanded is true if the task has work that only a restore will show again.
	Unlanded bool
	// Spares is how many spare checkouts to have. The worktree becomes one if there are fewer.
	Spares int
	// Ignored lists the ignored files that were written in the worktree.
	Ignored []string
	// Notices is what [Manager.Retire] has to tell the user.
	Notices []state.Message

	look      *review.Look     // nil if there is nothing to save
	checkout  *gitops.Checkout // nil if git does not know the worktree
	uncertain []string         // tracked files that git may hold only a part of
	inner     innerWork
	branchTip string
	scannedAt time.Time
}

// Guard decides whether a task may be cleaned, and changes nothing. A guard
// that cannot run refuses like one that fails.
func (m *Manager) Guard(ctx context.Context, task *state.Task, consent Consent) (*Removal, error) {
	removal := &Removal{Task: task, scannedAt: time.Now()}
	if err := m.guard(ctx, removal, consent); err != nil {
		slog.Debug("clean refused", "task", task.ID, "consent", consentNames[consent], "reason", err)
		return nil, err
	}
	slog.Debug("clean allowed", "task", task.ID, "consent", consentNames[consent], "unlanded", removal.Unlanded)
	return removal, nil
}

// guard decides again after each step of gathering, so that a refusal costs no more than it must.
func (m *Manager) guard(ctx context.Context, removal *Removal, consent Consent) (err error) {
	task := removal.Task
	found := &facts{task: task}
	if err := found.refusal(consent); err != nil {
		return err
	}
	if task.Here && consent == Unnamed && task.State != state.Done && task.Lineage.Saved.Snapshot != "" {
		if err := m.gatherSavedWork(ctx, found); err != nil {
			return err
		}
		return found.refusal(consent)
	}
	if task.Path == "" {
		return nil
	}
	if err := m.checkManaged(task); err != nil {
		return err
	}
	if task.State == state.CleanupFailed && !exists(task.Path) {
		removal.Unlanded = true
		return nil // all was saved before the folder went
	}

	steps := []func(context.Context, *Removal, *facts) error{
		m.gatherCheckout, m.gatherSnapshot, m.gatherInner, m.gatherUncommitted, m.gatherUnlanded,
	}
	for _, gather := range steps {
		if err := gather(ctx, removal, found); err != nil {
			return err
		}
		if err := found.refusal(consent); err != nil {
			return err
		}
	}
	if removal.look == nil {
		return nil
	}
	removal.Unlanded = found.hasUnlanded()
	removal.Ignored, err = writtenIgnored(ctx, removal.look)
	return err
}

// checkManaged refuses a record that has come to name what is not ours.
func (m *Manager) checkManaged(task *state.Task) error {
	id := task.ID
	if err := m.checkInPlace(task); err != nil {
		return err
	}
	if !filepath.IsAbs(task.Root) || task.Path != filepath.Join(task.Root, id.Name()) ||
		task.Branch != id.Branch() || task.Path == m.repo.MainDir || task.Path == task.Home {
		return state.Refuse("the record of task %s names %s and %s, which are not its managed path and branch", id, task.Path, task.Branch).
			WithHint("nothing was removed; fix the record in %s", m.store.Path("tasks"))
	}
	if resolveLinks(task.Path) != task.Path {
		return state.Refuse("the worktree of task %s is reached through a symbolic link: %s", id, task.Path).
			WithHint("put the real folder back, or remove the link")
	}
	return nil
}

// checkAlone refuses a task whose branch or folder another worktree depends on.
// Git prunes a worktree whose folder has gone, with its index and its commits.
func (m *Manager) checkAlone(ctx context.Context, task *state.Task) error {
	worktrees, err := m.repo.Worktrees(ctx)
	for _, other := range worktrees {
		switch {
		case other.Dir == task.Path:
		case other.Branch == task.Branch:
			return state.Refuse("the branch of task %s is checked out in %s", task.ID, other.Dir).WithHint("switch to another branch there first")
		case Inside(other.Dir, task.Path) && exists(other.Dir):
			return state.Refuse("task %s holds another worktree, %s", task.ID, other.Dir).
				WithHint("take it out with 'git worktree move' or 'git worktree remove'")
		}
	}
	return err
}
