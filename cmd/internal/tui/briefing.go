package tui

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

// briefingPage sums up the open work, as a bare review does.
type briefingPage struct {
	briefingRead
	stamp   string
	reading bool
}

type briefingRead struct {
	page
	// order has the tasks in the order in which to read them.
	order []state.TaskID
}

// read asks again only if a task has moved on, or the pane has another width.
func (b *briefingPage) read(background *jobs, s show.Style, now *ops.Status) {
	var stamp strings.Builder
	stamp.WriteString(strconv.Itoa(s.Columns))
	if now.Record != nil {
		stamp.WriteString(string(now.Record.Status))
	}
	for _, task := range now.LiveTasks {
		stamp.WriteString(ops.Stamp(task.Task) + task.Lineage.Seen.Tree + strconv.FormatBool(task.Unread))
	}
	if b.stamp == stamp.String() || b.reading {
		return
	}
	b.stamp = stamp.String()
	b.reading = true
	if b.lines == nil {
		b.page = page{lines: []string{s.Dim(s.Text("summing up…"))}}
	}
	background.start(func() tea.Msg {
		briefing, err := ops.Brief(background.ctx, background.caller, nil, ops.BriefOptions{RunChecks: true})
		if err != nil {
			return briefingRead{page: page{lines: splitLines(show.Error(s, err))}}
		}
		var read briefingRead
		for _, task := range briefing.Tasks {
			read.order = append(read.order, task.ID)
		}
		read.lines = splitLines(show.Briefing(s, briefing) + show.AfterBriefing(s, briefing))
		return read
	})
}

func (b *briefingPage) set(read briefingRead) {
	b.briefingRead = read
	b.reading = false
}
