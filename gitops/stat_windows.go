package gitops

import (
	"io/fs"
	"os"
	"path/filepath"
)

func openFolder(path string) (*os.File, error) { return os.Open(path) }

// lstatIn has no change time to give, so no file is ever found to be as an
// index has it, and git looks at them all.
func lstatIn(folder *os.File, name string) (fileStat, error) {
	info, err := os.Lstat(filepath.Join(folder.Name(), name))
	if err != nil {
		return fileStat{}, err
	}
	stat := fileStat{modified: info.ModTime().UnixNano()}
	switch info.Mode().Type() {
	case fs.ModeDir:
		stat.mode = modeFolder
	case fs.ModeSymlink:
		stat.mode = modeLink
	case 0:
		stat.mode = modeFile
	}
	return stat, nil
}
