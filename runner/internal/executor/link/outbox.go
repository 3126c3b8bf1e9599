package link

import (
	"bytes"
	"io"
	"sync"
)

// outbox is the sending end of one stream. What it has no credit for goes into
// the spool, and when that takes no more, Write waits.
type outbox struct {
	channel *channel
	program uint32
	stream  stream

	mu      sync.Mutex
	changed sync.Cond
	credit  int
	spool   spool
	// err is set once the outbox sends no more.
	err error
}

func newOutbox(ch *channel, program uint32, s stream, overflow spool) *outbox {
	out := &outbox{channel: ch, program: program, stream: s, credit: window, spool: overflow}
	out.changed.L = &out.mu
	return out
}

func (out *outbox) Write(p []byte) (int, error) {
	out.mu.Lock()
	defer out.mu.Unlock()
	done := 0
	for done < len(p) && out.err == nil {
		rest := p[done:]
		// There is credit only while the spool is empty, so this overtakes nothing.
		n := min(len(rest), out.credit, maxChunk)
		if n > 0 {
			out.send(bytes.Clone(rest[:n]))
		} else {
			n = out.spool.add(rest)
		}
		if n == 0 {
			out.changed.Wait()
		}
		done += n
	}
	return done, out.err
}

func (out *outbox) send(data []byte) {
	out.credit -= len(data)
	out.channel.send(frame{header: header{Kind: kindData, ID: out.program, Stream: out.stream}, payload: data})
}

// takeCredit handles a frame of credit, and spends it on what is in the spool.
func (out *outbox) takeCredit(f frame) error {
	var given credit
	if err := f.decode(&given); err != nil {
		return err
	}
	out.mu.Lock()
	defer out.mu.Unlock()
	if given.Bytes <= 0 || given.Bytes > window-out.credit {
		return f.unexpected()
	}
	out.credit += given.Bytes
	for out.err == nil && out.credit > 0 && out.spool.size > 0 {
		data, err := out.spool.take(min(out.credit, maxChunk))
		if err != nil {
			out.fail(err)
			break
		}
		out.send(data)
	}
	out.changed.Broadcast()
	return nil
}

// flush waits until the channel has all that was written.
func (out *outbox) flush() error {
	out.mu.Lock()
	defer out.mu.Unlock()
	for out.err == nil && out.spool.size > 0 {
		out.changed.Wait()
	}
	return out.err
}

// close drops what is not sent yet, and makes Write fail.
func (out *outbox) close() {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.fail(io.ErrClosedPipe)
}

func (out *outbox) fail(err error) {
	out.err = err
	out.spool.empty()
	out.changed.Broadcast()
}
