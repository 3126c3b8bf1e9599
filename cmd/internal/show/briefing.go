package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// briefingRows leaves two of a screen's 24 for an empty line and the pager's prompt.
	briefingRows = 22
	// usualColumns is the width for a stream that has none.
	usualColumns = 80
	// mostStepRows is how many rows the commands may take.
	mostStepRows = 7
)

// Briefing fits one screen, however many tasks there are. Where it leaves something out, it says so.
func Briefing(s Style, b *ops.Briefing) string {
	columns := cmp.Or(s.Columns, usualColumns)
	room := max(columns-labelColumns(s), 20)

	top := slices.Concat(
		[]string{s.Bold(briefingTitle(s, b))},
		part(s, s.Text("Tasks"), wrap(briefingCounts(s, b), room, 2)),
		part(s, s.Text("Cost"), []string{briefingCost(s, b)}),
		part(s, s.Yellow(s.Text("Warning")), warningRows(s, b.Warnings)),
		part(s, s.Text("Together"), togetherRows(s, b.Together, room)),
	)
	next := part(s, s.Text("Next"), stepRows(s, b.Next, max(room, usualColumns-labelColumns(s))))
	if b.Together != nil && b.Together.TargetFails && len(b.Next) > 0 {
		advice := s.Text("fix %s first, by hand or with:", b.Together.Target)
		next = part(s, s.Text("Next"), append([]string{advice}, stepRows(s, b.Next, room)...))
	}
	below := part(s, s.Text("Below"), belowRows(s, b))

	lists := []mentionList{
		{label: s.Yellow(s.Text("Decide")), mentions: b.Decide, pressing: true},
		{label: s.Red(s.Text("Failed")), mentions: b.Failed, pressing: true},
		{label: s.Green(s.Text("Passed")), mentions: b.Passed, onlyTitles: true},
		{label: s.Text("Others"), mentions: slices.Concat(b.Published, b.Unfinished)},
	}
	decide := &lists[0]
	decide.spareRows = shareRows(lists, briefingRows-len(top)-len(next)-len(below))
	lines := top
	for _, list := range lists {
		lines = append(lines, part(s, list.label, list.lines(s, room))...)
	}
	width := labelColumns(s) + room
	return cutLines(lines, width) + cutLines(next, max(width, usualColumns)) + cutLines(below, width)
}

func cutLines(lines []string, columns int) (block string) {
	for _, line := range lines {
		block += term.Truncate(line, columns) + "\n"
	}
	return block
}

// labelColumns is the room for the word that heads a part, with its gap.
func labelColumns(s Style) (columns int) {
	for _, label := range []string{"Tasks", "Cost", "Warning", "Together", "Decide", "Failed", "Passed", "Others", "Next", "Below"} {
		columns = max(columns, term.Width(s.Words.Text(label))+2)
	}
	return columns
}

// part puts a label before the first of the rows, and indents the others.
func part(s Style, label string, rows []string) (lines []string) {
	label = s.Bold(label)
	for _, row := range rows {
		lines = append(lines, pad(label, labelColumns(s))+row)
		label = ""
	}
	return lines
}

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-term.Width(text), 0))
}

// wrap breaks plain text into at most so many rows. The last has all the rest.
func wrap(text string, columns, most int) (rows []string) {
	for text != "" && len(rows) < most-1 {
		var row string
		row, text = cutToFit(text, columns, 0)
		rows = append(rows, row)
	}
	if text != "" {
		rows = append(rows, text)
	}
	return rows
}

func briefingTitle(s Style, b *ops.Briefing) string {
	sprints := term.Safe(strings.Join(b.Sprints, ", "))
	switch {
	case len(b.Sprints) == 0:
		return s.Text("%d task(s)", b.Counts.Total)
	case b.Loose > 0:
		return s.Text("%s, and %d other task(s)", sprints, b.Loose)
	case b.Title != "":
		return sprints + ": " + term.Safe(b.Title)
	}
	return sprints
}

