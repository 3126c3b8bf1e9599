package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/internal/lang"
)

// printer writes results to stdout, and all else to stderr, in the user's language and colours.
type printer struct {
	stdout, stderr io.Writer
	// caller has the notices for JSON, and once its repository is open, git's colours and pager.
	caller *ops.Caller
	bell   term.Bell

	// These are the flags --json, --color and --language.
	json            bool
	color, language string

	colors    sync.Map // what git said, by whether the stream is a terminal
	languages sync.Map // the setting, by working tree
}

func (p *printer) takeFlags(in *input) {
	p.json = in.on("json")
	p.color = in.flags.String("color")
	p.language = in.flags.String("language") // init is about to set it
}

// text formats a message as [show.Style.Text] does.
func (p *printer) text(format string, args ...any) string {
	return show.Style{Words: lang.For(p.chosenLanguage())}.Text(format, args...)
}

// say prints a line of the result.
func (p *printer) say(format string, args ...any) { fmt.Fprintln(p.stdout, p.text(format, args...)) }

// print prints a block of the result that is worded already.
func (p *printer) print(block string) { fmt.Fprint(p.stdout, block) }

// table prints rows under headings. On a terminal, the columns with the indexes flex are cut to fit.
func (p *printer) table(headings []string, rows [][]string, flex ...int) {
	style := p.style()
	_ = show.Table(style, headings, rows, flex...).Write(p.stdout, style.Palette)
}

// progress prints a line about what is going on.
func (p *printer) progress(format string, args ...any) {
	fmt.Fprintln(p.stderr, p.text(format, args...))
}

// note prints something that the user should know.
func (p *printer) note(format string, args ...any) {
	fmt.Fprintln(p.stderr, p.errStyle().Yellow(p.text("note:")), p.text(format, args...))
}

// hint prints what to type next.
func (p *printer) hint(format string, args ...any) {
	fmt.Fprint(p.stderr, show.Hint(p.errStyle(), format, args...))
}

func (p *printer) hintSteps(steps []ops.Step) { fmt.Fprint(p.stderr, show.Steps(p.errStyle(), steps)) }

func (p *printer) printError(err error) { fmt.Fprint(p.stderr, show.Error(p.errStyle(), err)) }

// report prints an error, and returns the exit status that goes with it.
func (p *printer) report(err error) status {
	p.printError(err)
	return status(ops.StatusesOf(ops.CodeOf(err)).Exit)
}

// result prints the value as JSON if that was asked for, and otherwise calls forPeople.
func (p *printer) result(value any, forPeople func()) error {
	if !p.json {
		forPeople()
		return nil
	}
	data, _, err := p.caller.Encode(value) // the notices that have no place in it are on stderr already
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(data); !term.IsClosedPipe(err) {
		return err
	}
	return nil
}

// paged calls write with git's pager if stdout is a terminal, else with stdout.
func (p *printer) paged(ctx context.Context, write func(io.Writer) error) error {
	if !term.IsTerminal(p.stdout) {
		return write(p.stdout)
	}
	command, err := ops.GetPager(ctx, p.caller)
	if err != nil {
		return err
	}
	pager, err := term.StartPager(command, p.stdout, p.stderr)
	if err != nil {
		return err
	}
	err = write(pager)
	return cmp.Or(pager.Close(), err)
}

func short(commit string) string { return commit[:min(len(commit), 10)] }

// cell makes anybody's text fit for a table.
func cell(text string) string { return cmp.Or(term.Safe(text), "-") }
