//go:build unix

package link

import "golang.org/x/sys/unix"

func duplicate(descriptor uintptr) (uintptr, error) {
	fd, err := unix.FcntlInt(descriptor, unix.F_DUPFD_CLOEXEC, 3)
	return uintptr(fd), err
}
