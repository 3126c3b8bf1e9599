package tui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// The pane holds only so much, so that a huge log or diff cannot slow the keys.
const (
	maxLogLines  = 2000
	maxLineWidth = 2000
	maxDiffBytes = 512 << 10
)

// page is text that is wrapped once for each width.
type page struct {
	lines, wrapped []string
	width          int
}

func (p *page) fit(width int) []string {
	if p.width != width {
		p.width = width
		p.wrapped = wrap(width, p.lines...)
	}
	return p.wrapped
}

func wrap(width int, texts ...string) (lines []string) {
	for _, text := range texts {
		for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
			if len(line) > width && lipgloss.Width(line) > width {
				line = lipgloss.Wrap(line, max(width, 1), "")
			}
			lines = append(lines, strings.Split(line, "\n")...)
		}
	}
	return lines
}

func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, term.Truncate(strings.TrimSuffix(line, "\n"), maxLineWidth))
	}
	return lines
}

func last(lines []string, n int) []string { return lines[max(len(lines)-n, 0):] }

// place is how far a task's log has been read.
type place struct {
	id     state.TaskID
	run    int
	offset int64
	edits  int // the steps so far that may have changed a file
}

// logPage is the output of the selected task.
type logPage struct {
	page
	place
	due, reading bool
}

type logRead struct {
	from, to place
	lines    []string
}

func (m *model) readLog() {
	task := m.selected().task
	if task == nil {
		return
	}
	if m.log.id != task.ID {
		m.log = logPage{place: place{id: task.ID}, due: true}
	}
	if !m.log.due || m.log.reading {
		return
	}
	m.log.due = false
	m.log.reading = true
	read := logRead{from: m.log.place, to: m.log.place}
	m.background(func() tea.Msg {
		for to := &read.to; to.run < len(task.Runs); to.run, to.offset = to.run+1, 0 {
			var err error
			to.offset, err = m.Runner.Store.ReadEvents(task.Runs[to.run].ID, to.offset, func(event state.Event) error {
				if (event.Type == state.EventFile || event.Type == state.EventCommand) && event.Params.Status != state.StepStarted {
					to.edits++
				}
				read.lines = last(append(read.lines, splitLines(m.Printer.Event(event))...), maxLogLines)
				return m.ctx.Err()
			})
			if err != nil {
				read.lines = append(read.lines, m.Printer.Error(err))
			}
			if to.run == len(task.Runs)-1 {
				break
			}
		}
		return read
	})
}

func (l *logPage) add(read logRead) {
	if read.from != l.place {
		return // the selection has moved since
	}
	l.place = read.to
	l.reading = false
	if len(read.lines) > 0 {
		l.page = page{lines: last(append(l.lines, read.lines...), maxLogLines)}
	}
}

// diffPage is the review of the selected task.
type diffPage struct {
	page
	id      state.TaskID
	stamp   string
	reading context.Context
	cancel  context.CancelFunc
}

type diffRead struct {
	reading context.Context
	page    page
}

// readDiff asks git only while the diff is shown, and only if the task has done something since.
func (m *model) readDiff() {
	task := m.selected().task
	if task == nil || m.tab != tabDiff {
		return
	}
	if m.diff.id != task.ID {
		if m.diff.reading != nil {
			m.diff.cancel()
		}
		m.diff = diffPage{id: task.ID, page: page{lines: []string{m.Palette.Dim(m.Printer.Text("reading the diff…"))}}}
	}
	now := stamp(task.Task)
	if task.State.Active() {
		now += fmt.Sprint(m.log.edits)
	}
	if m.diff.stamp == now || m.diff.reading != nil {
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.diff.stamp = now
	m.diff.reading = ctx
	m.diff.cancel = cancel
	width := m.paneWidth()
	m.background(func() tea.Msg {
		var text capped
		err := m.Printer.Review(ctx, &text, task.Task)
		read := diffRead{reading: ctx, page: page{lines: splitLines(text.text.String())}}
		if errors.Is(err, errFull) {
			read.page.lines = append(read.page.lines, m.Palette.Yellow(m.Printer.Text("the diff goes on; see all of it with 'git deckent review %s'", task.ID)))
		} else if err != nil {
			read.page.lines = append(read.page.lines, m.Printer.Error(err))
		}
		read.page.fit(width)
		return read
	})
}

func (d *diffPage) set(read diffRead) {
	if read.reading == d.reading {
		d.cancel()
		d.page = read.page
		d.reading = nil
	}
}

var errFull = errors.New("the pane is full")

// capped keeps whole lines up to maxDiffBytes, and then fails.
type capped struct{ text strings.Builder }

func (c *capped) Write(data []byte) (int, error) {
	if c.text.Len()+len(data) <= maxDiffBytes {
		return c.text.Write(data)
	}
	kept := c.text.String()
	c.text.Reset()
	c.text.WriteString(kept[:strings.LastIndexByte(kept, '\n')+1])
	return 0, errFull
}
