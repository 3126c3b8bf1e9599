package parcel

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommitsComeBackOnceAsTheTasksOwn(t *testing.T) {
	p := newTrip(t)
	p.send()
	first := p.there.Commit("first", "a", "first\n")
	old := p.pack()
	p.collect()
	p.there.Git("commit", "-q", "--amend", "-m", "amended")
	p.there.Write("b", "loose\n", ".git/index.lock", "")
	parcel := p.pack()
	for _, changed := range []bool{true, false} {
		received, err := p.receive(parcel, ReceiveOptions{})
		require.NoError(t, err)
		assert.Equal(t, Received{Changed: changed}, received)
	}
	_, err := p.receive(old, ReceiveOptions{})
	require.ErrorContains(t, err, "a newer parcel")

	p.assertSame()
	made, err := p.checkout.MadeCommits(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{p.there.Git("rev-parse", "HEAD"), first}, made)
}

func TestBranchesAndStashesAreKeptForTheNextTrip(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Git("switch", "-qc", "main")
	side := p.there.Commit("side", "c", "side\n")
	p.there.Git("switch", "-q", "task")
	p.there.Write("b", "stashed\n")
	p.there.Git("stash", "-q")
	assert.Empty(t, p.collect().Kept)
	assert.Len(t, p.collectLast().Kept, 2)
	assert.Equal(t, p.options.Base, p.main.Git("rev-parse", "main"))
	assert.Empty(t, p.main.Git("stash", "list"))
	assert.Contains(t, p.keptRef(), side[:12])

	p.send()
	p.there.Git("stash", "pop")
	assert.Empty(t, p.collectLast().Kept)
	assert.Equal(t, "stashed\n", p.here.Read("b"))
}

func TestUnfinishedRebaseTravelsBothWays(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Git("switch", "-qc", "other")
	p.there.Commit("other", "b", "other\n")
	p.there.Git("switch", "-q", "task")
	p.there.Commit("own", "b", "own\n")
	_, err := p.there.Try("rebase", "--exec", "touch ran", "other")
	require.Error(t, err)
	p.collectLast()
	p.assertSame()

	p.send()
	p.assertSame()
	p.there.Write("b", "both\n")
	p.there.Git("add", "b")
	p.there.Git("-c", "core.editor=true", "rebase", "--continue")
	p.collectLast()
	p.assertSame()
	assert.NoFileExists(t, filepath.Join(p.here.Dir, "ran"))
	assert.NoDirExists(t, filepath.Join(p.checkout.GitDir, "rebase-merge"))
}

func TestEditsMadeHereStay(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.here.Write("a", "user\n2\n3\n4\n5\n6\n7\n", "b", "user\n", "mine", "user\n", "forced.log", "user\n")
	p.there.Write("a", "1\n2\n3\n4\n5\n6\nworker\n", "b", "worker\n", "forced.log", "worker\n")
	p.there.Git("add", "--force", "--intent-to-add", "forced.log")
	warnings := p.collectLast().Warnings

	assert.Equal(t, "user\n2\n3\n4\n5\n6\nworker\n", p.here.Read("a"))
	assert.Equal(t, "worker\n", p.here.Read("b"))
	assert.Equal(t, " M a\n M b\n A forced.log\n?? mine", p.here.Git("status", "--porcelain"))
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], p.keptRef())
	assert.Equal(t, "user", p.main.Git("show", p.keptRef()+":b"))
	_, aside, _ := strings.Cut(warnings[1], "what was there in ")
	assert.Equal(t, "user\n", p.here.At(aside).Read("forced.log"))
}

func TestCommitMadeHereStays(t *testing.T) {
	p := newTrip(t)
	p.send()
	mine := p.here.Commit("user", "b", "user\n")
	p.there.Commit("first", "c", "first\n")
	p.collect()
	theirs := p.there.Commit("second", "c", "second\n")
	kept := p.collectLast().Kept

	assert.Equal(t, mine, p.here.Git("rev-parse", "HEAD"))
	assert.Equal(t, "?? c", p.here.Git("status", "--porcelain"))
	assert.Equal(t, "second\n", p.here.Read("c"))
	require.Len(t, kept, 1)
	assert.Equal(t, theirs, p.main.Git("rev-parse", kept[0].Ref))
}

func TestWhatWasStagedHereIsKept(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.here.Write("b", "staged\n")
	p.here.Git("add", "b")
	p.here.Write("b", "b\n")
	p.there.Commit("work", "c", "c\n")
	assert.Len(t, p.collectLast().Warnings, 1)
	assert.Equal(t, "staged", p.main.Git("show", p.keptRef()+":b"))
}

