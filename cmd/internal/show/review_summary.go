package show

import (
	"cmp"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

// ReviewSummary is what stands between a review's header and its diff. Only if verbose is a long prompt shown whole.
func ReviewSummary(s Style, work *ops.Review, verbose bool) string {
	task := work.Task
	block := asked(s, task, verbose) + Account(s, task) + ReviewFindings(s, work) + conflicts(s, work) + fitted(s, task) + OnForge(s, task)
	block += Gaps(s, work) + CommitMessage(s, task) + "\n"
	for _, commit := range work.Commits {
		block += commitLine(s, commit.ID, commit.Subject) + quote(s, s.Dim("  |"), commit.Body)
	}
	if len(work.Commits) > 0 {
		block += "\n"
	}
	return block + Files(s, work)
}

func commitLine(s Style, id, subject string) string {
	return s.Yellow(id[:min(len(id), 10)]) + " " + term.Safe(subject) + "\n"
}

// promptOf is empty if the title says it all.
func promptOf(task *ops.Task) string {
	prompt := strings.TrimSpace(task.Description)
	if prompt == strings.TrimSpace(task.Title) {
		return ""
	}
	return prompt
}

func asked(s Style, task *ops.Task, whole bool) string {
	const most = 20
	lines := strings.SplitAfter(quote(s, s.Dim(s.Text("asked:")), promptOf(task)), "\n")
	if left := len(lines) - 1 - most; left > 1 && !whole {
		return strings.Join(lines[:most], "") + s.Dim("    "+s.Text("[-v shows %d more lines]", left)) + "\n"
	}
	return strings.Join(lines, "")
}

// askedInShort takes two lines of a terminal at most.
func askedInShort(s Style, prompt string) string {
	const forLabelAndWrapping = 40
	prompt = term.Safe(strings.Join(strings.Fields(prompt), " "))
	room := max(2*cmp.Or(s.Columns, usualColumns)-forLabelAndWrapping, forLabelAndWrapping)
	return quote(s, s.Dim(s.Text("asked:")), term.Truncate(prompt, room))
}

func conflicts(s Style, work *ops.Review) (block string) {
	const named = 5
	for _, conflict := range work.Conflicts {
		other := conflict.B
		if conflict.A != work.Task.ID {
			other = string(conflict.A)
		}
		var paths []string
		for _, path := range conflict.Paths[:min(len(conflict.Paths), named)] {
			paths = append(paths, term.QuotePath(path))
		}
		if left := len(conflict.Paths) - named; left > 0 {
			paths = append(paths, s.Text("and %d more", left))
		}
		block += "  " + s.Yellow(s.Text("conflict:")) + " " + s.Text("with %s, in %s", other, strings.Join(paths, ", ")) + "\n"
	}
	return block
}

func fitted(s Style, task *ops.Task) string {
	names := task.FittedTo()
	if len(names) == 0 {
		return ""
	}
	return "  " + s.Text("its work was fitted to that of %s", strings.Join(names, ", ")) + "\n"
}
