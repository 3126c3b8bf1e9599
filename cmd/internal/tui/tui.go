// Package tui is the terminal dashboard. Keys are answered from memory: whatever
// reads a file or runs git does so in the background, and reports with a message.
package tui

import (
	"context"
	"io"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Printer words things as the command line does. All that it gives is safe for a terminal.
type Printer interface {
	Text(format string, args ...any) string
	Error(err error) string
	State(task *state.Task) string
	Verdict(task *state.Task) string
	Usage(usage state.Usage) string
	Event(event state.Event) string
	Request(request state.Request) string
	Findings(task *state.Task) string
	Review(ctx context.Context, w io.Writer, task *state.Task) error
	// Ring calls the user back, if there is a new reason to.
	Ring(snapshot Snapshot)
}

// Options is what a dashboard works with.
type Options struct {
	Runner  *runner.Runner
	Printer Printer
	Palette term.Palette
	Input   io.Reader
	Output  io.Writer
	// Notices and Progress are safe lines from the runner, which must not print them itself.
	Notices, Progress <-chan string
}

// Run shows the dashboard until the user leaves it.
func Run(ctx context.Context, options Options) error {
	work, cancel := context.WithCancel(ctx)
	m := &model{Options: options, ctx: work, watcher: &Watcher{Runner: options.Runner}, busy: map[string]string{}}
	program := tea.NewProgram(m, tea.WithInput(options.Input), tea.WithOutput(options.Output), tea.WithoutSignalHandler(), tea.WithFPS(30))
	m.send = program.Send

	var failure error
	m.jobs.Go(func() {
		failure = m.watcher.Run(work, func(snapshot Snapshot) error {
			program.Send(snapshot)
			return nil
		})
		if ctx.Err() == nil && work.Err() != nil {
			failure = nil // the user left
		}
		program.Quit()
	})
	m.jobs.Go(func() {
		for work.Err() == nil {
			select {
			case line := <-options.Notices:
				program.Send(notice(line))
			case line := <-options.Progress:
				program.Send(progress(line))
			case <-work.Done():
			}
		}
	})
	_, err := program.Run()
	cancel()
	m.jobs.Wait() // an interrupted action puts its records in order
	if err != nil {
		return err
	}
	return failure
}

// model is the dashboard's state. Only Update changes it.
type model struct {
	Options
	ctx     context.Context
	watcher *Watcher
	jobs    sync.WaitGroup
	send    func(tea.Msg)

	width, height int
	snapshot      Snapshot
	rows          []row
	cursor        int
	frame         int // of the spinner
	ticking       bool

	tab    tab
	zoomed bool
	top    int // the pane's first line, or atEnd
	log    logPage
	diff   diffPage

	asking  asking
	prompt  *prompt
	sent    *prompt           // the one whose text is being acted on
	busy    map[string]string // what is being done, by row
	step    string            // how far that is
	message string
	leaving bool
}

// background does slow work, and passes on its message.
func (m *model) background(work func() tea.Msg) { m.jobs.Go(func() { m.send(work()) }) }