func TestCrashWhileWritingFiles(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Write("a.log", "forced\n")
	p.there.Git("add", "--force", "a.log")
	p.there.Commit("work", "b", "a long line\n", "c", "new\n")
	// A filter that fails stops git among the files, as a kill would.
	p.main.Write(".git/info/attributes", "c filter=stop\n")
	p.main.Git("config", "filter.stop.smudge", "false")
	p.main.Git("config", "filter.stop.required", "true")
	_, err := p.receive(p.pack(), ReceiveOptions{})
	require.Error(t, err)
	p.main.Write(".git/info/attributes", "")
	p.here.Write("b", "a lo")

	p.there.Commit("more", "b", "another line\n", "a.log", "again\n")
	assert.Equal(t, Received{Changed: true}, p.collect())
	p.assertSame()
}

func TestPruningBetweenParcels(t *testing.T) {
	p := newTrip(t)
	p.here.Write("c", "sent\n")
	p.send()
	p.there.Write("c", "first\n")
	p.collect()
	p.main.Git("gc", "-q", "--prune=now")
	p.there.Write("c", "second\n")
	assert.Equal(t, Received{Changed: true}, p.collect())
	p.assertSame()
}

func TestFilesOutliveTheRepository(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Commit("work", "b", "committed\n")
	require.NoError(t, os.RemoveAll(filepath.Join(p.there.Dir, ".git")))
	p.collect()
	assert.Equal(t, "committed\n", p.here.Read("b"))

	p.there.Git("init", "-q")
	p.there.Commit("anew", "c", "later\n")
	assert.Len(t, p.collectLast().Warnings, 1)
	assert.Equal(t, " M b\n?? c", p.here.Git("status", "--porcelain"))
}

func TestNestedRepositoryIsNotDroppedInSilence(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Git("init", "-q", "inner")
	p.there.At(filepath.Join(p.there.Dir, "inner")).Commit("inside", "file", "work\n")
	p.collect()
	unsaved := p.collectLast().Unsaved
	require.Len(t, unsaved, 1)
	assert.Equal(t, "inner", unsaved[0].Path)
	assert.Contains(t, unsaved[0].Reason, p.keptRef())
	assert.Equal(t, "work", p.main.Git("show", p.keptRef()+":file"))

	// The advice for one that git tracks brings its files.
	p.there.Git("add", "--no-warn-embedded-repo", "inner")
	p.there.Git("commit", "-qm", "add inner")
	p.there.Git("rm", "-q", "--cached", "-f", "inner")
	require.NoError(t, os.RemoveAll(filepath.Join(p.there.Dir, "inner", ".git")))
	assert.Empty(t, p.collectLast().Unsaved)
	assert.FileExists(t, filepath.Join(p.here.Dir, "inner", "file"))
}

func TestWorkInTheWorkersOwnWorktreeIsKept(t *testing.T) {
	p := newTrip(t)
	p.send()
	outside := t.TempDir()
	for _, name := range []string{"clean", "edited", "deleted"} {
		p.there.Git("worktree", "add", "-q", "--detach", filepath.Join(outside, name))
	}
	p.there.At(filepath.Join(outside, "edited")).Write("new", "work\n")
	require.NoError(t, os.RemoveAll(filepath.Join(outside, "deleted")))

	warnings := p.collectLast().Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "edited, which is no part of the task; "+p.keptRef())
	assert.Equal(t, "work", p.main.Git("show", p.keptRef()+":new"))
}

func TestWhatANewIgnoreRuleHidesIsKept(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Write(".gitignore", "*.log\nlib/\nlarge\n", "lib/code", "work\n", "old.log", "", "large", "", ".cache/.gitignore", "*\n", ".cache/x", "")
	p.there.Write(".git/info/exclude", "notes\n", "notes", "more work\n")
	require.NoError(t, os.Truncate(filepath.Join(p.there.Dir, "large"), maxHiddenBytes+1))
	assert.Empty(t, p.collect().Warnings)

	warnings := p.collectLast().Warnings
	assert.Equal(t, []string{
		"a new ignore rule hides large, which did not come back from the container",
		"a new ignore rule hides lib/code, notes, which the worktree therefore lacks; " + p.keptRef() + " keeps a copy",
	}, warnings)
	assert.Equal(t, "work", p.main.Git("show", p.keptRef()+":lib/code"))
}

func TestADeletedCheckoutIsRevived(t *testing.T) {
	p := newTrip(t)
	p.send()
	p.there.Commit("early", "b", "early\n")
	p.there.Write("untracked", "early\n")
	p.collect()
	require.NoError(t, os.RemoveAll(p.here.Dir))
	p.there.Write("late", "late\n")

	revived, err := Revive(t.Context(), p.checkout.Repo, p.checkout.Dir)
	require.NoError(t, err)
	assert.True(t, revived)
	assert.Empty(t, p.collectLast().Warnings)
	p.assertSame()
}
