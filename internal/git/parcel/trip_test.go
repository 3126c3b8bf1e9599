package parcel

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

const keepUnder = "refs/deckent/task/kept/"

// trip is a task's worktree, here, and the repository that it is sent to, there.
type trip struct {
	t                 *testing.T
	main, here, there testrepo.Repo
	checkout          *gitops.Checkout
	options           SendOptions
}

func newTrip(t *testing.T, files ...string) *trip {
	t.Parallel()
	return tripFrom(t, testrepo.New(t, slices.Concat(baseFiles, files)...))
}

var baseFiles = []string{"a", "1\n2\n3\n4\n5\n6\n7\n", "b", "b\n", ".gitignore", "*.log\n"}

// newTripWithHistory has a file, old, that only the commit before the base holds.
func newTripWithHistory(t *testing.T) *trip {
	t.Parallel()
	main := testrepo.New(t, "old", "history\n")
	main.Git("rm", "-q", "old")
	main.Commit("base", baseFiles...)
	return tripFrom(t, main)
}

func tripFrom(t *testing.T, main testrepo.Repo) *trip {
	p := &trip{t: t, main: main, here: main.At(filepath.Join(t.TempDir(), "task"))}
	main.Git("worktree", "add", "-q", "-b", "task", p.here.Dir)
	p.checkout = openAt(t.Context(), p.here.Dir)
	p.options = SendOptions{Base: main.Git("rev-parse", "HEAD"), Branch: "task", KeepUnder: keepUnder}
	return p
}

func (p *trip) send() {
	var parcel bytes.Buffer
	require.NoError(p.main.T, Send(p.t.Context(), &parcel, p.checkout, p.options))
	p.unpack(&parcel)
}

func (p *trip) unpack(parcel *bytes.Buffer) {
	p.there = p.main.At(filepath.Join(p.t.TempDir(), "work"))
	require.NoError(p.main.T, Unpack(p.t.Context(), parcel, p.there.Dir))
}

func (p *trip) pack() []byte { return p.packFor(false) }

func (p *trip) packFor(last bool) []byte {
	have, err := Have(p.checkout, last)
	require.NoError(p.main.T, err)
	var parcel bytes.Buffer
	require.NoError(p.main.T, Pack(p.t.Context(), &parcel, p.there.Dir, have))
	return parcel.Bytes()
}

func (p *trip) receive(parcel []byte, o ReceiveOptions) (Received, error) {
	return Receive(p.t.Context(), bytes.NewReader(parcel), p.checkout, o)
}

func (p *trip) collect() Received { return p.collectWith(ReceiveOptions{}) }

func (p *trip) collectLast() Received { return p.collectWith(ReceiveOptions{Last: true}) }

func (p *trip) collectWith(o ReceiveOptions) Received {
	p.t.Helper()
	received, err := p.receive(p.packFor(o.Last), o)
	require.NoError(p.main.T, err)
	return received
}

// assertSame asks plain git, and the disk, whether both sides are alike.
func (p *trip) assertSame() {
	p.t.Helper()
	status := []string{"status", "--porcelain=v2", "--branch", "--untracked-files=all"}
	assert.Equal(p.main.T, p.there.Git(status...), p.here.Git(status...))
	assert.Equal(p.main.T, filesOf(p.t, p.there.Dir), filesOf(p.t, p.here.Dir))
}

// filesOf describes each file below dir, but for git's own and ignored ones.
func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || filepath.Ext(path) == ".log"):
			return filepath.SkipDir
		case entry.Name() == ".git" || entry.IsDir() || filepath.Ext(path) == ".log":
			return nil
		}
		if link, err := os.Readlink(path); err == nil {
			files[path[len(dir):]] = "link to " + link
			return nil
		}
		info, _ := entry.Info()
		data, err := os.ReadFile(path)
		files[path[len(dir):]] = (info.Mode() & 0o100).String() + string(data)
		return err
	}))
	return files
}

func (p *trip) keptRef() string {
	return p.main.Git("for-each-ref", "--format=%(refname)", keepUnder)
}
