package parcel

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// index is what is staged in a checkout.
type index struct {
	// Tree is from [gitops.Checkout.IndexTree], so it has the sides of each of the Conflicts.
	Tree      string
	Conflicts []rawPath
}

func (x index) equal(other index) bool {
	return x.Tree == other.Tree && slices.Equal(x.Conflicts, other.Conflicts)
}

func readIndex(ctx context.Context, checkout *gitops.Checkout) (index, error) {
	tree, err := checkout.IndexTree(ctx)
	if err != nil {
		return index{}, err
	}
	records, err := git(checkout, "ls-files", "--unmerged", "-z").Records(ctx)
	var conflicts []rawPath
	for _, record := range records {
		_, path, _ := strings.Cut(record, "\t")
		conflicts = append(conflicts, rawPath(path))
	}
	return index{Tree: tree, Conflicts: slices.Compact(conflicts)}, err
}

// write replaces the index of a checkout whose files are as in the tree files.
func (x index) write(ctx context.Context, checkout *gitops.Checkout, files string) error {
	if err := checkout.SetIndexUnder(ctx, x.Tree, files); err != nil || len(x.Conflicts) == 0 {
		return err
	}
	entries, err := storeOf(checkout.Repo).Files(ctx, x.Tree)
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, path := range x.Conflicts {
		for stage := 1; stage <= 3; stage++ {
			side := fmt.Sprintf("%s~%d", path, stage)
			if entry := entries[side]; entry.Exists() {
				fmt.Fprintf(&script, "0 %s\t%s\x00%s %d\t%s\x00", entry.ID, side, entry, stage, path)
			}
		}
	}
	return git(checkout, "update-index", "-z", "--index-info").Input(script.String()).Shielded().Run(ctx)
}

// showIgnored has git watch the files of the tree that are neither staged nor visible here. They
// were work on the other side, as after "git add --force --intent-to-add", and no snapshot would hold them.
func showIgnored(ctx context.Context, checkout *gitops.Checkout, files string) error {
	staged, err := checkout.IndexTree(ctx)
	if err != nil || staged == files {
		return err
	}
	changes, err := storeOf(checkout.Repo).Changes(ctx, staged, files)
	var untracked []string
	for _, change := range changes {
		if change.Old.Exists() || change.New.Submodule() {
			continue
		}
		if _, err := os.Lstat(filepath.Join(checkout.Dir, change.Path)); err == nil {
			untracked = append(untracked, change.Path)
		}
	}
	if err != nil || len(untracked) == 0 {
		return err
	}
	rules, err := checkout.IgnoreRules(ctx, untracked)
	var hidden []string
	for _, rule := range rules {
		if !strings.HasPrefix(rule.Pattern, "!") {
			hidden = append(hidden, rule.Path)
		}
	}
	if err != nil || len(hidden) == 0 {
		return err
	}
	return git(checkout, "add", "--force", "--sparse", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul").
		Setenv("GIT_LITERAL_PATHSPECS=1").Input(gitcmd.JoinEnded(hidden, "\x00")).Shielded().Run(ctx)
}
