//go:build unix

package gitops_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func shell(t *testing.T, r testrepo.Repo, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.Dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// wantSnapshot checks how the snapshot differs from HEAD, and that taking it changed nothing.
func wantSnapshot(t *testing.T, r testrepo.Repo, diff string, unsaved ...string) {
	t.Helper()
	state := func() []string { return []string{r.Read(".git/index"), r.Read(".git/HEAD"), r.Git("for-each-ref")} }
	before := state()
	snap, err := open(t, r).Current.Snapshot(t.Context())
	require.NoError(t, err)
	require.Equal(t, before, state())
	require.Equal(t, diff, r.Git("diff-tree", "-r", "--name-status", "HEAD", snap.Tree))
	var paths []string
	for _, left := range snap.Unsaved {
		paths = append(paths, left.Path)
	}
	require.Equal(t, unsaved, paths)
	require.Equal(t, diff != "" || len(unsaved) > 0, snap.Dirty())
}

func TestSnapshot(t *testing.T) {
	const nested = "git init -q sub; echo s >sub/s; git -C sub add s; git -C sub commit -qm S; "
	const conflict = "git switch -qc side; echo 1 >dir/b; git commit -qam 1; git switch -q main; echo 2 >dir/b; git commit -qam 2; git merge side || true; "
	for name, c := range map[string]struct {
		script, diff string
		unsaved      []string
	}{
		"clean":                       {"true", "", nil},
		"ignored":                     {"echo x >.git/info/exclude; touch x", "", nil},
		"index is locked":             {"touch .git/index.lock new", "A\tnew", nil},
		"hooks and safecrlf":          {`git config core.autocrlf input; git config core.safecrlf true; printf 'x\r\n' >a; printf '#!/bin/sh\ngit tag ran' >.git/hooks/post-index-change; chmod +x .git/hooks/*`, "M\ta", nil},
		"same second and size":        {"git config core.trustctime false; touch -t 200101010000 a; git add a; echo z >a; touch -t 200101010000 a .git/index", "M\ta", nil},
		"assume unchanged":            {"git update-index --assume-unchanged a; echo z >a", "M\ta", nil},
		"assume unchanged, deleted":   {"git update-index --assume-unchanged a; rm a", "D\ta", nil},
		"skip worktree":               {"git update-index --skip-worktree a; echo z >a", "M\ta", nil},
		"sparse":                      {"git sparse-checkout set --sparse-index other", "", nil},
		"outside the sparse cone":     {"git sparse-checkout set --sparse-index other; mkdir dir; echo z >dir/b; touch dir/c", "M\tdir/b\nA\tdir/c", nil},
		"split index":                 {"git update-index --split-index; echo z >a", "M\ta", nil},
		"intent to add":               {"touch new; git add -N new", "A\tnew", nil},
		"conflicted merge":            {conflict, "M\tdir/b", nil},
		"conflict, then a link":       {conflict + "rm -r dir; ln -s . dir", "A\tdir\nD\tdir/b", nil},
		"conflict, then a folder":     {conflict + "rm dir/b; mkdir dir/b; touch dir/b/c", "D\tdir/b\nA\tdir/b/c", nil},
		"file to folder":              {"rm a; mkdir a; touch a/x", "D\ta\nA\ta/x", nil},
		"folder to link":              {"mv dir real; ln -s real dir", "A\tdir\nD\tdir/b\nA\treal/b", nil},
		"nested repository":           {nested, "A\tsub", []string{"sub"}},
		"nested repository, unborn":   {"git init -q sub; touch sub/s new", "A\tnew", []string{"sub"}},
		"file to nested repository":   {nested + "rm a; mv sub a", "T\ta", []string{"a"}},
		"file to unborn repository":   {"rm a; git init -q a; touch a/s", "D\ta", []string{"a"}},
		"dirty submodule":             {nested + "git add sub; git commit -qm Sub; touch sub/new", "", []string{"sub"}},
		"tracked file is now a FIFO":  {"rm a; mkfifo a; touch new", "A\tnew", []string{"a"}},
		"untracked FIFO":              {"mkfifo pipe", "", nil},
		"huge file":                   {"dd if=/dev/null of=huge bs=1048576 seek=101", "", []string{"huge"}},
		"huge file in a file's place": {"rm a; mkdir a; dd if=/dev/null of=a/huge bs=1048576 seek=101", "D\ta", []string{"a/huge"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testrepo.New(t, "a", "a\n", "dir/b", "b\n")
			shell(t, r, c.script)
			wantSnapshot(t, r, c.diff, c.unsaved...)
		})
	}
}

func TestSnapshotNamesWhatItCannotRead(t *testing.T) {
	r := testrepo.New(t, "a", "a\n")
	r.Write("a", "edited\n", "shut/x", "x\n", "z", "z\n")
	shell(t, r, "chmod 0 a shut")
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(r.Dir, "shut"), 0o700) })
	if os.Geteuid() == 0 { // who can read anything
		wantSnapshot(t, r, "M\ta\nA\tshut/x\nA\tz")
	} else {
		wantSnapshot(t, r, "A\tz", "a", "shut")
	}
}

func TestSnapshotStopsWaitingForAFIFO(t *testing.T) {
	r := testrepo.New(t)
	shell(t, r, "mkfifo .gitignore")
	checkout := open(t, r).Current
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := checkout.Snapshot(ctx)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestIndexTreeHoldsAnOverwrittenVersion(t *testing.T) {
	r := testrepo.New(t, "a", "a\n")
	shell(t, r, "echo staged >a; git add a; echo a >a")
	checkout := open(t, r).Current
	snap, err := checkout.Snapshot(t.Context())
	require.NoError(t, err)
	require.True(t, snap.Staged && snap.Dirty())
	require.Equal(t, "a", r.Git("show", snap.Tree+":a"))
	tree, err := checkout.IndexTree(t.Context())
	require.NoError(t, err)
	require.Equal(t, "staged", r.Git("show", tree+":a"))
}

func TestSnapshotLeavesOutPrivateFiles(t *testing.T) {
	r := testrepo.New(t)
	require.NoError(t, open(t, r).Current.KeepPrivate([]string{".env", "staged.env"}))
	shell(t, r, "touch .env staged.env new; git add staged.env")
	wantSnapshot(t, r, "A\tnew")
}
