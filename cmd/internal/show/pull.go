package show

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Pulls has a line for each pull request of work that has not landed. It goes below a table, which would cut a link.
func Pulls(s Style, tasks []*ops.Task) (block string) {
	var lines []string
	sharing := map[string][]state.TaskID{}
	for _, task := range tasks {
		if task.PullRequest == nil || task.Standing == ops.Landed {
			continue
		}
		line := pullLine(s, task.PullRequest)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		sharing[line] = append(sharing[line], task.ID)
	}
	for _, line := range lines {
		block += s.Bold(IDs(sharing[line], ", ")) + ": " + line + "\n"
	}
	return block
}

// OnForge is the issue that a task came from, its pull request, and the comments on that which its agent did not get.
func OnForge(s Style, task *ops.Task) (block string) {
	if issue := task.Issue; issue != nil {
		block += "  " + s.Dim(s.Text("issue:")) + " " + s.Text("%s#%d, by %s", issue.Repository, issue.Number, issue.Author) + link(issue.URL) + "\n"
	}
	pull := task.PullRequest
	if pull == nil {
		return block
	}
	block += "  " + s.Dim(s.Text("pull request:")) + " " + pullLine(s, pull) + "\n"
	for _, comment := range pull.Unsent {
		block += "  " + s.Yellow(s.Text("not sent to the agent:")) + " " + commentHeading(s, comment) + "\n"
		block += quote(s, s.Dim("  |"), comment.Text)
	}
	return block
}

func commentHeading(s Style, comment state.PullComment) string {
	if comment.Path == "" {
		return s.Text("%s, who has no write access, wrote:", comment.Author)
	}
	place := term.QuotePath(comment.Path)
	if comment.Line > 0 {
		place += fmt.Sprintf(":%d", comment.Line)
	}
	return s.Text("%s, who has no write access, wrote on %s:", comment.Author, place)
}

func pullLine(s Style, pull *state.PullRequest) string {
	var parts []string
	for _, words := range ops.PullInWords(pull) {
		parts = append(parts, s.Text("%v", words))
	}
	if !pull.SyncedAt.IsZero() {
		parts = append(parts, s.Dim(asOf(s, time.Since(pull.SyncedAt))))
	}
	return strings.Join(parts, "; ") + link(pull.URL)
}

// asOf says how old the news from a forge is.
func asOf(s Style, age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return s.Text("as of just now")
	case age < time.Hour:
		return s.Text("as of %d minute(s) ago", int(age/time.Minute))
	case age < 2*day:
		return s.Text("as of %d hour(s) ago", int(age/time.Hour))
	}
	return s.Text("as of %d day(s) ago", int(age/day))
}

// link ends a line, so that a terminal can tell where it stops.
func link(url string) string {
	if url == "" {
		return ""
	}
	return "  " + term.Safe(url)
}
