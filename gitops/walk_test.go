//go:build unix

package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func anyFile(_ int, now fileStat) bool { return now.mode == modeFile }

func TestWalkEntersNothingButFolders(t *testing.T) {
	r := testrepo.Repo{T: t, Dir: t.TempDir()}
	r.Write("file", "", "real/a", "")
	require.NoError(t, os.Symlink("real", filepath.Join(r.Dir, "link")))
	require.NoError(t, syscall.Mkfifo(filepath.Join(r.Dir, "pipe"), 0o600))

	walk := diskWalk{top: r.Dir, paths: []string{"file/a", "gone/a", "link/a", "pipe/a", "real/a"}, same: anyFile}
	walk.run()
	require.Equal(t, []string{"file", "file/a", "gone/a", "link", "link/a", "pipe", "pipe/a"}, walk.strays())
}

func TestWalkReadsAllOfALargeFolder(t *testing.T) {
	r := testrepo.Repo{T: t, Dir: t.TempDir()}
	var paths, extra []string
	for i := range 1000 {
		name := fmt.Sprintf("many/file-%04d", i)
		r.Write(name, "")
		if i%2 == 0 {
			paths = append(paths, name)
		} else {
			extra = append(extra, name)
		}
	}
	walk := diskWalk{top: r.Dir, paths: paths, same: anyFile}
	walk.run()
	require.Equal(t, extra, walk.strays())
}
