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

// narrowing is a checkout of which all but a few paths are known to be as
// HEAD has them. Git is asked about those few alone, with an index that holds
// little else, so its own rules for modes, line endings and ignoring apply.
type narrowing struct {
	checkout     *Checkout
	index        *indexFile
	paths        []string
	trees        map[string]string // the index's
	head, branch string
	headTree     string
	suspects     []string
	stagedPaths  []string // the suspects in which the index differs from HEAD
}

// narrow walks the checkout once. Unlike git it compares times to the
// nanosecond, so the files of a fresh checkout need not be read again.
func (c *Checkout) narrow(ctx context.Context, suspects ...string) (n *narrowing, err error) {
	n = &narrowing{checkout: c}
	var others errgroup.Group
	others.Go(func() error { return n.readHead(ctx) })
	n.index, err = readIndexFile(filepath.Join(c.GitDir, "index"), c.Repo.hash)
	if err != nil {
		_ = others.Wait()
		return nil, err
	}
	n.paths = n.index.paths()
	others.Go(func() error { n.trees = hashTrees(n.index, n.paths, c.Repo.hash); return nil })
	walk := survey{top: c.Dir, paths: n.paths, same: n.index.unchanged}
	walk.run()
	if err := others.Wait(); err != nil {
		return nil, err
	}
	n.suspects = walk.strays()
	for _, name := range suspects {
		if _, tracked := n.index.find(name); tracked {
			n.suspects = append(n.suspects, name)
		}
	}
	if hex.EncodeToString([]byte(n.trees[""])) != n.headTree {
		n.stagedPaths, err = n.staged(ctx)
		if err != nil {
			return nil, err
		}
		n.suspects = append(n.suspects, n.stagedPaths...)
	}
	if len(n.suspects) > maxSuspects || slices.Contains(n.suspects, ".") || n.meetsTwins() {
		return nil, errUnusual
	}
	return n, nil
}

func (n *narrowing) readHead(ctx context.Context) error {
	lines, err := n.checkout.git("rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--").Lines(ctx)
	if err != nil || len(lines) != 4 {
		return errUnusual
	}
	n.head = lines[0]
	n.headTree = lines[1]
	if branch, attached := strings.CutPrefix(lines[2], "refs/heads/"); attached {
		n.branch = branch
	}
	return nil
}

// staged lists the paths in which the index differs from HEAD.
func (n *narrowing) staged(ctx context.Context) ([]string, error) {
	index, err := n.checkout.indexHolding(n.index.entries)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	paths, err := index.git("diff-index", "--cached", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", n.headTree, "--").Records(ctx)
	if err == nil && len(paths) == 0 {
		err = errUnusual // HEAD's tree is not as git would write it today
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
func (n *narrowing) needed() (needed []fileEntry) {
	wanted := make([]bool, len(n.paths))
	for _, name := range n.suspects {
		if i, tracked := n.index.find(name); tracked {
			wanted[i] = true
			continue
		}
		// One entry tells git that a folder is tracked, whatever rule may ignore it.
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if i, tracked := n.index.firstBelow(folder + "/"); tracked {
				wanted[i] = true
				break
			}
		}
	}
	for i, entry := range n.index.entries {
		if wanted[i] {
			needed = append(needed, entry)
		}
	}
	return needed
}

// ask returns the status of some suspects, by an index of the needed entries.
func (n *narrowing) ask(ctx context.Context, index *privateIndex, suspects []string, options ...string) (status, error) {
	if len(suspects) == 0 {
		return status{}, nil
	}
	found, err := index.status(ctx, slices.Concat(options, []string{"--"}, suspects)...)
	// Git names ignored folders that it was not asked about, not knowing that they are tracked.
	found.ignored = slices.DeleteFunc(found.ignored, func(name string) bool {
		_, tracked := n.index.firstBelow(name)
		return tracked && strings.HasSuffix(name, "/")
	})
	if err == nil && found.head != n.head {
		err = errUnusual // a commit came in between
	}
	return found, err
}
