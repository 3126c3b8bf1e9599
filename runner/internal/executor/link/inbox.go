package link

import (
	"bytes"
	"fmt"
	"io"
	"sync"
)

// inbox is the receiving end of one stream. It holds no more than a window.
type inbox struct {
	channel *channel
	program uint32
	stream  stream

	mu      sync.Mutex
	changed sync.Cond
	unread  bytes.Buffer
	// owed counts the bytes that are dealt with, and for which no credit has been given yet.
	owed   int
	closed bool
}

func newInbox(ch *channel, program uint32, s stream) *inbox {
	in := &inbox{channel: ch, program: program, stream: s}
	in.changed.L = &in.mu
	return in
}

// put adds what has arrived. After close it is dropped, so that the sender is not held up.
func (in *inbox) put(data []byte) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.unread.Len()+in.owed+len(data) > window {
		return fmt.Errorf("%w: it sent more than it had credit for", ErrProtocol)
	}
	if in.closed {
		in.giveCredit(len(data))
		return nil
	}
	in.unread.Write(data)
	in.changed.Broadcast()
	return nil
}

// close ends the stream after what has arrived so far.
func (in *inbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
	in.changed.Broadcast()
}

func (in *inbox) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.unread.Len() == 0 {
		if in.closed {
			return 0, io.EOF
		}
		in.changed.Wait()
	}
	n, err := in.unread.Read(p)
	in.giveCredit(n)
	return n, err
}

// giveCredit saves it up, so that a trickle of output needs no frames in return.
func (in *inbox) giveCredit(count int) {
	in.owed += count
	if in.owed < window/4 {
		return
	}
	f := message(kindCredit, in.program, credit{Bytes: in.owed})
	f.Stream = in.stream
	in.channel.send(f)
	in.owed = 0
}
