// Package journal turns what programs print into the events of a run.
package journal

import (
	"bytes"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/state"
)

// Emit takes one event.
type Emit func(state.EventType, state.EventParams)

const (
	// longestLine is how much of an unfinished line is held back.
	longestLine = 64 << 10
	// tailSize is how much of a program's output a failure keeps.
	tailSize = 8 << 10
)

// Stream is one output of a program. It emits whole lines, and remembers the
// last of them.
type Stream struct {
	mu      sync.Mutex
	name    string
	emit    Emit
	pending []byte
	tail    string
}

// NewStream returns a stream whose events carry the name. With a nil emit it
// only remembers.
func NewStream(name string, emit Emit) *Stream { return &Stream{name: name, emit: emit} }

func (s *Stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(s.pending, data...)
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
		s.release(len(s.pending) - len(data) + end + 1)
	} else if len(s.pending) > longestLine {
		s.release(len(s.pending))
	}
	return len(data), nil
}

func (s *Stream) release(n int) {
	if n == 0 {
		return
	}
	text := string(s.pending[:n])
	s.pending = append(s.pending[:0], s.pending[n:]...)
	if s.tail += text; len(s.tail) > tailSize {
		s.tail = s.tail[len(s.tail)-tailSize:]
		if _, whole, cut := strings.Cut(s.tail, "\n"); cut && whole != "" {
			s.tail = whole
		}
	}
	if s.emit != nil {
		s.emit(state.EventOutput, state.EventParams{Stream: s.name, Text: text})
	}
}

// Flush emits an unfinished last line, and returns the end of the output.
func (s *Stream) Flush() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(len(s.pending))
	return strings.TrimRight(s.tail, "\n")
}
