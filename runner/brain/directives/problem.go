package directives

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Problem is an error or a warning about one line.
type Problem struct {
	Line    int // counted from 1; 0 means the whole file
	Message string
}

// String returns the message with its line in front.
func (p Problem) String() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Message)
}

// Error holds every problem that makes a file unusable, in line order.
type Error struct {
	Problems []Problem
}

// Error lists the problems, one to a line.
func (e *Error) Error() string {
	if len(e.Problems) == 1 {
		return e.Problems[0].String()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%d problems:", len(e.Problems))
	for _, p := range e.Problems {
		b.WriteString("\n  " + p.String())
	}
	return b.String()
}

// Hint says what to do next.
func (e *Error) Hint() string {
	return "correct DIRECTIVES.md, then check it with 'git deckent plan --dry-run'"
}

// report collects problems, so that one run shows them all.
type report struct {
	errors, warnings []Problem
}

func (r *report) fail(line int, format string, args ...any) {
	r.errors = append(r.errors, Problem{line, fmt.Sprintf(format, args...)})
}

func (r *report) warn(line int, format string, args ...any) {
	r.warnings = append(r.warnings, Problem{line, fmt.Sprintf(format, args...)})
}

func (r *report) err() error {
	if len(r.errors) == 0 {
		return nil
	}
	return &Error{Problems: byLine(r.errors)}
}

func byLine(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Compact(problems)
}
