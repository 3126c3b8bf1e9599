package worktree

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/postcheckout"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// ErrTaken reports an id whose branch, refs or folder already exist.
var ErrTaken = errors.New("id in use")

// CheckFree fails with ErrTaken if anything of a task with this id exists, and
// with a refusal if no task can have a branch at all.
func (m *Manager) CheckFree(ctx context.Context, id state.TaskID, root string) error {
	const folder = "refs/heads/agentdeck"
	refs, err := m.repo.Refs(ctx, folder, id.Ref("baseline"))
	if err != nil {
		return err
	}
	path := filepath.Join(root, id.Name())
	taken := exists(path)
	for _, ref := range refs {
		if ref.Name == folder {
			return state.Refuse("a branch named agentdeck is in the way of the task branches, which are named agentdeck/...").
				WithHint("rename it with 'git branch -m agentdeck NEW-NAME'")
		}
		taken = taken || ref.Name == "refs/heads/"+id.Branch() || ref.Name == id.Ref("baseline")
	}
	if taken {
		return state.Refuse("the branch %s or the folder %s already exists", id.Branch(), path).Because(ErrTaken).
			WithHint("rename it or move it away")
	}
	return nil
}

// Create gives a waiting task its branch and worktree under root, and leaves it
// in the state next. If that fails, nothing of either is left and the task is
// FAILED. The caller has made sure of the id with [Manager.CheckFree].
func (m *Manager) Create(ctx context.Context, id state.TaskID, root string, start *Start, next state.State) (*state.Task, []state.Message, error) {
	task, checkout, err := m.register(ctx, id, root, start)
	var notices []state.Message
	if err == nil {
		err = m.gatherCommits(ctx, task.Home, start.Head)
	}
	if err == nil {
		notices, err = m.fill(ctx, checkout, start.Head, task.Home)
	}
	if err == nil {
		task, err = m.store.EditTask(id, func(t *state.Task) { t.State = next })
	}
	if err == nil {
		return task, notices, nil
	}

	err = fmt.Errorf("create the worktree of task %s: %w", id, err)
	// If this fails too, the record is left for [Manager.ReconcileCreation].
	undoErr := m.undoCreate(context.WithoutCancel(ctx), id, filepath.Join(root, id.Name()))
	if undoErr == nil {
		_, undoErr = m.store.EditTask(id, func(t *state.Task) { forgetWorktree(t, err.Error()) })
	}
	return nil, nil, errors.Join(err, undoErr)
}

// register records what is about to be made, then makes the refs and an empty checkout.
func (m *Manager) register(ctx context.Context, id state.TaskID, root string, start *Start) (task *state.Task, checkout *gitops.Checkout, err error) {
	err = m.withRegistry(ctx, func() error {
		if err := m.makeRoot(root); err != nil {
			return err
		}
		excludes, err := m.repo.ExcludeRules()
		if err != nil {
			return err
		}
		port, err := m.freePort(0)
		if err != nil {
			return err
		}
		task, err = m.store.EditTask(id, func(t *state.Task) {
			t.State = state.CreatingWorktree
			t.BlockedBy = nil
			t.Problem = ""
			t.Root = root
			t.Path = filepath.Join(root, id.Name())
			t.Branch = id.Branch()
			t.Port = port
			t.Baseline = start.Baseline
			t.Target = start.Target
			t.Lineage = state.Lineage{
				Anchor: start.Baseline, Base: start.Baseline, Own: start.Own, Inherited: start.Inherited, Excludes: excludes,
			}
		})
		if err != nil {
			return err
		}
		err = m.repo.UpdateRefs(ctx, "deckent: new task",
			gitops.RefUpdate{Name: id.Ref("baseline"), New: start.Baseline, Create: true},
			gitops.RefUpdate{Name: "refs/heads/" + task.Branch, New: start.Head, Create: true})
		if err != nil {
			return err
		}
		home, err := m.Home(task.Home)
		if err != nil {
			checkout, err = m.repo.AddWorktree(ctx, task.Path, task.Branch, start.Head) // the task has outlived its home
			return err
		}
		checkout, err = home.AddWorktree(ctx, task.Path, task.Branch, start.Head)
		return err
	})
	return task, checkout, err
}

// fill puts the files into a task's empty checkout. The post-checkout hook comes
// last, and may wait for set-up if that follows.
func (m *Manager) fill(ctx context.Context, checkout *gitops.Checkout, commit, home string) ([]state.Message, error) {
	pristine := checkout.PristineName(ctx)
	m.takeSpare(ctx, checkout, pristine)
	if err := checkout.Fill(ctx, commit, pristine); err != nil {
		return nil, err
	}
	notices, err := m.addUntracked(ctx, checkout, commit, home, home)
	if err != nil || !postcheckout.MayExist(ctx, checkout) {
		return notices, err
	}
	if err := postcheckout.Run(ctx, checkout, commit, home, func() bool { return hasSetup(home) }); err != nil {
		return nil, err
	}
	return notices, prepared.Record(ctx, checkout, commit)
}

