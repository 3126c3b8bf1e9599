package parcel

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// cut is the commits whose parents do not travel. Git calls them shallow.
type cut []string

// cutAt finds where to cut the history of the tips, so that it begins at the base.
func cutAt(ctx context.Context, repo *gitops.Repo, tips []string, base string, history bool) (cut, error) {
	edge := cutOf(repo.CommonDir)
	if history {
		return edge, nil
	}
	lines, err := onObjects(repo, "rev-list", "--boundary", "--stdin").Input(revisions(tips, []string{base})).Lines(ctx)
	for _, line := range lines {
		if commit, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			edge = append(edge, commit)
		}
	}
	return distinct(append(edge, base)), err
}

// cutOf returns where a repository's own history ends.
func cutOf(gitDir string) cut {
	data, _ := os.ReadFile(filepath.Join(gitDir, "shallow")) // most have all of it
	return strings.Fields(string(data))
}

// writeIn writes git's file of shallow commits, and returns the variable that points git at it.
func (c cut) writeIn(folder string) (string, error) {
	file := filepath.Join(folder, "shallow")
	if len(c) == 0 {
		return "GIT_SHALLOW_FILE=" + file, nil // even an empty file would mark the repository as shallow
	}
	return "GIT_SHALLOW_FILE=" + file, os.WriteFile(file, []byte(gitcmd.JoinEnded(c, "\n")), 0o666)
}

// writePack writes a part with the objects that wanted reaches and had does not. It is empty if there
// plainly are none. The pack is not thin, so it can be checked without trusting what it builds on.
func writePack(ctx context.Context, w io.Writer, repo *gitops.Repo, shallowFile string, wanted, had []string) error {
	return writePart(w, func(part io.Writer) error {
		if len(without(wanted, had)) == 0 {
			return nil
		}
		return onObjects(repo, "pack-objects", "--quiet", "--stdout", "--revs", "--delta-base-offset").
			Config("pack.useBitmaps=false", "pack.useSparse=false", "pack.threads=2", "pack.windowMemory=32m").
			Setenv(shallowFile).Input(revisions(wanted, had)).Stream(ctx, part)
	})
}

// revisions is the input with which git walks from wanted, and stops at had.
func revisions(wanted, had []string) string {
	lines := slices.Clone(wanted)
	for _, id := range had {
		lines = append(lines, "^"+id)
	}
	return gitcmd.JoinEnded(lines, "\n")
}

// existing returns those of the objects that the repository has.
func existing(ctx context.Context, repo *gitops.Repo, ids []string) ([]string, error) {
	lines, err := onObjects(repo, "cat-file", "--batch-check=%(objectname)").Input(gitcmd.JoinEnded(ids, "\n")).Lines(ctx)
	return slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, " ") }), err
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return slices.Contains(unwanted, one) })
}

func distinct(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return without(slices.Compact(all), []string{""})
}
