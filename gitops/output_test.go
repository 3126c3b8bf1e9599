//go:build unix

package gitops

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// No name can pass for a part of the format around it.
func FuzzStatusAndDiffRecords(f *testing.F) {
	f.Add("a b", ":100644 R", uint16(3))
	f.Add("# branch.oid x", "\t1\t2\t\n", uint16(0))
	f.Fuzz(func(t *testing.T, one, other string, lines uint16) {
		if one == "" || other == "" || strings.Contains(one+other, "\x00") {
			t.Skip()
		}
		printed := func(format string) []string { return gitcmd.SplitEnded(fmt.Sprintf(format, one, other, lines), "\x00") }
		require.Equal(t, status{
			head: "abc", branch: "main", staged: true, ignored: []string{other},
			entries: []statusEntry{{path: one, onDisk: 'M'}, {path: other, onDisk: 'U'}, {path: one, onDisk: '?'}},
		}, parseStatus(printed("# branch.oid abc\x00# branch.head main\x001 .M N... 100644 100644 100644 a b %[1]s\x00"+
			"u UU N... 100644 100644 100644 100644 a b c %[2]s\x00? %[1]s\x00! %[2]s\x00")))

		changes, err := parseDiff(printed(":100644 100644 a b R090\x00%[1]s\x00%[2]s\x00:000000 100644 a b A\x00%[1]s\x00" +
			"%[3]d\t1\t\x00%[1]s\x00%[2]s\x00-\t-\t%[1]s\x00"))
		require.NoError(t, err)
		require.Equal(t, []FileChange{{Path: other, OldPath: one, Status: "R", Added: int(lines), Removed: 1}, {Path: one, Status: "A", Binary: true}}, changes)
	})
}

// A file keeps its name through all that is asked of real git.
func FuzzNamesThroughGit(f *testing.F) {
	f.Add(":(top) a\tb\n", "- R \"é\\*")
	f.Fuzz(func(t *testing.T, old, renamed string) {
		for _, name := range []string{old, renamed} {
			if folded := strings.ToLower(name); !filepath.IsLocal(name) || name == "." || len(name) > 100 || strings.ContainsAny(name, "/\x00") ||
				strings.Contains(folded, "git") || strings.EqualFold(old, renamed) {
				t.Skip()
			}
		}
		r := testrepo.New(t, old, "text\n")
		require.NoError(t, os.Rename(filepath.Join(r.Dir, old), filepath.Join(r.Dir, renamed)))
		ctx := t.Context()
		repo, err := Open(ctx, r.Dir)
		require.NoError(t, err)
		snap, err := repo.Current.Snapshot(ctx)
		require.NoError(t, err)
		require.ElementsMatch(t, []string{old, renamed}, snap.Changed)
		full, err := repo.Current.fullSnapshot(ctx, nil)
		require.NoError(t, err)
		require.Equal(t, snap.Tree, full.Tree)

		changes, err := repo.Diff(ctx, snap.Head, snap.Tree)
		require.NoError(t, err)
		require.Equal(t, []FileChange{{Path: renamed, OldPath: old, Status: "R"}}, changes)
		ids, err := repo.ChangeIDs(ctx, snap.Head, snap.Tree)
		require.NoError(t, err)
		require.Equal(t, []string{renamed}, slices.Collect(maps.Keys(ids)))
		entries, err := repo.ListTree(ctx, snap.Tree)
		require.NoError(t, err)
		require.Equal(t, renamed, entries[0].Path)
		content, err := repo.ReadFile(ctx, snap.Tree, renamed)
		require.NoError(t, err)
		require.Equal(t, "text\n", content)

		commit, err := repo.CommitTree(ctx, snap.Tree, "Rename", snap.Head)
		require.NoError(t, err)
		steps, err := repo.FirstParentSteps(ctx, snap.Head, commit)
		require.NoError(t, err)
		require.Len(t, steps, 1)
		require.ElementsMatch(t, []string{old, renamed}, steps[0].Paths)
	})
}
