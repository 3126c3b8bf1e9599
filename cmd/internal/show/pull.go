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
	for _, sharing := range byPull(tasks) {
		block += pullRow(s, sharing)
	}
	return block
}

// byPull puts the tasks that share a pull request together.
func byPull(tasks []*ops.Task) (groups [][]*ops.Task) {
	for _, task := range tasks {
		pull := task.PullRequest
		if pull == nil || task.Standing == ops.Landed {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*ops.Task) bool {
			other := group[0].PullRequest
			return other.Remote == pull.Remote && other.Branch == pull.Branch && other.Number == pull.Number
		})
		if i >= 0 {
			groups[i] = append(groups[i], task)
		} else {
			groups = append(groups, []*ops.Task{task})
		}
	}
	return groups
}

func pullRow(s Style, sharing []*ops.Task) string {
	var ids []state.TaskID
	for _, task := range sharing {
		ids = append(ids, task.ID)
	}
	return s.Bold(IDs(ids, ", ")) + ": " + pullLine(s, sharing[0].PullRequest) + "\n"
}

// OnForge is the issue that a task came from, its pull request, and the comments on that which its agent did not get.
func OnForge(s Style, task *ops.Task) (block string) {
	if issue := task.Issue; issue != nil {
		block += "  " + s.Dim(s.Text("issue:")) + " " + s.Text("%s#%d, opened by %s", issue.Repository, issue.Number, issue.Author) + link(issue.URL) + "\n"
	}
	pull := task.PullRequest
	if pull == nil {
		return block
	}
	return block + "  " + s.Dim(s.Text("pull request:")) + " " + pullLine(s, pull) + "\n" + unsent(s, pull)
}

func unsent(s Style, pull *state.PullRequest) (block string) {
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
