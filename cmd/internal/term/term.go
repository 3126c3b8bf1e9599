// Package term prepares text for people: it makes it safe, colours it, and fits it to a terminal.
package term

import (
	"io"
	"os"

	xterm "golang.org/x/term"
)

// IsTerminal reports whether v is an *os.File that is a terminal.
func IsTerminal(v any) bool {
	f, ok := v.(*os.File)
	return ok && xterm.IsTerminal(int(f.Fd()))
}

// Size returns the size of the terminal behind w, or zeros if there is none or it does not say.
func Size(w io.Writer) (cols, rows int) {
	f, ok := w.(*os.File)
	if !ok {
		return 0, 0
	}
	cols, rows, err := xterm.GetSize(int(f.Fd()))
	if err != nil {
		return 0, 0
	}
	return cols, rows
}

const reset = "\x1b[m"

// Palette colours text. Its zero value leaves text alone.
type Palette struct{ On bool }

// Bold is for headings and names.
func (p Palette) Bold(s string) string { return p.paint("1", s) }

// Dim is for detail.
func (p Palette) Dim(s string) string { return p.paint("2", s) }

// Red is for failure.
func (p Palette) Red(s string) string { return p.paint("31", s) }

// Green is for success.
func (p Palette) Green(s string) string { return p.paint("32", s) }

// Yellow is for what needs attention.
func (p Palette) Yellow(s string) string { return p.paint("33", s) }

// Cyan is for work in progress and things to type.
func (p Palette) Cyan(s string) string { return p.paint("36", s) }

func (p Palette) paint(code, s string) string {
	if !p.On || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + reset
}
