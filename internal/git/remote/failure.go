package remote

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// The kinds of [Failure].
var (
	ErrUnreachable = errors.New("the remote cannot be reached")
	ErrLogin       = errors.New("the remote refused the login")
	// ErrMoved is a branch that no longer stands where it was seen.
	ErrMoved = errors.New("the remote's branch has moved")
	// ErrRejected is a push that the remote does not allow, as to a protected branch.
	ErrRejected = errors.New("the remote rejected the push")
	ErrHook     = errors.New("the pre-push hook refused")
)

// Failure is why a fetch or a push did not happen.
type Failure struct {
	Kind error
	// Said is the end of what git, the server or the hook printed.
	Said string
}

func (f *Failure) Error() string { return f.Kind.Error() + ": " + f.Said }

func (f *Failure) Unwrap() error { return f.Kind }

// explain makes a [Failure] of git's error. report is what "git push --porcelain" printed.
func explain(err error, report string) error {
	failed := new(gitcmd.Error)
	if !errors.As(err, &failed) {
		return err
	}
	says := func(clues ...string) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(report+failed.Stderr, clue) })
	}
	failure := &Failure{Said: endOf(failed.Stderr)}
	switch {
	case says("\t[rejected]"):
		failure.Kind = ErrMoved
	case says("\t[remote rejected]"):
		failure.Kind = ErrRejected
		failure.Said = endOf(serverLines(failed.Stderr) + reasonIn(report))
	case says("Authentication failed", "could not read Username", "could not read Password", "Permission denied (", "Permission to ", "error: 401", "error: 403"):
		failure.Kind = ErrLogin
	case says("unable to access", "Could not read from remote", "hung up", "RPC failed", "unable to connect", "unable to look up", "\t[remote failure]"):
		failure.Kind = ErrUnreachable
	default:
		return err
	}
	return failure
}

func serverLines(stderr string) (said string) {
	for line := range strings.Lines(stderr) {
		if text, isServer := strings.CutPrefix(line, "remote:"); isServer {
			said += text
		}
	}
	return said
}

func reasonIn(report string) string {
	_, rest, _ := strings.Cut(report, "[remote rejected]")
	reason, _, _ := strings.Cut(rest, "\n")
	return reason
}

// endOf keeps the last lines of an output, without the empty ones.
func endOf(output string) string {
	const mostLines, mostBytes = 20, 4000
	var lines []string
	for line := range strings.Lines(output[max(0, len(output)-mostBytes):]) {
		if line := strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}
