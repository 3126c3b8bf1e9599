package gitops

import (
	"io/fs"
	"os"
	"path/filepath"
)

// folder is an open folder.
type folder struct{ file *os.File }

// openFolder fails for anything but a folder, a link to one included.
func openFolder(path string) (folder, error) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeDir {
		return folder{}, errNeedsGit
	}
	file, err := os.Open(path)
	return folder{file}, err
}

func (f folder) open(name string) (folder, error) {
	return openFolder(filepath.Join(f.file.Name(), name))
}

func (f folder) close() { _ = f.file.Close() }

func (f folder) mode() (uint32, error) {
	info, err := f.file.Stat()
	if err != nil {
		return 0, err
	}
	return uint32(info.Mode()), nil
}

func (f folder) names() ([]string, error) { return f.file.Readdirnames(-1) }

// lstat has no change time to give, so no file is ever found to be as an
// index has it, and git looks at them all.
func (f folder) lstat(name string) (fileStat, error) {
	info, err := os.Lstat(filepath.Join(f.file.Name(), name))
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
