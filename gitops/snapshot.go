package gitops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

const (
	// maxFileSize keeps a stray disk image or core dump out of the object store.
	maxFileSize = 100 << 20
	// snapshotTimeout is there because git waits forever on a FIFO named .gitignore.
	snapshotTimeout = 5 * time.Minute
)

// Snapshot is everything in a checkout at one moment: committed, staged,
// unstaged and untracked.
type Snapshot struct {
	Tree   string
	Head   string
	Branch string // empty on a detached HEAD

	// Changed lists the paths that are not committed as they stand, those
	// that "git status" hides included.
	Changed []string
	// Unsaved lists the changes that Tree could not hold.
	Unsaved []Unsaved
	// Ignored lists ignored files and, ending in a slash, folders.
	Ignored []string
	// Tracked lists the index's paths, and Sparse those of them that a sparse
	// checkout leaves off the disk.
	Tracked, Sparse []string
	// Staged is true if the index differs from HEAD, and Flagged if it has
	// assume-unchanged or skip-worktree entries.
	Staged, Flagged bool

	headTree string // if it is known
}

// Unsaved is a change that a snapshot could not hold.
type Unsaved struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Dirty reports whether anything is uncommitted.
func (s *Snapshot) Dirty() bool { return len(s.Changed) > 0 }

// Snapshot writes a tree of everything in the checkout that is not ignored,
// without touching its index, HEAD or branch.
func (c *Checkout) Snapshot(ctx context.Context) (*Snapshot, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, snapshotTimeout, errors.New("timed out; is a .gitignore a named pipe?"))
	defer cancel()
	snap, err := c.snapshot(ctx)
	// Git gives up on a file that a running worker replaces while it is read.
	for retries := 0; err != nil && retries < 3 && ctx.Err() == nil; retries++ {
		snap, err = c.snapshot(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("snapshot %s: %w", c.Dir, err)
	}
	slices.Sort(snap.Changed)
	return snap, nil
}

func (c *Checkout) snapshot(ctx context.Context) (*Snapshot, error) {
	private, err := c.privateFiles()
	if err != nil {
		return nil, err
	}
	if snap, err := c.quickSnapshot(ctx, private); err == nil {
		return snap, nil
	}
	return c.fullSnapshot(ctx, private)
}

// fullSnapshot lets git look at every file, on a copy of the index.
func (c *Checkout) fullSnapshot(ctx context.Context, private map[string]bool) (*Snapshot, error) {
	index, err := c.copyIndex()
	if err != nil {
		return nil, err
	}
	defer index.remove()

	snap := &Snapshot{}
	found, err := index.scan(ctx, snap)
	if err != nil {
		return nil, err
	}
	if found.head == "" {
		return nil, errors.New("HEAD is on a branch with no commit")
	}
	snap.Head = found.head
	snap.Branch = found.branch
	snap.Ignored = found.ignored
	snap.Staged = found.staged
	found.entries = c.correctForTwins(found.entries, snap.Tracked)

	if err := index.stage(ctx, snap, c.sortChanges(snap, found, private)); err != nil {
		return nil, err
	}
	snap.Tree, err = index.git("write-tree").Line(ctx)
	return snap, err
}

// scan reads the status, and fills in what snap says about the index.
func (x *privateIndex) scan(ctx context.Context, snap *Snapshot) (status, error) {
	var (
		found   status
		entries []indexEntry
		both    errgroup.Group
	)
	both.Go(func() (err error) {
		found, err = x.status(ctx)
		return err
	})
	both.Go(func() (err error) {
		entries, err = x.entries(ctx)
		return err
	})
	if err := both.Wait(); err != nil {
		return status{}, err
	}

	var hidden []string
	snap.Tracked = make([]string, len(entries))
	for i, entry := range entries {
		snap.Tracked[i] = entry.path
		if entry.skipWorktree {
			if _, err := os.Lstat(filepath.Join(x.checkout.Dir, entry.path)); err != nil {
				snap.Sparse = append(snap.Sparse, entry.path)
				continue
			}
		}
		if entry.assumeUnchanged || entry.skipWorktree {
			hidden = append(hidden, entry.record)
		}
	}
	snap.Flagged = len(hidden)+len(snap.Sparse) > 0
	if len(hidden) == 0 {
		return found, nil
	}

	// Flags hid these files from the first look. Entering them anew drops the
	// flags and the file times too, which git has not been keeping honest.
	if err := x.git("update-index", "-z", "--index-info").Input(gitcmd.JoinEnded(hidden, "\x00")).Run(ctx); err != nil {
		return status{}, err
	}
	return x.status(ctx)
}

// CommitSnapshot returns a commit that holds the snapshot: HEAD itself when
// nothing is uncommitted, else an internal commit on top of it.
func (r *Repo) CommitSnapshot(ctx context.Context, snap *Snapshot, message string) (commit string, err error) {
	headTree := snap.headTree
	if headTree == "" {
		headTree, err = r.Tree(ctx, snap.Head)
	}
	if err != nil || headTree == snap.Tree {
		return snap.Head, err
	}
	return r.CommitTree(ctx, snap.Tree, message, snap.Head)
}
