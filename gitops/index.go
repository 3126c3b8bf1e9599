package gitops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// privateIndex is a throwaway index for a checkout. Whoever works in the
// checkout never meets its lock or sees its changes.
type privateIndex struct {
	checkout *Checkout
	dir      string
}

func (c *Checkout) emptyIndex() (*privateIndex, error) {
	dir, err := os.MkdirTemp("", "git-deckent-index-")
	if err != nil {
		return nil, fmt.Errorf("make a private index: %w", err)
	}
	return &privateIndex{checkout: c, dir: dir}, nil
}

func (c *Checkout) copyIndex() (*privateIndex, error) {
	index, err := c.emptyIndex()
	if err != nil {
		return nil, err
	}
	err = copyWithTime(filepath.Join(c.GitDir, "index"), index.path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		index.remove()
		return nil, fmt.Errorf("copy the index: %w", err)
	}
	return index, nil
}

// copyWithTime keeps the modification time, by which git knows that an entry
// may hide an edit made in the second in which the index was written.
func copyWithTime(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (x *privateIndex) path() string { return filepath.Join(x.dir, "index") }

func (x *privateIndex) remove() { _ = os.RemoveAll(x.dir) }

// git builds a command with every setting off that lets git overlook an edit.
func (x *privateIndex) git(args ...string) *gitcmd.Command {
	return x.checkout.git(args...).Setenv("GIT_INDEX_FILE="+x.path()).Config(
		"core.ignoreStat=false", "core.checkStat=default", "core.trustctime=true", "core.untrackedCache=false",
		"core.splitIndex=false", "core.safecrlf=false", "index.sparse=false")
}

// update runs update-index on the paths, if there are any.
func (x *privateIndex) update(ctx context.Context, paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := append(append([]string{"update-index"}, options...), "-z", "--stdin")
	return x.git(args...).Input(gitcmd.JoinEnded(paths, "\x00")).Run(ctx)
}

// indexEntry is a path in an index, with the flags that hide its edits.
type indexEntry struct {
	path            string
	record          string // as "update-index --index-info" takes it
	assumeUnchanged bool
	skipWorktree    bool
}

func (x *privateIndex) entries(ctx context.Context) ([]indexEntry, error) {
	records, err := x.git("ls-files", "-v", "--stage", "-z").Records(ctx)
	entries := make([]indexEntry, 0, len(records))
	for _, line := range records {
		tag, record, _ := strings.Cut(line, " ")
		if _, path, ok := strings.Cut(record, "\t"); ok {
			entries = append(entries, indexEntry{
				path:            path,
				record:          record,
				assumeUnchanged: tag == strings.ToLower(tag),
				skipWorktree:    strings.EqualFold(tag, "S"),
			})
		}
	}
	return entries, err
}

// IndexTree returns a tree of what is staged. The sides of a conflict, which
// no tree can hold at one path, are kept as path~1, path~2 and path~3.
func (c *Checkout) IndexTree(ctx context.Context) (string, error) {
	index, err := c.copyIndex()
	if err != nil {
		return "", err
	}
	defer index.remove()
	if tree, err := index.git("write-tree").Line(ctx); err == nil {
		return tree, nil
	}

	unmerged, err := index.git("ls-files", "--unmerged", "-z").Records(ctx)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	for _, record := range unmerged {
		info, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(info); len(f) == 3 { // mode, id, stage
			fmt.Fprintf(&script, "0 %s\t%s\x00%s %s\t%s~%s\x00", f[1], path, f[0], f[1], path, f[2])
		}
	}
	if err := index.git("update-index", "-z", "--index-info").Input(script.String()).Run(ctx); err != nil {
		return "", err
	}
	return index.git("write-tree").Line(ctx)
}

// writingList, in a checkout's git directory, names the files that are being written.
const writingList = "deckent-writing"

// WriteMissingFiles checks out those of the paths from tree that do not exist,
// and leaves the index alone. It completes what an earlier call left torn.
func (c *Checkout) WriteMissingFiles(ctx context.Context, tree string, paths []string) error {
	list := filepath.Join(c.GitDir, writingList)
	if begun, _ := os.ReadFile(list); len(begun) > 0 {
		earlier := gitcmd.SplitEnded(string(begun), "\x00")
		slices.Sort(earlier)
		if _, err := c.rewriteTorn(ctx, tree, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, found := slices.BinarySearch(earlier, path)
			return !found
		})); err != nil {
			return err
		}
	}
	var missing []string
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(c.Dir, path)); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, path)
		}
	}
	index, err := c.emptyIndex()
	if err != nil {
		return err
	}
	defer index.remove()
	if err := index.git("read-tree", tree).Run(ctx); err != nil {
		return err
	}
	names := gitcmd.JoinEnded(missing, "\x00")
	if err := os.WriteFile(list, []byte(names), 0o600); err != nil {
		return err
	}
	if err := index.git("checkout-index", "-z", "--stdin").Config(parallelCheckout).Input(names).Run(ctx); err != nil {
		return err
	}
	return os.Remove(list)
}

// LoadIndex fills the checkout's index from tree, unless it already has one.
func (c *Checkout) LoadIndex(ctx context.Context, tree string) error {
	if _, err := os.Lstat(filepath.Join(c.GitDir, "index")); errors.Is(err, fs.ErrNotExist) {
		if err := c.git("read-tree", tree).Run(ctx); err != nil {
			return err
		}
	}
	// Refreshing only saves later commands time, and fails on any edited file.
	_ = c.git("update-index", "-q", "--unmerged", "--refresh").Run(ctx)
	return nil
}
