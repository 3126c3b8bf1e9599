package parcel

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestWorkTravelsWithoutHistory(t *testing.T) {
	p := newTripWithHistory(t)
	p.here.Commit("own", "c", "committed\n")
	p.here.Write("b", "staged\n")
	p.here.Git("add", "b")
	p.here.Write("b", "unstaged\n", "new\nline", "untracked\n", "secret.log", "ignored\n")
	p.send()

	p.assertSame()
	assert.Equal(t, "own\nbase", p.there.Git("log", "--all", "--format=%s"))
	assert.NoFileExists(t, filepath.Join(p.there.Dir, "secret.log"))
	p.there.Git("fsck", "--strict")

	parcel := p.pack()
	assert.Less(t, len(parcel), 600)
	assert.Equal(t, Received{}, p.collectLast())
	assert.Empty(t, p.keptRef())
}

func TestCommitTravelsWithHistoryAndFiles(t *testing.T) {
	p := newTripWithHistory(t)
	p.main.Write("deep/env.log", "included\n")
	var parcel bytes.Buffer
	options := SendOptions{History: true, Files: []string{"deep/env.log", "gone"}}
	require.NoError(t, SendCommit(t.Context(), &parcel, p.checkout.Repo, p.options.Base, options))
	p.unpack(&parcel)

	assert.Equal(t, "2", p.there.Git("rev-list", "--count", "HEAD"))
	assert.Equal(t, "included\n", p.there.Read("deep/env.log"))
	assert.Empty(t, p.there.Git("status", "--porcelain"))
}

func TestIgnoreRulesTravelAndIncludedFilesStayPrivate(t *testing.T) {
	p := newTrip(t)
	p.main.Write(".git/info/exclude", "notes\n")
	p.here.Write("env.log", "included\n")
	require.NoError(t, p.checkout.KeepPrivate([]string{"env.log"}))
	p.options.Files = []string{"env.log"}
	p.send()

	assert.Equal(t, "included\n", p.there.Read("env.log"))
	p.there.Write(".gitignore", "", "notes", "x", "env.log", "changed\n")
	p.collect()
	assert.Equal(t, "included\n", p.here.Read("env.log"))
	assert.NoFileExists(t, filepath.Join(p.here.Dir, "notes"))
}

func TestSetupIsNoWork(t *testing.T) {
	p := newTrip(t)
	p.here.Write("a", "earlier work\n")
	p.send()
	require.NoError(t, MarkSetup(t.Context(), p.there.Dir, true))
	p.there.Write("a", "set up\n", "b", "set up\n", "made", "set up\n", "taken", "set up\n")
	assert.False(t, p.collect().Changed)
	require.NoError(t, MarkSetup(t.Context(), p.there.Dir, false))

	p.there.Write("taken", "the worker's\n")
	p.collect()
	assert.Equal(t, " M a\n?? taken", p.here.Git("status", "--porcelain"))
	assert.Equal(t, "earlier work\n", p.there.Read("a"))
}

func TestCommittedSetupIsKnownHere(t *testing.T) {
	p := newTrip(t)
	p.send()
	require.NoError(t, MarkSetup(t.Context(), p.there.Dir, true))
	p.there.Write("made", "set up\n")
	require.NoError(t, MarkSetup(t.Context(), p.there.Dir, false))
	isCommitted := func() bool {
		p.collect()
		found, err := prepared.IsCommitted(t.Context(), p.checkout, nil, p.options.Base, p.here.Git("rev-parse", "HEAD"))
		require.NoError(t, err)
		return found
	}

	p.there.Write("b", "work\n")
	p.there.Git("commit", "-qam", "only work")
	assert.False(t, isCommitted())
	p.there.Git("add", "-A")
	p.there.Git("commit", "-qm", "everything")
	assert.True(t, isCommitted())
}

func TestSHA256AndLineEnds(t *testing.T) {
	t.Parallel()
	main := testrepo.Repo{T: t, Dir: t.TempDir()}
	main.Git("init", "-q", "--object-format=sha256")
	main.Commit("base", ".gitattributes", "*.bat eol=crlf\n", "run.bat", "one\r\n")
	p := tripFrom(t, main)
	p.send()
	p.there.Commit("more", "run.bat", "one\r\ntwo\r\n")
	p.there.Write("new.bat", "three\r\n")
	assert.Empty(t, p.collect().Warnings)
	p.assertSame()
}

func TestSparseWorktreeStaysSparse(t *testing.T) {
	p := newTrip(t, "in/x", "x\n", "out/y", "y\n", "out/z", "z\n")
	p.here.Git("sparse-checkout", "set", "in")
	p.send()
	assert.Equal(t, "z\n", p.there.Read("out/z"))
	p.there.Commit("both", "in/x", "changed\n", "out/new", "new\n")
	p.there.Write("out/y", "changed\n")
	assert.Empty(t, p.collect().Warnings)

	assert.Equal(t, " M out/y", p.here.Git("status", "--porcelain"))
	assert.NoFileExists(t, filepath.Join(p.here.Dir, "out/z"))
}

func TestLargeFilesTravelBothWays(t *testing.T) {
	stored := func(content string) (pointer, path string) {
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		return "version https://git-lfs.github.com/spec/v1\noid sha256:" + sum + "\nsize 3\n", ".git/lfs/objects/" + sum[:2] + "/" + sum[2:4] + "/" + sum
	}
	pointer, used := stored("one")
	_, unused := stored("two")
	_, made := stored("new")
	_, forged := stored("any")
	p := newTrip(t, "big", pointer)
	p.main.Write(used, "one", unused, "two")
	p.send()
	assert.Equal(t, "one", p.there.Read(used))
	assert.NoFileExists(t, filepath.Join(p.there.Dir, unused))

	p.there.Write(made, "new", forged, "bad")
	p.collect()
	assert.Equal(t, "new", p.main.Read(made))
	assert.NoFileExists(t, filepath.Join(p.main.Dir, forged))
	assert.NotContains(t, string(p.pack()), "lfs")
}

func submoduleTrip(t *testing.T) *trip {
	t.Parallel()
	library := testrepo.New(t, "lib", "1\n")
	main := testrepo.New(t, "a", "a\n")
	main.Git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.Dir, "sub")
	main.Commit("base")
	p := tripFrom(t, main)
	_, err := p.checkout.PopulateSubmodules(t.Context(), main.Dir)
	require.NoError(t, err)
	p.send()
	return p
}

func TestWorkInSubmodulesComesBack(t *testing.T) {
	p := submoduleTrip(t)
	inner := p.there.At(filepath.Join(p.there.Dir, "sub"))
	commit := inner.Commit("inside", "lib", "2\n")
	outer := p.there.Commit("outside")
	inner.Write("loose", "uncommitted\n")
	assert.Equal(t, Received{Changed: true}, p.collectLast())
	p.assertSame()
	assert.Equal(t, commit, p.here.Git("-C", "sub", "rev-parse", "HEAD"))

	var parcel bytes.Buffer
	require.NoError(t, SendCommit(t.Context(), &parcel, p.checkout.Repo, outer, SendOptions{}))
	p.unpack(&parcel)
	assert.Equal(t, "2\n", p.there.Read("sub/lib"))
}

func TestRemovedSubmoduleGoesHereToo(t *testing.T) {
	p := submoduleTrip(t)
	require.NoError(t, os.RemoveAll(filepath.Join(p.there.Dir, "sub")))
	p.there.Git("rm", "-q", "sub")
	p.collect()
	p.assertSame()
	p.there.Write("a", "more\n")
	p.collectLast()
	p.assertSame()
}
