package link

import (
	"cmp"
	"io"
	"os"
)

// feed copies src to the program, which is free to leave it unread. Like a local program,
// it has a descriptor of its own for a file: the caller may close a pipe's
// reading end at once, and writes to the pipe fail when the program has ended.
func (p *Process) feed(src io.Reader) error {
	if file, isFile := src.(*os.File); isFile {
		own, err := duplicateFile(file)
		if err != nil {
			return err
		}
		src = own
		go func() {
			<-p.ended
			_ = own.Close()
		}()
	}
	go func() {
		_, _ = io.Copy(p.input, src)
		p.conn.channel.send(frame{header: header{Kind: kindEndInput, ID: p.id}})
	}()
	return nil
}

// duplicateFile avoids Fd, after which Close would no longer interrupt a Read.
func duplicateFile(file *os.File) (*os.File, error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return nil, err
	}
	var own uintptr
	controlErr := raw.Control(func(descriptor uintptr) { own, err = duplicate(descriptor) })
	if err := cmp.Or(controlErr, err); err != nil {
		return nil, err
	}
	return os.NewFile(own, file.Name()), nil
}
