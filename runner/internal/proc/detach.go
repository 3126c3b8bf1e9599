package proc

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// Detach starts a process that outlives the caller and its terminal, with its
// stderr appended to logPath. Reading ack gives what the process passes to
// Acknowledge, or nothing if it dies first. The caller closes ack.
func Detach(argv []string, dir string, env []string, logPath string) (ack io.ReadCloser, err error) {
	cmd, err := newCommand(argv, dir, env)
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", argv[0], err)
	}
	defer log.Close()
	r, w, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", argv[0], err)
	}
	defer w.Close()

	cmd.Stdout = w
	cmd.Stderr = log
	cmd.SysProcAttr = detachAttr()
	if err := startChild(cmd); err != nil {
		_ = r.Close()
		return nil, fmt.Errorf("start %s: %w", argv[0], err)
	}
	go waitChild(cmd)
	return r, nil
}

// Acknowledge answers the caller of Detach, if it still listens, and leaves
// stdout pointing at the null device.
func Acknowledge(text string) {
	pipe, err := takeStdout()
	if err != nil {
		pipe = os.Stdout
	}
	_, _ = pipe.WriteString(text)
	_ = pipe.Close()
}

// Interactive runs a program on the caller's terminal. Ctrl-C does not kill the
// caller meanwhile, though any handler that the caller installed still sees it.
func Interactive(argv []string, dir string, env []string) (Exit, error) {
	cmd, err := newCommand(argv, dir, env)
	if err != nil {
		return Exit{Code: -1}, err
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr

	// Caught rather than ignored, because a child inherits what is ignored.
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, os.Interrupt, syscall.SIGQUIT)
	defer signal.Stop(keys)

	if err := startChild(cmd); err != nil {
		return Exit{Code: -1}, fmt.Errorf("start %s: %w", argv[0], err)
	}
	return waitChild(cmd), nil
}
