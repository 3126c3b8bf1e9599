package proc

import (
	"io"
	"os"
	"os/exec"
	"reflect"
)

// streams connects a child to readers and writers. os/exec would either wait for
// every holder of a pipe to close it, or cut off a slow writer after a delay.
type streams struct {
	childEnds []*os.File
	stdin     *os.File
	outputs   []*output
}

func (s *streams) connect(cmd *exec.Cmd, spec Spec) (err error) {
	cmd.Stdin, err = s.input(spec.Stdin)
	if err != nil {
		return err
	}
	cmd.Stdout, err = s.output(spec.Stdout)
	if err != nil {
		return err
	}
	if reflect.ValueOf(spec.Stdout).Comparable() && spec.Stdout == spec.Stderr {
		cmd.Stderr = cmd.Stdout
		return nil
	}
	cmd.Stderr, err = s.output(spec.Stderr)
	return err
}

func (s *streams) input(src io.Reader) (io.Reader, error) {
	if _, isFile := src.(*os.File); isFile || src == nil {
		return src, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.childEnds = append(s.childEnds, r)
	s.stdin = w
	return r, nil
}

func (s *streams) output(dst io.Writer) (io.Writer, error) {
	if _, isFile := dst.(*os.File); isFile || dst == nil {
		return dst, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{pipe: r, dst: dst, exited: make(chan struct{}), delivered: make(chan struct{})}
	s.childEnds = append(s.childEnds, w)
	s.outputs = append(s.outputs, o)
	go o.run()
	return w, nil
}

func (s *streams) closeChildEnds() {
	for _, f := range s.childEnds {
		_ = f.Close()
	}
}

// feed copies src to the child, which is free to leave it unread.
func (s *streams) feed(src io.Reader) {
	if s.stdin == nil {
		return
	}
	go func() {
		_, _ = io.Copy(s.stdin, src)
		_ = s.stdin.Close()
	}()
}

// finish returns once all that the exited child wrote is delivered.
func (s *streams) finish() {
	if s.stdin != nil {
		_ = s.stdin.Close()
	}
	for _, o := range s.outputs {
		close(o.exited)
		o.interrupt()
	}
	for _, o := range s.outputs {
		<-o.delivered
	}
}

// output carries one pipe to its writer.
type output struct {
	pipe              *os.File
	dst               io.Writer
	exited, delivered chan struct{}
}

func (o *output) run() {
	defer o.pipe.Close()
	o.copyUntilExit()
	// What the child wrote is in the pipe by now. Anything later is from a
	// process that it left behind, which should neither block nor get SIGPIPE.
	_, _ = io.CopyN(o, o.pipe, unread(o.pipe))
	close(o.delivered)
	_, _ = io.Copy(io.Discard, o.pipe)
}

// Write drops the output once the writer has failed, so that the child never blocks on it.
func (o *output) Write(p []byte) (int, error) {
	if _, err := o.dst.Write(p); err != nil {
		o.dst = io.Discard
	}
	return len(p), nil
}
