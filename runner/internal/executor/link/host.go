package link

import "sync"

// maxEnded is how many ended programs are remembered, so that what they left behind can still be stopped.
const maxEnded = 64

// host is what the resident keeps for one [Conn].
type host struct {
	resident *resident
	name     string
	channel  channel

	mu        sync.Mutex
	children  map[uint32]*child
	ended     []uint32
	dismissed bool
}

func newHost(r *resident, name string) *host {
	h := &host{resident: r, name: name, children: map[uint32]*child{}}
	h.channel.handle = h.handle
	return h
}

// handle takes the host's frames.
func (h *host) handle(f frame) error {
	switch f.Kind {
	case kindStart:
		return h.start(f)
	case kindStop, kindEndAll:
		return h.stop(f)
	}
	c := h.child(f.ID)
	switch {
	case c == nil:
		return nil // it ended while the frame was on its way
	case f.Kind == kindData:
		return c.input.put(f.payload)
	case f.Kind == kindEndInput:
		c.input.close()
		return nil
	case f.Kind == kindCredit && c.outputs[f.Stream] != nil:
		return c.outputs[f.Stream].takeCredit(f)
	}
	return f.unexpected()
}

func (h *host) start(f frame) error {
	var request startRequest
	if f.decode(&request) != nil || len(request.Argv) == 0 {
		return f.unexpected()
	}
	c := newChild(h, f.ID, request)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.dismissed {
		return ErrTakenOver
	}
	h.children[f.ID] = c
	h.resident.inTurn(func() { c.start(request) })
	return nil
}

func (h *host) stop(f frame) error {
	var request stopRequest
	if err := f.decode(&request); err != nil {
		return err
	}
	done := message(kindAnswer, f.ID, answer{})
	if f.Kind == kindEndAll {
		h.resident.inTurn(func() {
			h.resident.endAll(request.Grace)
			h.channel.send(done)
		})
		return nil
	}
	go func() {
		if c := h.child(request.Program); c != nil {
			c.stop(request.Grace)
		}
		h.channel.send(done)
	}()
	return nil
}

func (h *host) child(id uint32) *child {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.children[id]
}

// noteEnd forgets the oldest of the programs that have ended.
func (h *host) noteEnd(c *child) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ended = append(h.ended, c.id)
	if len(h.ended) > maxEnded {
		delete(h.children, h.ended[0])
		h.ended = h.ended[1:]
	}
}

// dismiss lets the programs go on without this host: their input ends, and their output is dropped.
func (h *host) dismiss() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dismissed = true
	for _, c := range h.children {
		c.closeStreams()
	}
}
