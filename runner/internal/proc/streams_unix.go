//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func (o *output) interrupt() { _ = o.pipe.SetReadDeadline(time.Now()) }

func (o *output) copyUntilExit() {
	if _, err := io.Copy(o, o.pipe); errors.Is(err, os.ErrDeadlineExceeded) {
		_ = o.pipe.SetReadDeadline(time.Time{})
	}
}

// unread returns the number of bytes waiting in a pipe.
func unread(pipe *os.File) int64 {
	var n int
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), ioctlUnread) })
	}
	return int64(n)
}
