// Package journal turns what programs print into the events of a run, free of
// credentials and bounded in size.
package journal

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// Emit takes one event.
type Emit func(state.EventType, state.EventParams)

const (
	// longestLine is how much of an unfinished line is held back.
	longestLine = 48 << 10
	// lookAhead is the part of that which stays when the line is cut, so that a
	// credential at the cut is seen whole.
	lookAhead = 8 << 10
	// tailSize is how much of a program's output a failure keeps.
	tailSize = 8 << 10
)

// Stream is one output of a program. It emits whole lines, redacted, and
// remembers the last of them. How the output is divided into writes changes
// neither.
type Stream struct {
	mu      sync.Mutex
	name    string
	emit    Emit
	lines   redact.Lines
	pending []byte
	hiding  bool // the rest of this line belongs to a credential
	tail    []byte
}

// NewStream returns a stream whose events carry the name. With a nil emit it
// only remembers.
func NewStream(name string, emit Emit) *Stream { return &Stream{name: name, emit: emit} }

func (s *Stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for rest := data; len(rest) > 0; {
		if s.hiding {
			end := bytes.IndexByte(rest, '\n')
			if end < 0 {
				break
			}
			rest = rest[end:]
			s.hiding = false
		}
		part := rest[:min(len(rest), longestLine-len(s.pending))]
		rest = rest[len(part):]
		s.pending = append(s.pending, part...)
		if end := bytes.LastIndexByte(part, '\n'); end >= 0 {
			s.release(len(s.pending) - len(part) + end + 1)
		} else if len(s.pending) == longestLine {
			s.cutLine()
		}
	}
	return len(data), nil
}

func (s *Stream) cutLine() {
	cut := redact.Cut(string(s.pending), longestLine-lookAhead)
	if cut == 0 {
		cut = longestLine - lookAhead
		s.hiding = true
		s.pending = s.pending[:cut]
	}
	s.release(cut)
}

func (s *Stream) release(n int) {
	text := s.lines.Text(string(s.pending[:n]))
	s.pending = append(s.pending[:0], s.pending[n:]...)
	if text == "" {
		return
	}
	// One byte more than is kept tells Flush whether the first line is whole.
	s.tail = append(s.tail, text[max(0, len(text)-tailSize-1):]...)
	if extra := len(s.tail) - tailSize - 1; extra > tailSize {
		s.tail = append(s.tail[:0], s.tail[extra:]...)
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
	return strings.TrimRight(lastLines(string(s.tail), tailSize), "\n")
}

// lastLines returns at most size bytes from the end of a text, as whole lines if it can.
func lastLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if _, whole, _ := strings.Cut(text[len(text)-size-1:], "\n"); strings.Trim(whole, "\n") != "" {
		return whole
	}
	return text[charStart(text, len(text)-size):]
}

// charStart returns the first place from i on that is not inside a character.
func charStart(s string, i int) int {
	for end := min(len(s), i+utf8.UTFMax-1); i < end && !utf8.RuneStart(s[i]); {
		i++
	}
	return i
}
