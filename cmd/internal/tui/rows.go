package tui

import (
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

// The groups of the list, in its order: what needs the user comes first.
const (
	groupAsking = iota
	groupFailed
	groupToReview
	groupWorking
	groupWaiting
	groupFinished
)

// row is a task, or a sprint that waits at a checkpoint.
type row struct {
	id    string
	group int
	task  *ops.Task
	// phase and askedAt are those of the checkpoint.
	phase   string
	askedAt time.Time
}

func rowsOf(now *ops.Status) (rows []row) {
	if waiting := now.Checkpoint; waiting != nil {
		rows = append(rows, row{id: waiting.SprintID, group: groupAsking, phase: waiting.Phase, askedAt: waiting.At})
	}
	for _, task := range now.LiveTasks {
		rows = append(rows, row{id: string(task.ID), group: groupOf(task), task: task})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.group - b.group })
	return rows
}

func groupOf(task *ops.Task) int {
	switch {
	case task.Needs == ops.NeedRequest:
		return groupAsking
	case task.Needs == ops.NeedFailure:
		return groupFailed
	case task.Needs == ops.NeedPull, task.Needs == ops.NeedReview, task.Standing == ops.Passed:
		return groupToReview
	case task.Standing == ops.Working:
		return groupWorking
	case task.Standing == ops.Waiting, task.Standing == ops.Open, task.Standing == ops.Published:
		return groupWaiting
	}
	return groupFinished
}

// request returns the oldest request that waits in a row, if any.
func (r row) request() *state.Request {
	if r.task == nil || len(r.task.Pending()) == 0 {
		return nil
	}
	return &r.task.Pending()[0]
}

func (r row) can(action ops.Action) bool {
	if r.task == nil {
		return r.phase != "" && (action == ops.ActionApprove || action == ops.ActionReject)
	}
	return r.task.Can(action)
}

func (r row) cells(s show.Style) []string {
	if r.task == nil {
		return []string{r.id, show.Standing(s, ops.NeedsYou), "-", s.Text("the %s checkpoint", r.phase)}
	}
	return show.TaskRow(s, r.task, show.LiveWhy(s, r.task, ""))
}

// list is the rows, of which one is selected.
type list struct {
	rows   []row
	cursor int
}

func (l *list) selected() row {
	if l.cursor < len(l.rows) {
		return l.rows[l.cursor]
	}
	return row{}
}

func (l *list) choose(index int) { l.cursor = max(min(index, len(l.rows)-1), 0) }

func (l *list) count(group int) (count int) {
	for _, r := range l.rows {
		if r.group == group {
			count++
		}
	}
	return count
}

// replace keeps the selection on its task, wherever that moves. It reports false if the task is gone.
func (l *list) replace(rows []row) bool {
	selected := l.selected().id
	l.rows = rows
	index := slices.IndexFunc(rows, func(r row) bool { return r.id == selected })
	if index >= 0 {
		l.cursor = index
	}
	l.choose(l.cursor)
	return index >= 0
}

func (l *list) press(key string) {
	switch {
	case key == "up", key == "k":
		l.choose(l.cursor - 1)
	case key == "n" && l.cursor+1 >= l.count(groupAsking):
		l.choose(0)
	default:
		l.choose(l.cursor + 1)
	}
}

// lines draws the headings, and as many rows as there is room for, around the selected one.
func (l *list) lines(s show.Style, width, room int, spinner string, busy map[string]string) []string {
	icons := [...]string{
		groupAsking: s.Yellow("?"), groupFailed: s.Red("✗"), groupToReview: s.Green("●"),
		groupWorking: spinner, groupWaiting: s.Dim("○"), groupFinished: s.Dim("·"),
	}
	cells := make([][]string, len(l.rows))
	for i, r := range l.rows {
		marker := " "
		id := r.id
		if i == l.cursor {
			marker = s.Cyan("▌")
			id = s.Bold(id)
		}
		icon := icons[r.group]
		if busy[r.id] != "" {
			icon = spinner
		}
		cells[i] = r.cells(s)
		cells[i][0] = marker + icon + " " + id
	}
	table := show.TableOfTasks(s, cells)
	table.Header[0] = "   " + table.Header[0]
	lines := table.Lines(width, s.Palette)
	first := max(min(l.cursor-room/2, len(l.rows)-room), 0)
	return append(lines[:1], lines[1+first:1+min(first+room, len(l.rows))]...)
}
