package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// session is one call of the command line: its streams, its arguments, and the
// repository, which is opened only when it is needed.
type session struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer

	command string
	flags   *cli.Context
	args    []string
	program []string // what followed "--"

	runner  *runner.Runner
	typed   chan string // the lines of stdin, once something has asked
	bell    term.Bell
	watched string   // the sprint that was last seen running
	colors  sync.Map // of bool, by whether the stream is a terminal
	// languages holds the setting by working tree. A session without it speaks English.
	languages *sync.Map
}

func (s *session) open() (_ *runner.Runner, err error) {
	if s.runner != nil {
		return s.runner, nil
	}
	options := runner.Options{
		Notice:   func(m state.Message) { s.note(m.Format, m.Args...) },
		Progress: func(event state.Event) { _ = s.showEvent(s.stderr, s.errPalette(), event) },
	}
	options.Program, _ = os.Executable()
	if s.interactive() {
		options.ConfirmTrust = s.confirmTrust
		options.ConfirmUnread = func() bool { return s.confirm("Land it unread?") }
	}
	s.runner, err = runner.Open(s.ctx, "", options)
	return s.runner, err
}

// task opens the repository, and finds the task that the first argument names,
// or else the one that the user stands in.
func (s *session) task() (*runner.Runner, *state.Task, error) {
	r, err := s.open()
	if err != nil {
		return nil, nil, err
	}
	name := string(r.Within)
	if len(s.args) > 0 {
		name = s.args[0]
	} else if name == "" {
		return nil, nil, usage("'%s' needs the ID of a task", s.command)
	}
	task, err := r.Store.FindTask(name)
	return r, task, err
}

// taskIDs opens the repository, and finds each of the named tasks once.
func (s *session) taskIDs(names []string) (*runner.Runner, []state.TaskID, error) {
	r, err := s.open()
	if err != nil {
		return nil, nil, err
	}
	var ids []state.TaskID
	for _, name := range names {
		task, err := r.Store.FindTask(name)
		if err != nil {
			return nil, nil, err
		}
		if !slices.Contains(ids, task.ID) {
			ids = append(ids, task.ID)
		}
	}
	return r, ids, nil
}

// on reports whether a boolean flag is set, on this command or its parent.
func (s *session) on(name string) bool {
	return s.flags != nil && slices.ContainsFunc(s.flags.Lineage(), func(c *cli.Context) bool {
		return c.Command != nil && c.Bool(name)
	})
}

// list returns the values of a listFlag.
func (s *session) list(name string) []string {
	var values []string
	for _, given := range s.flags.StringSlice(name) {
		for value := range strings.SplitSeq(given, ",") {
			value = strings.TrimSpace(value)
			if value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// choice returns a flag that must be unset or one of the choices.
func (s *session) choice(name string, choices ...string) (string, error) {
	value := strings.ToLower(s.flags.String(name))
	if value != "" && !slices.Contains(choices, value) {
		return "", usage("--%s is %q, and must be one of: %s", name, value, strings.Join(choices, ", "))
	}
	return value, nil
}

// exclusive refuses more than one of the flags.
func (s *session) exclusive(names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return !s.flags.IsSet(name) })
	if len(given) > 1 {
		return usage("--%s and --%s do not go together", given[0], given[1])
	}
	return nil
}

// interactive reports whether there is a person to ask.
func (s *session) interactive() bool { return term.IsTerminal(s.stdin) && term.IsTerminal(s.stdout) }

// ask puts a question to the user. No line is given at the end of input or of ctx.
func (s *session) ask(ctx context.Context, format string, args ...any) (line string, given bool) {
	if s.typed == nil {
		s.typed = make(chan string, 64)
		go func() {
			defer close(s.typed)
			for lines := bufio.NewScanner(s.stdin); lines.Scan(); {
				s.typed <- strings.TrimSpace(lines.Text())
			}
		}()
	}
	for len(s.typed) > 0 {
		<-s.typed // meant for an earlier question, so no answer to this one
	}
	_, _ = io.WriteString(s.stderr, s.text(format, args...)+" ")
	select {
	case line, given = <-s.typed:
		return line, given
	case <-ctx.Done():
		return "", false
	}
}

func (s *session) confirm(format string, args ...any) bool {
	line, _ := s.ask(s.ctx, "%s [y/N]", styled(s.text(format, args...)))
	return isYes(line)
}

func isYes(line string) bool { return strings.EqualFold(line, "y") || strings.EqualFold(line, "yes") }
