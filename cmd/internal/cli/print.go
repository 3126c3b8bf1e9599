package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

// styled is text that is already safe to print, and may be coloured.
type styled string

// text formats a message in the user's language. Whatever text is put into it
// is made safe for a terminal, so that no caller has to remember to. A sentence
// of ours from a record is translated too, if it is printed with %v.
func (s *session) text(format string, args ...any) string {
	format, args = s.catalogue().Translate(format, args)
	safe := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case styled, nil:
			safe[i] = value
		case error:
			safe[i] = term.SafeBlock(value.Error())
		case fmt.Stringer:
			safe[i] = term.Safe(value.String())
		default:
			safe[i] = arg
			if reflect.TypeOf(arg).Kind() == reflect.String {
				safe[i] = term.Safe(reflect.ValueOf(arg).String())
			}
		}
	}
	return fmt.Sprintf(format, safe...)
}

// say prints a line of the result.
func (s *session) say(format string, args ...any) { fmt.Fprintln(s.stdout, s.text(format, args...)) }

// progress prints a line about what is going on.
func (s *session) progress(format string, args ...any) {
	fmt.Fprintln(s.stderr, s.text(format, args...))
}

// note prints something that the user should know.
func (s *session) note(format string, args ...any) {
	fmt.Fprintln(s.stderr, s.errPalette().Yellow(s.text("note:")), s.text(format, args...))
}

// hint prints what to type next.
func (s *session) hint(format string, args ...any) {
	fmt.Fprintln(s.stderr, s.errPalette().Dim(s.text("hint:")), s.text(format, args...))
}

// result prints the value as JSON if that was asked for, and otherwise calls show.
func (s *session) result(value any, show func()) error {
	if !s.on("json") {
		show()
		return nil
	}
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); !term.IsClosedPipe(err) {
		return err
	}
	return nil
}

func (s *session) palette() term.Palette {
	return term.Palette{On: s.wantsColor(term.IsTerminal(s.stdout) || os.Getenv("GIT_PAGER_IN_USE") != "")}
}

func (s *session) errPalette() term.Palette {
	return term.Palette{On: term.IsTerminal(s.stderr) && s.wantsColor(true)}
}

// wantsColor goes by --color, then NO_COLOR, then git's configuration.
func (s *session) wantsColor(terminal bool) bool {
	switch {
	case s.flags != nil && s.flags.String("color") == "always":
		return true
	case s.flags != nil && s.flags.String("color") == "never", os.Getenv("NO_COLOR") != "":
		return false
	case s.runner == nil:
		return terminal && os.Getenv("TERM") != "dumb"
	}
	wanted, known := s.colors.Load(terminal)
	if !known {
		wanted = s.runner.Repo.WantsColor(s.ctx, terminal)
		s.colors.Store(terminal, wanted)
	}
	return wanted == true
}

// paged calls write with git's pager if stdout is a terminal, else with stdout.
func (s *session) paged(write func(io.Writer) error) error {
	if !term.IsTerminal(s.stdout) {
		return write(s.stdout)
	}
	command, err := s.runner.Repo.Pager(s.ctx)
	if err != nil {
		return err
	}
	pager, err := term.StartPager(command, s.stdout, s.stderr)
	if err != nil {
		return err
	}
	err = write(pager)
	if closeErr := pager.Close(); closeErr != nil {
		return closeErr
	}
	return err
}

// table prints rows under a header that is shown on terminals only. The column
// with the index flex is cut to fit.
func (s *session) table(header []string, flex int, rows [][]string) {
	for i, name := range header {
		header[i] = s.text(name)
	}
	_ = term.Table{Header: header, Rows: rows, Flex: flex}.Write(s.stdout, s.palette())
}

func short(commit string) string { return commit[:min(len(commit), 10)] }
