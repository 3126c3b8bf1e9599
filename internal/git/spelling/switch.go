package spelling

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Git builds a command for a checkout, with the index that is to be used.
type Git func(args ...string) *gitcmd.Command

// CollisionError reports two paths of one tree that would be written over each other.
type CollisionError struct{ dir, one, other string }

func (e *CollisionError) Error() string {
	return fmt.Sprintf("the disk under %s cannot hold both %s and %s", e.dir, e.one, e.other)
}

// Hint says what to do next.
func (*CollisionError) Hint() string {
	return "rename one of them in the task with 'git mv'; to land them as they are, first leave the target with 'git switch --detach'"
}

// RefuseCollisions returns a [CollisionError] if one of the changed files
// shares its place on the disk with another path of the tree.
func (d Disk) RefuseCollisions(ctx context.Context, git Git, tree string, changed []string) error {
	if d.Exact() {
		return nil
	}
	files, err := filesOf(ctx, git, tree)
	if err != nil {
		return err
	}
	names := d.Names(files)
	for _, file := range changed {
		if !slices.Contains(names.files[d.Key(file)], file) {
			continue
		}
		if rival := names.rival(file); rival != "" {
			return &CollisionError{dir: d.top, one: min(file, rival), other: max(file, rival)}
		}
	}
	return nil
}

// MakeRoom goes before "git read-tree -m -u FROM TO", and returns the tree to
// use for FROM. It takes out the files whose place another spelling is to have,
// which git would take for untracked ones: it knows twins in ASCII at best.
// It keeps an edited file, as read-tree does, and running it again is harmless.
func (d Disk) MakeRoom(ctx context.Context, git Git, from, to string) (string, error) {
	if d.Exact() {
		return from, nil
	}
	leaving, err := d.displacedBetween(ctx, git, from, to)
	if err != nil || len(leaving) == 0 {
		return from, err
	}
	tracked, err := git("ls-files", "-z").Records(ctx)
	if err != nil {
		return "", err
	}
	// Those that an earlier call took out may have a successor on the disk by now.
	gone := slices.DeleteFunc(slices.Clone(leaving), func(file string) bool {
		_, there := slices.BinarySearch(tracked, file)
		return there
	})
	start, err := treeWithout(ctx, git, from, gone)
	if err != nil {
		return "", err
	}
	between, err := treeWithout(ctx, git, from, leaving)
	if err != nil {
		return "", err
	}
	return between, git("read-tree", "-m", "-u", "--no-recurse-submodules", start, between).Shielded().Run(ctx)
}

// Displaced returns those of the deleted files whose place on the disk the
// added ones take under another spelling.
func (d Disk) Displaced(deleted, added []string) []string {
	arriving := d.Names(added)
	return slices.DeleteFunc(slices.Clone(deleted), func(file string) bool { return arriving.rival(file) == "" })
}

func (d Disk) displacedBetween(ctx context.Context, git Git, from, to string) ([]string, error) {
	records, err := git("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=all", from, to, "--").Records(ctx)
	if err != nil {
		return nil, err
	}
	var added, deleted []string
	for pair := range slices.Chunk(records, 2) {
		letter := pair[0]
		file := pair[1]
		switch letter {
		case "A":
			added = append(added, file)
		case "D":
			deleted = append(deleted, file)
		}
	}
	return d.Displaced(deleted, added), nil
}

func filesOf(ctx context.Context, git Git, tree string) ([]string, error) {
	return git("ls-tree", "-r", "-z", "--name-only", "--full-tree", tree).Records(ctx)
}

func treeWithout(ctx context.Context, git Git, tree string, files []string) (string, error) {
	dir, err := os.MkdirTemp("", "git-deckent-index-")
	if err != nil {
		return "", fmt.Errorf("make a private index: %w", err)
	}
	defer os.RemoveAll(dir)
	private := func(args ...string) *gitcmd.Command {
		return git(args...).Setenv("GIT_INDEX_FILE="+filepath.Join(dir, "index")).Config("core.splitIndex=false", "index.sparse=false")
	}
	if err := private("read-tree", tree).Run(ctx); err != nil {
		return "", err
	}
	if err := private("update-index", "--force-remove", "-z", "--stdin").Input(gitcmd.JoinEnded(files, "\x00")).Run(ctx); err != nil {
		return "", err
	}
	return private("write-tree").Line(ctx)
}
