// Package diffview turns git's patch output into a diff worth reading.
package diffview

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"
)

const (
	// bufferSize is also the longest line that is ever held whole.
	bufferSize = 64 << 10
	shortID    = 7
	// highlightBudget is the time that one diff may spend on word highlights.
	highlightBudget = 500 * time.Millisecond
)

// Options say how to render a diff.
type Options struct {
	// Colors is nil for no colour.
	Colors *Colors
}

// Render streams the output of "git diff-tree -p" to dst, in bounded memory.
// Control characters and invalid UTF-8 are made visible, with or without colour,
// so the result is for reading and not for "git apply".
func Render(dst io.Writer, patch io.Reader, opts Options) error {
	r := renderer{
		in:     bufio.NewReaderSize(patch, bufferSize),
		out:    printer{bufio.NewWriterSize(dst, bufferSize)},
		budget: highlightBudget,
	}
	if opts.Colors != nil {
		r.colors = *opts.Colors
		r.highlight = true
	}
	readErr := r.run()
	r.flushBlock()
	if err := r.out.Flush(); err != nil {
		return fmt.Errorf("write diff: %w", err)
	}
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return fmt.Errorf("read diff: %w", readErr)
	}
	return nil
}

type renderer struct {
	in        *bufio.Reader
	out       printer
	colors    Colors
	highlight bool
	budget    time.Duration
	inHunk    bool
	block     []change
}

// run returns the error that ended the input, or nil if the output failed first.
func (r *renderer) run() error {
	for !r.out.failed() {
		line, err := r.in.ReadSlice('\n')
		if len(line) == 0 {
			return err
		}
		r.track(line)
		if errors.Is(err, bufio.ErrBufferFull) {
			err = r.longLine(line)
		} else {
			r.line(bytes.TrimSuffix(line, []byte("\n")))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// track follows hunks. Git gives every line of content a prefix and starts every
// file with "diff", so content that looks like a header cannot end a hunk.
func (r *renderer) track(line []byte) {
	switch line[0] {
	case ' ', '+', '-', '\\', '\n':
	default:
		r.flushBlock()
		r.inHunk = bytes.HasPrefix(line, []byte("@@ "))
	}
}

func (r *renderer) colorOf(line []byte) string {
	switch {
	case len(line) == 0:
		return ""
	case !r.inHunk:
		return r.colors.Meta
	case line[0] == '@':
		return r.colors.Frag
	case line[0] == '-':
		return r.colors.Old
	case line[0] == '+':
		return r.colors.New
	default:
		return r.colors.Context
	}
}

func (r *renderer) line(line []byte) {
	if r.hold(line) {
		return
	}
	r.flushBlock()
	switch {
	case !r.inHunk:
		r.out.paint(r.colors.Meta, shortenIDs(line))
	case len(line) > 0 && line[0] == '@':
		r.hunkHeader(line)
	default:
		r.content(line, nil)
	}
	r.out.newline()
}

func (r *renderer) hunkHeader(line []byte) {
	_, function, _ := bytes.Cut(line, []byte(" @@"))
	r.out.paint(r.colors.Frag, line[:len(line)-len(function)])
	r.out.paint(r.colors.Func, function)
}

// content prints a line of a hunk. The spans count from after its prefix.
func (r *renderer) content(line []byte, spans []Span) {
	color := r.colorOf(line)
	end := len(line)
	if r.colors.Whitespace != "" && end > 0 && line[0] == '+' {
		end = len(bytes.TrimRight(line, " \t\r"))
	}
	at := 0
	for _, span := range spans {
		from := min(span.Start+1, end)
		to := min(span.End+1, end)
		r.out.paint(color, line[at:from])
		r.out.paint(color+reverse, line[from:to])
		at = to
	}
	r.out.paint(color, line[at:end])
	r.out.paint(r.colors.Whitespace, line[end:])
}

// longLine prints a line that starts with a full buffer, piece by piece.
func (r *renderer) longLine(piece []byte) error {
	r.flushBlock()
	defer r.out.newline()
	color := r.colorOf(piece)
	var pending []byte
	for err := bufio.ErrBufferFull; !r.out.failed(); piece, err = r.in.ReadSlice('\n') {
		pending = append(pending, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			r.out.paint(color, bytes.TrimSuffix(pending, []byte("\n")))
			return err
		}
		n := wholeRunes(pending)
		r.out.paint(color, pending[:n])
		pending = append(pending[:0], pending[n:]...)
	}
	return nil
}

// wholeRunes returns the length of b without a last character that is cut short.
func wholeRunes(b []byte) int {
	for i := len(b) - 1; i >= max(0, len(b)-utf8.UTFMax); i-- {
		if utf8.RuneStart(b[i]) && !utf8.FullRune(b[i:]) {
			return i
		}
	}
	return len(b)
}

// shortenIDs abbreviates the object ids of an "index OLD..NEW MODE" line.
func shortenIDs(line []byte) []byte {
	rest, ok := bytes.CutPrefix(line, []byte("index "))
	if !ok {
		return line
	}
	ids, _, _ := bytes.Cut(rest, []byte(" "))
	from, to, _ := bytes.Cut(ids, []byte(".."))
	if len(from) < shortID || len(to) < shortID {
		return line
	}
	return fmt.Appendf(nil, "index %s..%s%s", from[:shortID], to[:shortID], rest[len(ids):])
}
