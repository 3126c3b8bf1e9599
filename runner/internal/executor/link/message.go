package link

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// greeting starts the resident's first line on each connection. The protocol's version follows it.
const greeting = "git-deckent link "

// hello is the host's first frame on each connection.
type hello struct {
	// Host is the same on every connection of one link, and Resume is set on all but the first.
	Host    string
	Resume  bool
	Secrets exactStrings
}

// welcome answers a hello.
type welcome struct {
	TakenOver, Restarted bool
	Secrets              exactStrings
}

type startRequest struct {
	Argv, Env exactStrings
	Dir       []byte
	Secrets   bool
	// A stream that is not asked for is the null device. Merged sends stderr as part of stdout.
	Stdin, Stdout, Stderr, Merged bool
}

// stopRequest is also the request to end all programs, which names none.
type stopRequest struct {
	Program uint32
	Grace   time.Duration
}

type answer struct {
	NoProgram bool
	Error     string
}

// credit lets the other side send that many more bytes of a stream.
type credit struct {
	Bytes int
}

// exitReport follows the last of a program's output.
type exitReport struct {
	Exit        proc.Exit
	OutOfMemory bool
	// Error says why some of the output is missing.
	Error string
}

// message makes a frame of one of the types above, all of which JSON can encode.
func message(k kind, id uint32, content any) frame {
	payload, _ := json.Marshal(content)
	return frame{header: header{Kind: k, ID: id}, payload: payload}
}

func (f frame) decode(content any) error {
	if err := json.Unmarshal(f.payload, content); err != nil {
		return f.unexpected()
	}
	return nil
}

func (f frame) unexpected() error {
	return fmt.Errorf("%w: unexpected frame of kind %d", ErrProtocol, f.Kind)
}

// exactStrings travel as bytes, since JSON would replace what is not UTF-8.
type exactStrings []string

func (e exactStrings) MarshalJSON() ([]byte, error) {
	raw := make([][]byte, len(e))
	for i, text := range e {
		raw[i] = []byte(text)
	}
	return json.Marshal(raw)
}

func (e *exactStrings) UnmarshalJSON(data []byte) error {
	var raw [][]byte
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	for _, text := range raw {
		*e = append(*e, string(text))
	}
	return nil
}

// plainLine makes words from the container fit to be part of an error.
func plainLine(text string) string {
	const limit = 500
	printable := func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}
	return strings.TrimSpace(strings.Map(printable, text[:min(len(text), limit)]))
}
