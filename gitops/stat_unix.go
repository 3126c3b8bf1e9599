//go:build unix

package gitops

import (
	"os"

	"golang.org/x/sys/unix"
)

// openFolder is os.Open without the attempt to poll, which costs as much as the rest.
func openFolder(path string) (*os.File, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// lstatIn spares the system from looking up the whole path of each file.
func lstatIn(folder *os.File, name string) (fileStat, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(int(folder.Fd()), name, &raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return fileStat{}, err
	}
	stat := fileStat{changed: raw.Ctim.Nano(), modified: raw.Mtim.Nano(), inode: uint32(raw.Ino), size: uint32(raw.Size)}
	switch kind := raw.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		stat.mode = modeFolder
	case kind == unix.S_IFLNK:
		stat.mode = modeLink
	case kind == unix.S_IFREG && raw.Mode&unix.S_IXUSR != 0:
		stat.mode = modeExecutable
	case kind == unix.S_IFREG:
		stat.mode = modeFile
	}
	return stat, nil
}
