package show

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Standing is the one word for where a task or a sprint stands.
func Standing(s Style, standing ops.Standing) string {
	switch standing {
	case ops.Waiting:
		return s.Text("waiting")
	case ops.Working:
		return s.Cyan(s.Text("working"))
	case ops.NeedsYou:
		return s.Yellow(s.Text("needs you"))
	case ops.Passed:
		return s.Green(s.Text("passed"))
	case ops.Failed:
		return s.Red(s.Text("failed"))
	case ops.Landed:
		return s.Green(s.Text("landed"))
	case ops.Published:
		return s.Cyan(s.Text("published"))
	case ops.Stopped:
		return s.Dim(s.Text("stopped"))
	case ops.Open:
		return s.Text("open")
	case ops.Closed:
		return s.Dim(s.Text("closed"))
	}
	return term.Safe(string(standing))
}

// StandingAndWhy is for a line that is not in a table.
func StandingAndWhy(s Style, standing ops.Standing, why string) Styled {
	if why == "" {
		return Styled(Standing(s, standing))
	}
	return Styled(Standing(s, standing) + s.Text(" (%v)", why))
}

// Counts says how many tasks have each standing, and leaves out those that none has.
func Counts(s Style, counts ops.Counts) string {
	var parts []string
	add := func(format string, count int) {
		if count > 0 {
			parts = append(parts, s.Text(format, count))
		}
	}
	add("%d working", counts.Working)
	add("%d waiting for you", counts.NeedsYou)
	add("%d waiting to start", counts.Waiting)
	add("%d passed", counts.Passed)
	add("%d failed", counts.Failed)
	add("%d published", counts.Published)
	add("%d landed", counts.Landed)
	add("%d stopped", counts.Stopped)
	add("%d open", counts.Open)
	add("%d closed", counts.Closed)
	return strings.Join(parts, ", ")
}

// Sprint is a line with a sprint's standing, and how far its tasks have got.
func Sprint(s Style, id string, standing ops.Standing, counts ops.Counts) string {
	const width = 20
	good := (counts.Passed + counts.Published + counts.Landed) * width / max(counts.Total, 1)
	bad := counts.Failed * width / max(counts.Total, 1)
	bar := s.Green(strings.Repeat("█", good)) + s.Red(strings.Repeat("▓", bad)) + s.Dim(strings.Repeat("░", width-good-bad))
	return strings.Join([]string{s.Bold(term.Safe(id)), Standing(s, standing), bar, Counts(s, counts)}, " ")
}

// Bullets is a list of sentences from records. Empty ones are left out.
func Bullets(s Style, sentences ...string) (block string) {
	for _, sentence := range sentences {
		if sentence != "" {
			block += s.Text("  - %v", sentence) + "\n"
		}
	}
	return block
}

// Alert is a line for what the auditor has seen.
func Alert(s Style, alert state.Alert) string {
	level := s.Yellow(s.Text("warning:"))
	switch alert.Level {
	case state.AlertCritical:
		level = s.Red(s.Text("critical:"))
	case state.AlertInfo:
		level = s.Text("note:")
	}
	return level + " " + s.Text("%v", alert.Message)
}
