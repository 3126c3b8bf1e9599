package submodule

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Uncommitted lists the clone's files that are not committed as they stand,
// those that "git status" hides included.
func (c Clone) Uncommitted(ctx context.Context) ([]string, error) {
	status := c.onFiles("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	records, err := status.Setenv("GIT_OPTIONAL_LOCKS=0").Records(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := c.hiddenEdits(ctx)
	for _, record := range records {
		paths = append(paths, record[len("XY "):])
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// hiddenEdits lists the edited files that are marked assume-unchanged or skip-worktree.
func (c Clone) hiddenEdits(ctx context.Context) ([]string, error) {
	records, err := c.onFiles("ls-files", "-z", "-v", "--stage").Records(ctx)
	if err != nil {
		return nil, err
	}
	var marked []string
	for _, record := range records {
		mark, entry, _ := strings.Cut(record, " ")
		_, path, _ := strings.Cut(entry, "\t")
		switch mark {
		case "h":
			marked = append(marked, entry)
		case "S", "s":
			// A sparse checkout leaves such a file off the disk, which is no edit.
			if _, err := os.Lstat(filepath.Join(c.Dir, path)); err == nil {
				marked = append(marked, entry)
			}
		}
	}
	if len(marked) == 0 {
		return nil, nil
	}

	// A new index has neither marks nor file times, so git compares the contents.
	temp, err := os.MkdirTemp("", "deckent-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	onNewIndex := func(args ...string) *gitcmd.Command {
		return c.onFiles(args...).Setenv("GIT_INDEX_FILE="+filepath.Join(temp, "index")).
			Config("core.ignoreStat=false", "core.splitIndex=false", "core.sparseCheckout=false")
	}
	if err := onNewIndex("update-index", "-z", "--index-info").Input(gitcmd.JoinEnded(marked, "\x00")).Run(ctx); err != nil {
		return nil, err
	}
	return onNewIndex("ls-files", "-z", "--modified").Records(ctx)
}

// LinksAtHead lists the gitlinks of the commit that the clone stands at, if it has one.
func (c Clone) LinksAtHead(ctx context.Context) ([]Link, error) {
	head, err := c.head(ctx)
	if err != nil || head == "" {
		return nil, err
	}
	return c.Links(ctx, head)
}
