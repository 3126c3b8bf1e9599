package spelling_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
	"github.com/git-deckent/git-deckent/testdata/testdisk"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// A switch that was killed is run again, wherever it had got to.
func TestMakeRoomOnFoldingDisk(t *testing.T) {
	r := testrepo.New(t, "Öz", "text\n")
	from := r.Git("rev-parse", "HEAD")
	r.Git("mv", "Öz", "öz")
	to := r.Git("write-tree")
	r.Git("reset", "-q", "--hard")
	t.Cleanup(testdisk.Fold(t, r.Dir))
	git := func(args ...string) *gitcmd.Command { return gitcmd.In(r.Dir, args...) }
	disk := spelling.DiskAt(r.Dir)
	file := filepath.Join(r.Dir, "Öz")

	r.Write("Öz", "an edit\n")
	_, err := disk.MakeRoom(t.Context(), git, from, to)
	require.Error(t, err)
	require.FileExists(t, file)
	r.Git("checkout", "-q", "--", ".")

	_, err = disk.MakeRoom(t.Context(), git, from, to)
	require.NoError(t, err)
	require.NoFileExists(t, file)
	for range 2 {
		start, err := disk.MakeRoom(t.Context(), git, from, to)
		require.NoError(t, err)
		r.Git("read-tree", "-m", "-u", start, to)
		require.Equal(t, to, r.Git("write-tree"))
		entries, err := os.ReadDir(r.Dir)
		require.NoError(t, err)
		require.Len(t, entries, 2)
		require.Equal(t, "öz", entries[1].Name())
	}
}
