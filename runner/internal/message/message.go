// Package message has the one rule for the message of a task's commit, and keeps harmful text out of it.
package message

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// Of returns the message for a new commit of the task's work, without its trailer. That is the
// worker's proposal. Otherwise the title is the subject, and the summary or else the notes are the body.
func Of(task *state.Task) string {
	accounts := state.AccountsOf(task.Runs)
	if proposal := proposalOf(task); proposal != "" {
		subject, body, _ := strings.Cut(inert.WithoutFolders(proposal, task.Path, task.Home), "\n")
		return join(subject, body)
	}
	// A failed turn does not describe the work, and a resolution only fitted it to others'.
	accounts = slices.DeleteFunc(accounts, func(a state.Account) bool { return a.Failed || a.After == state.AfterResolution })
	body := cmp.Or(fromWorker(accounts.Summary()), fromWorker(accounts.Notes()))
	return join(subjectOf(task), inert.WithoutFolders(body, task.Path, task.Home))
}

// subjectOf redacts only a title that would be refused in a push, since redaction masks some ordinary words too.
func subjectOf(task *state.Task) string {
	if redact.Committed(Visible(task.Title)) != "" {
		return fromWorker(task.Title)
	}
	return cmp.Or(Plain(task.Title), "Task "+string(task.ID))
}

// Signed is [Of] with the task's trailer. That has a paragraph to itself, so that git
// neither takes the worker's last lines for trailers nor rewrites them as such.
func Signed(task *state.Task) string { return Of(task) + "\n\n" + landed.Trailer(task.ID) }

// IsProposed reports whether the task's message is the worker's proposal.
func IsProposed(task *state.Task) bool { return proposalOf(task) != "" }

func proposalOf(task *state.Task) string {
	return cmp.Or(proposalIn(state.AccountsOf(task.Runs)), fromWorker(strings.Join(TakenFromCommits(task), "\n\n")))
}

// TakenFromCommits returns the messages that make up the task's own, if it is made of those of
// the worker's commits that a conflict has turned into uncommitted work.
func TakenFromCommits(task *state.Task) (texts []string) {
	if proposalIn(state.AccountsOf(task.Runs)) != "" {
		return nil
	}
	for _, resolution := range task.Lineage.Resolutions {
		texts = append(texts, resolution.Messages...)
	}
	return texts
}

// proposalIn returns the newest proposal that is about the whole task.
func proposalIn(accounts state.Accounts) string {
	for _, account := range slices.Backward(accounts) {
		if account.After == state.AfterFix || account.After == state.AfterResolution {
			continue
		}
		if proposal := fromWorker(account.CommitMessage); proposal != "" {
			return proposal
		}
	}
	return ""
}

// fromWorker redacts again, since a control character may have hidden a credential's shape.
func fromWorker(text string) string { return Redacted(Plain(text)) }

func join(subject, body string) string {
	return Harmless(strings.Join(strings.Fields(subject), " ") + "\n\n" + wrap(body))
}
