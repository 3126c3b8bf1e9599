package cli

import (
	"errors"
	"fmt"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// status is an exit status whose reason has already been shown.
type status int

// The exit statuses.
const (
	statusFailed      status = 1
	statusUsage       status = 2
	statusNeedsHuman  status = 3
	statusInterrupted status = 130
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

var errUsage = errors.New("bad usage")

func usage(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errUsage)
}

// exit reports err, and is the one place that turns it into an exit status.
func (s *session) exit(err error) int {
	var shown status
	switch {
	case errors.As(err, &shown):
		return int(shown)
	case err == nil, term.IsClosedPipe(err):
		return 0
	case s.ctx.Err() != nil:
		s.progress("interrupted")
		return int(statusInterrupted)
	}

	s.report(err)
	if !errors.Is(err, errUsage) {
		return int(statusFailed)
	}
	if s.command == "" {
		s.hint("see the commands with 'git deckent -h'")
	} else {
		s.hint("see how with 'git deckent %s -h'", s.command)
	}
	return int(statusUsage)
}

// report prints what happened, and what to type next.
func (s *session) report(err error) {
	what := s.text("%v", err)
	refusal := new(state.Refusal)
	if errors.As(err, &refusal) && refusal.Error() == err.Error() {
		what = s.text(refusal.What.Format, refusal.What.Args...)
	}
	fmt.Fprintln(s.stderr, s.errPalette().Red(s.text("error:")), what)

	var hinted interface{ Hint() string }
	if refusal.Next.Format != "" {
		s.hint(refusal.Next.Format, refusal.Next.Args...)
	} else if errors.As(err, &hinted) && hinted.Hint() != "" {
		s.hint("%v", hinted.Hint())
	}
}