func briefingCounts(s Style, b *ops.Briefing) string {
	counts := cmp.Or(Counts(s, b.Counts), "-")
	if unread := len(b.Unread()); unread > 0 {
		counts += "; " + s.Text("%d unread", unread)
	}
	return counts
}

func briefingCost(s Style, b *ops.Briefing) string {
	cost := s.Dim(s.Text("no agent reported any tokens"))
	if b.Usage != (state.Usage{}) {
		cost = Usage(s, b.Usage)
	}
	if b.DurationMs > 0 {
		cost += s.Dim("; " + s.Text("it took %s", term.Milliseconds(b.DurationMs)))
	}
	return cost
}

func warningRows(s Style, warnings []string) (rows []string) {
	for _, warning := range warnings {
		rows = append(rows, s.Text("%v", warning))
	}
	if len(rows) > 2 {
		return []string{rows[0], s.Dim(s.Text("and %d more, below", len(rows)-1))}
	}
	return rows
}

func togetherRows(s Style, together *ops.Together, room int) (rows []string) {
	if together == nil {
		return nil
	}
	paint := s.Yellow
	if together.Outcome == ops.TogetherFailed {
		paint = s.Red
	} else if together.Outcome == ops.TogetherPassed && len(together.LeftOut) == 0 {
		paint = s.Green
	}
	for _, row := range wrap(s.Text("%v", together.Summary), room, 2) {
		rows = append(rows, paint(row))
	}
	return rows
}

// stepRows never cuts a command. A long one goes on after a backslash, as the shell allows.
func stepRows(s Style, steps []ops.Step, room int) (rows []string) {
	for i, step := range steps {
		command := term.Safe(step.Command)
		if i > 0 {
			command = s.Text("or") + " " + command
		}
		broken := wrap(command, room-len(` \`), len(command))
		if isLast := i == len(steps)-1; len(rows)+len(broken) > mostStepRows || !isLast && len(rows)+len(broken) == mostStepRows {
			return append(rows, s.Dim(s.Text("%d long command(s) follow the last task", len(steps)-i)))
		}
		for j, row := range broken {
			if j < len(broken)-1 {
				row += ` \`
			}
			rows = append(rows, s.Cyan(row))
		}
	}
	return rows
}

// belowRows says so if not every task follows.
func belowRows(s Style, b *ops.Briefing) []string {
	switch left := b.Counts.Total - len(b.Tasks); {
	case left == 0:
		return nil
	case b.OnlyUnread:
		return []string{s.Text("%d task(s) with unread work; %d left out, with none", len(b.Tasks), left)}
	case b.Counts.Published > 0:
		return []string{s.Text("%d task(s); %d left out, as published, landed or closed", len(b.Tasks), left)}
	default:
		return []string{s.Text("%d task(s); %d left out, as landed or closed", len(b.Tasks), left)}
	}
}

// AfterBriefing is what [Briefing] had no room for: long warnings, and the pull requests.
// A task that follows has the comments on its own.
func AfterBriefing(s Style, b *ops.Briefing) string {
	block := MoreWarnings(s, b)
	for _, sharing := range byPull(b.All()) {
		block += pullRow(s, sharing)
		follows := func(task *ops.BriefedTask) bool { return slices.Contains(sharing, task.Task) }
		if !slices.ContainsFunc(b.Tasks, follows) {
			block += unsent(s, sharing[0].PullRequest)
		}
	}
	return block
}

// MoreWarnings lists in full the warnings for which [Briefing] had no room.
func MoreWarnings(s Style, b *ops.Briefing) (block string) {
	room := cmp.Or(s.Columns, usualColumns) - labelColumns(s)
	for i, warning := range b.Warnings {
		if i > 0 && len(b.Warnings) > 2 || term.Width(s.Text("%v", warning)) > room {
			block += Warning(s, "%v", warning)
		}
	}
	return block
}
