package worktree

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// A spare is the folder of an earlier checkout. In place of its .git file it has
// a folder with its pristine index, which tells what is still as git wrote it.

var errNoSpare = errors.New("not fit to be a spare")

// pristineIn returns the path of the pristine index in a folder, or "".
func pristineIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), gitops.Pristine) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

func dropPristine(gitDir string) { _ = os.Remove(pristineIn(gitDir)) }

// CountSpares returns how many spare checkouts there are.
func (m *Manager) CountSpares(roots ...string) int { return len(m.onShelf(spareShelf, roots)) }

// offerAsSpare keeps dir as a spare, unless there are enough or some process may still use it.
func (m *Manager) offerAsSpare(ctx context.Context, root, dir, gitDir string, enough int) error {
	if m.CountSpares(root) >= enough || inUse(dir) {
		return errNoSpare
	}
	return m.keepSpare(ctx, root, dir, gitDir, enough)
}

func (m *Manager) keepSpare(ctx context.Context, root, dir, gitDir string, enough int) error {
	pristine := pristineIn(gitDir)
	return m.withRegistry(ctx, func() error {
		if pristine == "" || m.CountSpares(root) >= enough {
			return errNoSpare
		}
		spare, err := m.shelve(root, spareShelf, dir)
		if err != nil {
			return err
		}
		giveIndexToSpare(spare, pristine)
		return nil
	})
}

// giveIndexToSpare may fail: without its index, a spare is thrown away by whoever finds it.
func giveIndexToSpare(spare, pristine string) {
	own := filepath.Join(spare, ".git")
	if err := os.Remove(own); err != nil {
		return
	}
	if err := os.Mkdir(own, 0o700); err != nil {
		return
	}
	_ = os.Rename(pristine, filepath.Join(own, filepath.Base(pristine)))
}

// takeSpare moves the folders and the pristine index of a spare into an empty
// checkout, if one was written under the same settings. Others are of no more use.
func (m *Manager) takeSpare(ctx context.Context, checkout *gitops.Checkout, pristine string) {
	root := filepath.Dir(checkout.Dir)
	if m.CountSpares(root) == 0 {
		return
	}
	_ = m.withRegistry(ctx, func() error {
		for _, spare := range slices.Backward(m.onShelf(spareShelf, []string{root})) {
			moved := moveSpareInto(checkout, spare, pristine)
			if moved {
				return removeTree(spare)
			}
			_ = m.throwAway(root, spare, quickToDelete)
		}
		return nil
	})
}

// moveSpareInto moves nothing, and reports false, unless the spare has a pristine index of that name.
func moveSpareInto(checkout *gitops.Checkout, spare, pristine string) bool {
	if pristine == "" {
		return false
	}
	if err := os.Rename(filepath.Join(spare, ".git", pristine), filepath.Join(checkout.GitDir, pristine)); err != nil {
		return false
	}
	// Renaming a file would count as touching it, so those at the top are written anew.
	entries, _ := os.ReadDir(spare)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != ".git" {
			_ = os.Rename(filepath.Join(spare, entry.Name()), filepath.Join(checkout.Dir, entry.Name()))
		}
	}
	return true
}

// Warm checks commit out until there are that many spares under root. It calls
// starting with the number of each that it makes.
func (m *Manager) Warm(ctx context.Context, root, commit string, wanted int, starting func(int)) error {
	lock, err := m.store.Lock(ctx, "warm")
	if err != nil {
		return err
	}
	defer lock.Release()
	dir := filepath.Join(root, ".warm-"+state.RepoKey(m.repo.CommonDir))
	for count := m.CountSpares(root); count < wanted && err == nil; count++ {
		starting(count + 1)
		err = errors.Join(m.warmOne(ctx, root, dir, commit), m.discard(context.WithoutCancel(ctx), dir))
	}
	return err
}

func (m *Manager) warmOne(ctx context.Context, root, dir, commit string) error {
	checkout, err := m.addDetached(ctx, dir, commit)
	if err != nil {
		return err
	}
	pristine := checkout.PristineName(ctx)
	if pristine == "" {
		return state.Refuse("a checkout cannot be used twice here, because git is set up with a filter other than Git LFS").
			WithHint("see it with 'git config --get-regexp ^filter'; tasks work all the same")
	}
	if err := checkout.Fill(ctx, commit, pristine); err != nil {
		return err
	}
	return m.keepSpare(ctx, root, dir, checkout.GitDir, math.MaxInt)
}

// DropSpares deletes the spare checkouts, the half-made ones in the trash, and
// whatever else only waits for that.
func (m *Manager) DropSpares(ctx context.Context, roots ...string) error {
	err := m.withRegistry(ctx, func() (err error) {
		for _, spare := range slices.Concat(m.onShelf(spareShelf, roots), m.onShelf(trashShelf, roots)) {
			err = errors.Join(err, removeTree(spare))
		}
		return err
	})
	return errors.Join(err, m.DeleteWaste(roots...))
}
