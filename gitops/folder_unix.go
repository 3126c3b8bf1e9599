//go:build unix

package gitops

import "golang.org/x/sys/unix"

// folder is an open folder. What is in it is reached by name, which spares the
// system from looking up whole paths. An [os.File] would cost as much again to open.
type folder struct{ fd int }

func openFolder(path string) (folder, error) { return folder{unix.AT_FDCWD}.open(path) }

// open fails for anything but a folder, a link to one included.
func (f folder) open(name string) (folder, error) {
	fd, err := unix.Openat(f.fd, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return folder{fd}, err
}

func (f folder) close() { _ = unix.Close(f.fd) }

func (f folder) mode() (uint32, error) {
	var raw unix.Stat_t
	err := unix.Fstat(f.fd, &raw)
	return uint32(raw.Mode), err //nolint:unconvert // narrower on macOS
}

func (f folder) names() ([]string, error) {
	var buffer [8192]byte
	names := make([]string, 0, 16)
	for {
		n, err := unix.ReadDirent(f.fd, buffer[:])
		if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func (f folder) lstat(name string) (fileStat, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(f.fd, name, &raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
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