// addUntracked adds to a commit's files those that home's .worktreeinclude names,
// and submodules cloned from those under source.
func (m *Manager) addUntracked(ctx context.Context, checkout *gitops.Checkout, commit, home, source string) ([]state.Message, error) {
	included, notices, err := m.includedFiles(ctx, home)
	if err == nil {
		err = copyIncluded(home, checkout, included)
	}
	if err != nil {
		return nil, fmt.Errorf("copy the files of %s: %w", includeFile, err)
	}
	missing, err := checkout.PopulateSubmodules(ctx, source)
	if err != nil {
		return nil, m.explainMissingCommit(ctx, checkout, home, commit, err)
	}
	if len(missing) > 0 {
		notices = append(notices, state.Say("these submodules could not be fetched and are empty: %s; 'git submodule update --init' in your own checkout makes them available",
			strings.Join(missing, ", ")))
	}
	return notices, nil
}

func hasSetup(home string) bool {
	settings, err := config.Load(home)
	return err == nil && len(settings.Worktree.Setup) > 0
}

// undoCreate removes a checkout that nobody has been given yet.
func (m *Manager) undoCreate(ctx context.Context, id state.TaskID, path string) error {
	// The baseline ref and the branch are made in one step, so without the
	// first, whatever has the task's name is someone else's.
	baseline, err := m.repo.FirstRef(ctx, id.Ref("baseline"))
	if err != nil || baseline.ID == "" {
		return err
	}
	return m.removeCreated(ctx, id, path)
}

func (m *Manager) removeCreated(ctx context.Context, id state.TaskID, path string) error {
	if err := m.discard(ctx, path); err != nil {
		return err
	}
	return m.withRegistry(ctx, func() error {
		refs, err := m.repo.Refs(ctx, "refs/heads/"+id.Branch(), id.Ref("baseline"))
		if err != nil || len(refs) == 0 {
			return err
		}
		var deletions []gitops.RefUpdate
		for _, ref := range refs {
			deletions = append(deletions, gitops.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
		return m.repo.UpdateRefs(ctx, "deckent: undo new task", deletions...)
	})
}

// addDetached registers an empty checkout of commit at dir, in place of whatever is there.
func (m *Manager) addDetached(ctx context.Context, dir, commit string) (checkout *gitops.Checkout, err error) {
	if err := m.discard(ctx, dir); err != nil {
		return nil, err
	}
	err = m.withRegistry(ctx, func() error {
		if err = m.makeRoot(filepath.Dir(dir)); err == nil {
			checkout, err = m.repo.AddWorktree(ctx, dir, "", commit)
		}
		return err
	})
	return checkout, err
}

// discard deletes a checkout that holds nobody's work.
func (m *Manager) discard(ctx context.Context, path string) error {
	if err := removeTree(path); err != nil {
		return err
	}
	return m.unregister(ctx, path)
}

func (m *Manager) unregister(ctx context.Context, path string) error {
	return m.withRegistry(ctx, func() error {
		checkout, err := m.repo.Registered(path)
		if checkout == nil {
			return errors.Join(err, m.dropHalfAdded())
		}
		return m.repo.Unregister(filepath.Base(checkout.GitDir))
	})
}

// Ports come in blocks of ten, below the range that systems hand out themselves.
const (
	firstPort    = 20000
	portsPerTask = 10
	portBlocks   = 1200
)

// FreePort returns the first of ten ports that no live task has.
func (m *Manager) FreePort() (int, error) { return m.freePort(0) }

// freePort returns a block that no live task has, the preferred one if it can.
// Each repository starts its search elsewhere, so that they rarely meet.
func (m *Manager) freePort(preferred int) (int, error) {
	tasks, err := m.store.LiveTasks()
	if err != nil {
		return 0, err
	}
	used := map[int]bool{0: true}
	for _, task := range tasks {
		used[task.Port] = used[task.Port] || task.Recovery == nil
	}
	if !used[preferred] {
		return preferred, nil
	}
	hash := fnv.New32a()
	hash.Write([]byte(m.repo.CommonDir))
	for i := range portBlocks {
		if port := firstPort + (int(hash.Sum32()%portBlocks)+i)%portBlocks*portsPerTask; !used[port] {
			return port, nil
		}
	}
	return 0, state.Refuse("%d tasks have a worktree, which is the most there can be", portBlocks).
		WithHint("remove finished ones with 'git deckent clean'")
}
