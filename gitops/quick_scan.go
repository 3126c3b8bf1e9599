package gitops

import (
	"context"
	"encoding/hex"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// maxSuspects is where naming each path to git stops being quicker than letting it look.
const maxSuspects = 1000

// quickScan is what a walk of a checkout has found: all but a few paths, the suspects,
// are as HEAD has them. Git is asked about the suspects alone, with an index that
// holds little else, so its own rules for modes, line endings and ignoring apply.
type quickScan struct {
	checkout     *Checkout
	index        *indexFile
	paths        []string
	trees        map[string]string // the index's
	head, branch string
	headTree     string
	suspects     []string
	stagedPaths  []string // the suspects in which the index differs from HEAD
}

// scanQuickly walks the checkout once. Unlike git it compares times to the
// nanosecond, so the files of a fresh checkout need not be read again.
func (c *Checkout) scanQuickly(ctx context.Context, suspects ...string) (scan *quickScan, err error) {
	scan = &quickScan{checkout: c}
	var others errgroup.Group
	others.Go(func() error { return scan.readHead(ctx) })
	scan.index, err = readIndexFile(filepath.Join(c.GitDir, "index"), c.Repo.hash)
	if err != nil {
		_ = others.Wait()
		return nil, err
	}
	scan.paths = scan.index.paths()
	others.Go(func() error {
		scan.trees = hashTrees(scan.index, scan.paths, c.Repo.hash)
		return nil
	})
	walk := diskWalk{top: c.Dir, paths: scan.paths, same: scan.index.unchanged}
	walk.run()
	if err := others.Wait(); err != nil {
		return nil, err
	}
	scan.suspects = walk.strays()
	for _, name := range suspects {
		if _, tracked := scan.index.find(name); tracked {
			scan.suspects = append(scan.suspects, name)
		}
	}
	if hex.EncodeToString([]byte(scan.trees[""])) != scan.headTree {
		scan.stagedPaths, err = scan.staged(ctx)
		if err != nil {
			return nil, err
		}
		scan.suspects = append(scan.suspects, scan.stagedPaths...)
	}
	if len(scan.suspects) > maxSuspects || slices.Contains(scan.suspects, ".") || scan.meetsTwins() {
		return nil, errNeedsGit
	}
	return scan, nil
}

func (scan *quickScan) readHead(ctx context.Context) error {
	lines, err := scan.checkout.git("rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--").Lines(ctx)
	if err != nil || len(lines) != 4 {
		return errNeedsGit
	}
	scan.head = lines[0]
	scan.headTree = lines[1]
	if branch, attached := strings.CutPrefix(lines[2], "refs/heads/"); attached {
		scan.branch = branch
	}
	return nil
}

// staged lists the paths in which the index differs from HEAD.
func (scan *quickScan) staged(ctx context.Context) ([]string, error) {
	index, err := scan.checkout.indexHolding(scan.index.entries)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	paths, err := index.git("diff-index", "--cached", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", scan.headTree, "--").Records(ctx)
	if err == nil && len(paths) == 0 {
		err = errNeedsGit // HEAD's tree is not as git would write it today
	}
	return paths, err
}

// indexHolding returns a private index that holds the entries.
func (c *Checkout) indexHolding(entries []fileEntry) (*privateIndex, error) {
	index, err := c.emptyIndex()
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(index.path(), encodeIndex(entries, c.Repo.hash), 0o600); err != nil {
		index.remove()
		return nil, err
	}
	return index, nil
}

// needed returns the entries without which git cannot judge the suspects.
func (scan *quickScan) needed() (needed []fileEntry) {
	wanted := make([]bool, len(scan.paths))
	for _, name := range scan.suspects {
		if i, tracked := scan.index.find(name); tracked {
			wanted[i] = true
			continue
		}
		// One entry tells git that a folder is tracked, whatever rule may ignore it.
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if i, tracked := scan.index.firstBelow(folder + "/"); tracked {
				wanted[i] = true
				break
			}
		}
	}
	for i, entry := range scan.index.entries {
		if wanted[i] {
			needed = append(needed, entry)
		}
	}
	return needed
}

// statusOf returns the status of some suspects, by an index of the needed entries.
func (scan *quickScan) statusOf(ctx context.Context, index *privateIndex, suspects []string, options ...string) (status, error) {
	if len(suspects) == 0 {
		return status{}, nil
	}
	found, err := index.status(ctx, slices.Concat(options, []string{"--"}, suspects)...)
	// Git names ignored folders that it was not asked about, not knowing that they are tracked.
	found.ignored = slices.DeleteFunc(found.ignored, func(name string) bool {
		_, tracked := scan.index.firstBelow(name)
		return tracked && strings.HasSuffix(name, "/")
	})
	if err == nil && found.head != scan.head {
		err = errNeedsGit // a commit came in between
	}
	return found, err
}
