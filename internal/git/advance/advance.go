// Package advance moves a branch that is checked out, along with its index and
// files, so that a "git commit" at any moment either fails or keeps both changes.
//
// Git reads HEAD first and the index second, and takes the index's lock only
// after that. A lock alone is therefore not enough. The new index is put in place
// before the branch moves, while the branch is locked: whoever sees the new
// commit also sees its index, and whoever saw the old one can no longer commit on it.
package advance

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// The files that a move keeps in the checkout's git directory.
const (
	// underwayFile exists from before the index changes until the files have followed.
	underwayFile = "deckent-moving"
	// filesIndex describes the files on disk, and earlyIndex runs ahead of them.
	filesIndex = "deckent-index-files"
	earlyIndex = "deckent-index-early"
)

// grace is the least time for which the lock outlasts the old index. A git that
// had read the old one just before is to meet the lock, and not write that one back.
const grace = 50 * time.Millisecond

// ErrSwitched says that the checkout no longer has the branch.
var ErrSwitched = errors.New("its checkout has switched to another branch")

// Move takes a branch from one commit to another. Only one may run at a time in a repository.
type Move struct {
	Checkout *gitops.Checkout
	Branch   string
	From, To string
}

// Run makes the move, and keeps the user's edits to other files. After an error,
// [Move.Repair] brings the checkout in step with wherever the branch is.
func (m Move) Run(ctx context.Context, reason string) error {
	if err := takeLock(m.Checkout); err != nil {
		return err
	}
	began := time.Now()
	if branch, err := m.Checkout.Branch(ctx); err != nil {
		return err
	} else if branch != m.Branch {
		return ErrSwitched
	}
	if err := m.copyIndex("index", filesIndex); err != nil {
		return err
	}
	m.refresh(ctx, filesIndex)
	if err := m.copyIndex(filesIndex, earlyIndex); err != nil {
		return err
	}
	if err := m.git(earlyIndex, "read-tree", "-m", "--no-recurse-submodules", m.From, m.To).Run(ctx); err != nil {
		return err
	}
	// Where reading the index is slow for us, it is slow for the user's git too.
	wait := grace + time.Since(began)

	if err := os.WriteFile(m.path(underwayFile), nil, 0o666); err != nil {
		return err
	}
	if err := m.moveBranch(ctx, reason, func() error { return m.install(earlyIndex) }); err != nil {
		return err
	}
	moved := time.Now()
	if err := m.moveFiles(ctx); err != nil {
		return err
	}
	time.Sleep(wait - time.Since(moved))
	return m.end()
}

// moveFiles takes the files from what filesIndex describes to the new commit.
func (m Move) moveFiles(ctx context.Context) error {
	git := func(args ...string) *gitcmd.Command { return m.git(filesIndex, args...) }
	from, err := spelling.DiskAt(m.Checkout.Dir).MakeRoom(ctx, git, m.From, m.To)
	if err != nil {
		return err
	}
	if err := git("read-tree", "-m", "-u", "--no-recurse-submodules", from, m.To).Shielded().Run(ctx); err != nil {
		return err
	}
	return m.install(filesIndex)
}

// end removes all that a move keeps, the lock last.
func (m Move) end() error {
	for _, name := range []string{underwayFile, filesIndex, earlyIndex} {
		if err := os.RemoveAll(m.path(name)); err != nil {
			return err
		}
	}
	return releaseLock(m.Checkout)
}

func (m Move) path(name string) string { return filepath.Join(m.Checkout.GitDir, name) }

// git builds a command that works on one of the move's own index files.
func (m Move) git(index string, args ...string) *gitcmd.Command {
	return gitcmd.InCheckout(m.Checkout.Dir, m.Checkout.GitDir, args...).Internal().Setenv("GIT_INDEX_FILE=" + m.path(index))
}

func (m Move) refresh(ctx context.Context, index string) {
	_ = m.git(index, "update-index", "-q", "--refresh").Run(ctx) // fails on any edited file
}

// copyIndex keeps the file's time, by which git knows that an entry may hide an edit.
func (m Move) copyIndex(from, to string) error {
	_ = os.Remove(m.path(to + ".lock")) // left by a git that was killed
	info, err := os.Stat(m.path(from))
	if err != nil {
		return err
	}
	content, err := os.ReadFile(m.path(from))
	if err != nil {
		return err
	}
	if err := os.WriteFile(m.path(to), content, info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(m.path(to), info.ModTime(), info.ModTime())
}

// install makes one of the move's index files the checkout's own.
func (m Move) install(index string) error { return os.Rename(m.path(index), m.path("index")) }
