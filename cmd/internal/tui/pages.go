package tui

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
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

func (l *logPage) read(background *jobs, s show.Style, task *ops.Task) {
	if l.id != task.ID {
		*l = logPage{place: place{id: task.ID}, due: true}
	}
	if !l.due || l.reading {
		return
	}
	l.due = false
	l.reading = true
	read := logRead{from: l.place, to: l.place}
	take := func(event state.Event) error {
		if (event.Type == state.EventFile || event.Type == state.EventCommand) && event.Params.Status != state.StepStarted {
			read.to.edits++
		}
		read.lines = last(append(read.lines, splitLines(show.Event(s, event))...), maxLogLines)
		return background.ctx.Err()
	}
	background.start(func() tea.Msg {
		for run := read.from.run; run < len(task.Runs); run++ {
			if run > read.to.run {
				read.to.run = run
				read.to.offset = 0
			}
			log, err := ops.ReadRun(background.ctx, background.caller, task.Runs[run].ID, read.to.offset, take)
			read.to.offset = log.Offset
			if err != nil {
				read.lines = append(read.lines, show.Error(s, err))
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

// read asks git only if the task has done something since.
func (d *diffPage) read(background *jobs, s show.Style, task *ops.Task, edits, width int) {
	if d.id != task.ID {
		if d.reading != nil {
			d.cancel()
		}
		*d = diffPage{id: task.ID, page: page{lines: []string{s.Dim(s.Text("reading the diff…"))}}}
	}
	stamp := ops.Stamp(task.Task)
	if task.State.Active() {
		stamp += strconv.Itoa(edits)
	}
	if d.stamp == stamp || d.reading != nil {
		return
	}
	ctx, cancel := context.WithCancel(background.ctx)
	d.stamp = stamp
	d.reading = ctx
	d.cancel = cancel
	background.start(func() tea.Msg {
		var text capped
		err := writeReview(ctx, background.caller, s, &text, string(task.ID))
		read := diffRead{reading: ctx, page: page{lines: splitLines(text.text.String())}}
		if errors.Is(err, errFull) {
			read.page.lines = append(read.page.lines, s.Yellow(s.Text("the diff goes on; see all of it with 'git deckent review %s'", task.ID)))
		} else if err != nil {
			read.page.lines = append(read.page.lines, show.Error(s, err))
		}
		read.page.fit(width)
		return read
	})
}

func writeReview(ctx context.Context, c *ops.Caller, s show.Style, w io.Writer, id string) error {
	work, err := ops.ReviewTask(ctx, c, id, ops.ReviewOptions{})
	if err != nil {
		return err
	}
	concerns := ""
	for _, concern := range work.Concerns {
		concerns += show.Concern(s, concern)
	}
	for line := range strings.Lines(show.Gaps(s, work) + concerns + show.Files(s, work) + "\n") {
		if _, err := io.WriteString(w, line); err != nil {
			return err
		}
	}
	patch := ops.OpenPatch(ctx, c, work.ReadingOrder(), false)
	defer patch.Close()
	return show.Diff(ctx, c, s, w, patch)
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
