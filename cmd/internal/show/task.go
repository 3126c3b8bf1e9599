package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// TaskTable has a row for each task.
func TaskTable(s Style, tasks []*ops.Task) term.Table {
	rows := make([][]string, len(tasks))
	for i, task := range tasks {
		rows[i] = TaskRow(s, task, s.Text("%v", task.Why))
	}
	return TableOfTasks(s, rows)
}

// TableOfTasks puts the headings over rows from [TaskRow]. The title and the reason share what room there is.
func TableOfTasks(s Style, rows [][]string) term.Table {
	return Table(s, []string{"ID", "STATE", "CHANGE", "TITLE", "WHY"}, rows, 3, 4)
}

// TaskRow is the cells of one task.
func TaskRow(s Style, task *ops.Task, why string) []string {
	parts := []string{reading(s, task), why}
	if task.Issue != nil {
		parts = append(parts, s.Text("from issue #%d", task.Issue.Number))
	}
	if task.Executor != "" {
		parts = append(parts, s.Text("in the executor %s", task.Executor))
	}
	why = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
	return []string{s.Bold(string(task.ID)), Standing(s, task.Standing), Size(s, task.Size), cmp.Or(term.Safe(task.Title), "-"), why}
}

// reading is empty until the user has read some of the task's work.
func reading(s Style, task *ops.Task) string {
	switch {
	case !task.IsRead():
		return ""
	case task.IsUnread():
		return s.Text("partly read")
	}
	return s.Text("read")
}

// LiveWhy is a task's reason. While the task works, it also says for how long, and at what.
func LiveWhy(s Style, task *ops.Task, action string) string {
	why := s.Text("%v", task.Why)
	if task.Standing != ops.Working || task.State == state.CreatingWorktree || task.LastRun() == nil {
		return why
	}
	parts := []string{term.Duration(time.Since(task.LastRun().StartedAt).Truncate(time.Second)), why, term.Safe(s.Words.Text(action))}
	return s.Dim(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", "))
}

// Headline is a task's standing, for a place where its reasons are listed below.
func Headline(s Style, task *ops.Task) Styled {
	if task.Standing == ops.Failed { // its reason is that very list
		return StandingAndWhy(s, task.Standing, "")
	}
	return StandingAndWhy(s, task.Standing, task.Why)
}

// Size says how much has changed.
func Size(s Style, size state.Size) string {
	switch size.Files {
	case 0:
		return "-"
	case 1:
		return s.Text("1 file %s", Styled(lineCounts(s, size.Added, size.Removed)))
	}
	return s.Text("%d files %s", size.Files, Styled(lineCounts(s, size.Added, size.Removed)))
}

func lineCounts(s Style, added, removed int) string {
	return s.Green(fmt.Sprintf("+%d", added)) + " " + s.Red(fmt.Sprintf("-%d", removed))
}

// Usage says what an agent has cost.
func Usage(s Style, usage state.Usage) string {
	text := s.Text("%d tokens in, %d out", usage.InputTokens, usage.OutputTokens)
	if usage.CostUSD > 0 {
		text += fmt.Sprintf(", $%.2f", usage.CostUSD)
	}
	return s.Dim(text)
}

// Warning is a line about something that is not as it seems.
func Warning(s Style, format string, args ...any) string {
	return s.Yellow(s.Text("warning:")) + " " + s.Text(format, args...) + "\n"
}
