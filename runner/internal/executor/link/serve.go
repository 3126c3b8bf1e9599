package link

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Serve is the resident. It outlives every connection, and ends with the container.
// If there is a resident already, it returns at once.
func Serve(root string) error {
	listener, err := listen(root)
	if err != nil {
		return fmt.Errorf("listen in %s: %w", root, err)
	}
	if listener == nil {
		return nil
	}
	// A worker's "pkill git" must not cost it its output. The signals are
	// caught rather than ignored, because a child inherits what is ignored.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	r := newResident(root, os.Environ())
	r.family.Adopt()
	proc.Acknowledge("")

	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return err
		}
		if err != nil {
			time.Sleep(time.Second) // out of descriptors or memory, which may pass
			continue
		}
		go r.serve(socket)
	}
}

// listen returns nil if another resident answers on the socket.
func listen(root string) (net.Listener, error) {
	lock := flock.New(filepath.Join(root, lockFile))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()

	path := filepath.Join(root, socketFile)
	if other, err := net.Dial("unix", path); err == nil {
		return nil, other.Close()
	}
	_ = os.Remove(path) // a resident that was killed leaves it behind
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o600)
}
