package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/words"
	"github.com/git-deckent/git-deckent/state"
)

// addWords gives the review's commits their bodies, fit to be printed, and notes which words it shows.
func (r *Runner) addWords(ctx context.Context, work *Review) (err error) {
	task := work.look.Task
	var commits []gitops.Commit
	if work.SinceLast { // the report lacks a commit of which only the message is new
		commits, err = words.Commits(ctx, r.Repo, work.look)
	} else {
		commits, err = words.WithBodies(ctx, r.Repo, work.Commits)
	}
	digests := words.OfCommits(task.ID, commits)
	shown := []gitops.Commit{}
	for i, commit := range commits {
		if words.AnyUnread(task, digests[i]) || slices.ContainsFunc(work.Commits, func(c gitops.Commit) bool { return c.ID == commit.ID }) {
			commit.Subject = journal.Statement(commit.Subject)
			commit.Body = journal.Statement(commit.Body)
			shown = append(shown, commit)
		}
	}
	work.Commits = shown
	work.words = slices.Concat(digests, words.OfAccount(task.Runs), words.InMessage(task))
	return err
}

// AccountID changes whenever the worker's account, the commit message or the message of one of its commits does.
func (r *Review) AccountID() string { return message.Digest(strings.Join(r.words, " ")) }

// markWordsSeen notes the account and the messages as a review has shown them.
func (r *Runner) markWordsSeen(read *Review) error {
	task := read.look.Task
	message := words.OfMessage(task)
	if len(task.Lineage.SeenWords) > 0 && task.Lineage.SeenMessage == message && !words.AnyUnread(task, read.words...) {
		return nil
	}
	_, err := r.Store.EditTask(task.ID, func(t *state.Task) {
		t.Lineage.SeenMessage = message
		words.MarkRead(t, read.words)
	})
	return err
}

// markResolversSeen notes what the agent said while it resolved clashes, and a commit message that came of that, and none of its other words.
func markResolversSeen(task *state.Task) {
	if len(task.Lineage.SeenWords) == 0 {
		return
	}
	resolvers := slices.DeleteFunc(slices.Clone(task.Runs), func(run state.Run) bool { return !run.Resolves })
	read := words.OfAccount(resolvers)
	if len(message.TakenFromCommits(task)) > 0 {
		read = append(read, words.InMessage(task)...)
		task.Lineage.SeenMessage = words.OfMessage(task)
	}
	words.MarkRead(task, slices.Concat(task.Lineage.SeenWords, read))
}

// hasUnreadWords reports whether the account or the commit message has changed since the task was read.
func hasUnreadWords(task *state.Task) bool {
	return len(task.Lineage.SeenWords) > 0 && (MessageUnread(task) || words.AnyUnread(task, words.OfAccount(task.Runs)...))
}
