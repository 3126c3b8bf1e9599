package runner

import (
	"fmt"

	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/words"
	"github.com/git-deckent/git-deckent/state"
)

// PlannedCommit is a commit that a landing would add to the branch.
type PlannedCommit struct {
	Task state.TaskID `json:"task"`
	// Message is all of a new commit's, or the subject of a commit that the worker made. Own is true for the latter.
	Message string `json:"message"`
	Own     bool   `json:"own,omitempty"`
}

// Digest names a dry run's plan, for a front end that cannot keep the plan itself. It changes whenever [LandOptions.Shown] would refuse.
func (l *Landing) Digest() string {
	return message.Digest(fmt.Sprintln(l.Branch, l.Before, l.Tree, l.digest))
}

// describePlan adds what only a dry run tells: each task's tree, and the commits.
func (a *landAttempt) describePlan() {
	for i, step := range a.builder.Steps {
		id := step.Look.Task.ID
		a.result.Tasks[i].Tree = step.Look.Tree
		if step.Stacked != nil {
			a.result.Tasks[i].Tree = step.Stacked.Tree
		}
		for _, commit := range step.Carried {
			a.result.Commits = append(a.result.Commits, PlannedCommit{Task: id, Message: commit.Subject, Own: true})
		}
		for _, text := range step.NewMessages() {
			a.result.Commits = append(a.result.Commits, PlannedCommit{Task: id, Message: text})
		}
	}
}

// digestOfPlan changes with anything that the steps would land, and with what their workers say of it.
func digestOfPlan(steps []land.Step) string {
	var plan []byte
	for _, step := range steps {
		task := step.Look.Task
		plan = fmt.Appendln(plan, task.ID, step.Method, step.Tree, step.Look.Head, words.OfMessage(task), words.OfAccount(task.Runs))
	}
	return message.Digest(string(plan))
}

// isAsShown reports whether the landing is what a dry run had planned. One that has been through JSON has no digest.
func (l *Landing) isAsShown(shown *Landing) bool {
	return l.Branch == shown.Branch && l.Before == shown.Before && l.Tree == shown.Tree && (shown.digest == "" || l.digest == shown.digest)
}
