package parcel

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// altered returns the parcel that Pack makes now, with another description. If objects are given, they are its pack of files.
func (p *trip) altered(alter func(*returning), objects ...string) []byte {
	r := &reader{from: bytes.NewReader(p.pack()), limit: math.MaxInt64}
	var back returning
	require.NoError(p.t, r.readDescription(&back))
	alter(&back)
	var parcel bytes.Buffer
	require.NoError(p.t, writeDescription(&parcel, back))
	if len(objects) > 0 {
		require.NoError(p.t, r.readPart(io.Discard))
		require.NoError(p.t, writePart(&parcel, func(w io.Writer) error {
			return gitcmd.In(p.there.Dir, "pack-objects", "--stdout").Input(gitcmd.JoinEnded(objects, "\n")).Stream(p.t.Context(), w)
		}))
	}
	_, err := io.Copy(&parcel, r.from)
	require.NoError(p.t, err)
	return parcel.Bytes()
}

func (p *trip) makeTree(entries string) string {
	tree, err := gitcmd.In(p.there.Dir, "mktree", "--missing").Input(entries).Line(p.t.Context())
	require.NoError(p.t, err)
	return tree
}

func TestBadParcelsChangeNothing(t *testing.T) {
	p := newTripWithHistory(t)
	other := p.main.Commit("another task's", "other", "not for this task\n")
	p.send()
	blob := p.there.Git("rev-parse", "HEAD:b")
	withTree := func(trees ...string) []byte {
		return p.altered(func(back *returning) { back.Files = trees[0] }, trees...)
	}
	naming := func(rev string) []byte {
		return withTree(p.makeTree("100644 blob " + p.main.Git("rev-parse", rev) + "\tcopy\n"))
	}
	p.there.Write("c", "work\n")
	whole := p.pack()

	for _, bad := range []struct {
		parcel []byte
		want   string
	}{
		{whole[:len(whole)-1], "cut short"},
		{[]byte("sh: not found\n"), "larger than"},
		{p.altered(func(back *returning) { back.ID = "another" }), "not from where"},
		{p.altered(func(back *returning) { back.Files = "--all" }), "no object's id"},
		{p.altered(func(back *returning) { back.Files = other }), "is no tree"},
		{p.altered(func(back *returning) { back.Refs["config"] = nil }), "does not belong"},
		{p.altered(func(back *returning) { back.Refs["sequencer/../../x"] = nil }), "does not belong"},
		{p.altered(func(back *returning) { back.Large = []extra{{Path: "hooks/x"}} }), "no file of Git LFS"},
		{withTree(p.makeTree("100644 blob " + blob + "\t.GIT\n")), "hasDotgit"},
		{naming(other + ":other"), "neither holds nor was given"},
		{naming(p.options.Base + "~:old"), "neither holds nor was given"},
		{withTree(p.repeatedTree()...), "larger than"},
	} {
		_, err := p.receive(bad.parcel, ReceiveOptions{Limit: 1 << 20})
		require.ErrorContains(t, err, bad.want)
	}
	assert.Empty(t, p.here.Git("status", "--porcelain"))
	assert.NoDirExists(t, filepath.Join(folderOf(p.checkout.GitDir), "arriving"))
	p.collect()
	p.assertSame()
}

// repeatedTree returns a small tree, and its one file, that would fill 2 MiB.
func (p *trip) repeatedTree() []string {
	blob, err := gitcmd.In(p.there.Dir, "hash-object", "-w", "--stdin").Input(strings.Repeat("x", 64<<10)).Line(p.t.Context())
	require.NoError(p.t, err)
	var entries strings.Builder
	for i := range 32 {
		fmt.Fprintf(&entries, "100644 blob %s\t%d\n", blob, i)
	}
	return []string{p.makeTree(entries.String()), blob}
}

func TestFilesAreTakenWhenCommitsAreRefused(t *testing.T) {
	p := newTrip(t)
	other := p.main.Commit("another task's", "other", "not for this task\n")
	p.send()
	p.there.Write("c", "work\n")
	for _, alter := range []func(*returning){
		func(back *returning) { back.Refs["packed-refs"] = []byte(other + " refs/heads/task\n") },
		func(back *returning) { back.Refs["MERGE_HEAD"] = []byte(other + "\n") },
		func(back *returning) { back.Index.Tree = p.main.Git("rev-parse", other+"^{tree}") },
	} {
		received, err := p.receive(p.altered(alter), ReceiveOptions{})
		require.NoError(t, err)
		require.Len(t, received.Unsaved, 1)
		assert.Contains(t, received.Unsaved[0].Reason, "neither holds nor was given")
	}
	received, err := p.receive(p.altered(func(back *returning) { back.Refs["MERGE_HEAD"] = []byte("main\n") }), ReceiveOptions{})
	require.NoError(t, err)
	require.Len(t, received.Unsaved, 1)
	assert.Contains(t, received.Unsaved[0].Reason, "main is no object's id")
	assert.Empty(t, p.checkout.Merging())
	assert.Equal(t, "?? c", p.here.Git("status", "--porcelain"))
	assert.Equal(t, p.options.Base, p.here.Git("rev-parse", "HEAD"))
}
