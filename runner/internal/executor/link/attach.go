package link

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// The resident's files, in the root.
const (
	socketFile = "resident.sock"
	lockFile   = "resident.lock"
	logFile    = "resident.log"
)

// Attach joins in and out to the resident, which it starts if there is none. It runs in the container.
func Attach(root string, in io.Reader, out io.Writer) error {
	socket, err := net.Dial("unix", filepath.Join(root, socketFile))
	if err != nil {
		socket, err = startResident(root)
	}
	if err != nil {
		return fmt.Errorf("start git-deckent in the container: %w", err)
	}
	defer socket.Close()

	// An engine may leave the streams of a broken connection open, and both copies blocked for good.
	silence := time.NewTimer(2 * silenceLimit)
	defer silence.Stop()
	ended := make(chan struct{}, 2)
	go func() {
		_, _ = io.Copy(socket, io.TeeReader(in, postponer{silence}))
		ended <- struct{}{}
	}()
	go func() {
		_, _ = io.Copy(out, socket)
		ended <- struct{}{}
	}()
	select {
	case <-ended:
		return nil
	case <-silence.C:
		return errSilent
	}
}

// postponer sets a timer back at each write.
type postponer struct{ timer *time.Timer }

func (p postponer) Write(data []byte) (int, error) {
	p.timer.Reset(2 * silenceLimit)
	return len(data), nil
}

func startResident(root string) (net.Conn, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	log := filepath.Join(root, logFile)
	ack, err := proc.Detach([]string{self, "internal", "resident", "serve"}, root, nil, log)
	if err != nil {
		return nil, err
	}
	defer ack.Close()
	_, _ = io.Copy(io.Discard, ack)

	socket, err := net.Dial("unix", filepath.Join(root, socketFile))
	if err != nil {
		said, _ := os.ReadFile(log)
		return nil, fmt.Errorf("%w: %s", err, plainLine(string(said)))
	}
	return socket, nil
}
