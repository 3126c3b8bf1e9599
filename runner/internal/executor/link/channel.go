package link

import (
	"fmt"
	"sync"
)

// channel delivers frames once and in order, however often the connection breaks.
// It keeps each frame until the other side has received it, and sends what it keeps
// again on each new connection. Credit bounds how much that is.
type channel struct {
	// handle gets the other side's frames, one at a time. It must not wait for a later frame.
	handle   func(frame) error
	handling sync.Mutex

	mu sync.Mutex
	// kept holds the frames from number confirmed+1 on. Those up to written may have left already.
	kept               []frame
	confirmed, written uint64
	received           uint64
	// added wakes the writer of the newest connection.
	added chan struct{}
}

// send queues a frame, which then belongs to the channel. It never waits.
func (c *channel) send(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.extendLast(f) {
		f.Number = c.confirmed + uint64(len(c.kept)) + 1
		c.kept = append(c.kept, f)
	}
	select {
	case c.added <- struct{}{}:
	default:
	}
}

// extendLast joins small writes, which would otherwise pile up as frames while there is no connection.
func (c *channel) extendLast(f frame) bool {
	if f.Kind != kindData || len(c.kept) == 0 {
		return false
	}
	last := &c.kept[len(c.kept)-1]
	sameStream := last.Kind == kindData && last.ID == f.ID && last.Stream == f.Stream
	if !sameStream || last.Number <= c.written || len(last.payload)+len(f.payload) > maxChunk {
		return false
	}
	last.payload = append(last.payload, f.payload...)
	return true
}

// next returns the first frame after that number which the other side may lack.
func (c *channel) next(after uint64) (frame, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	index := max(after, c.confirmed) - c.confirmed
	if index >= uint64(len(c.kept)) {
		return frame{}, false
	}
	f := c.kept[index]
	c.written = max(c.written, f.Number)
	return f, true
}

// stamp adds to a frame how far we have received.
func (c *channel) stamp(f frame) frame {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.Received = c.received
	return f
}

// confirm forgets the frames that the other side has received.
func (c *channel) confirm(number uint64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if number > c.written {
		return fmt.Errorf("%w: frame %d was never sent", ErrProtocol, number)
	}
	if number > c.confirmed {
		count := number - c.confirmed
		clear(c.kept[:count])
		c.kept = c.kept[count:]
		c.confirmed = number
	}
	return nil
}

// receive handles a frame, unless an earlier connection has brought it already.
func (c *channel) receive(f frame) error {
	if err := c.confirm(f.Received); err != nil {
		return err
	}
	c.handling.Lock()
	defer c.handling.Unlock()
	if f.Number <= c.received {
		return nil
	}
	if f.Number != c.received+1 {
		return fmt.Errorf("%w: frame %d is missing", ErrProtocol, c.received+1)
	}
	c.mu.Lock()
	c.received = f.Number
	c.mu.Unlock()
	return c.handle(f)
}
