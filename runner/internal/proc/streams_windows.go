package proc

import (
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const pipePoll = 5 * time.Millisecond

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// interrupt has nothing to do, since copyUntilExit never blocks in a read.
func (*output) interrupt() {}

// copyUntilExit polls, because anonymous pipes have no deadlines here.
func (o *output) copyUntilExit() {
	for {
		select {
		case <-o.exited:
			return
		default:
		}
		if n, _ := io.CopyN(o, o.pipe, unread(o.pipe)); n == 0 {
			time.Sleep(pipePoll)
		}
	}
}

// unread returns the number of bytes waiting in a pipe.
func unread(pipe *os.File) int64 {
	var n uint32
	_, _, _ = peekNamedPipe.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&n)), 0)
	return int64(n)
}
