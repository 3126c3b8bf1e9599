package pulls

import (
	"cmp"
	"errors"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Result is what [Publish] did, or would do.
type Result struct {
	DryRun bool      `json:"dryRun"`
	Pulls  []Outcome `json:"pulls"`
	// Skipped lists a sprint's tasks that have not passed, or have been cleaned.
	Skipped []state.TaskID `json:"skipped"`
}

// Action is what became of one pull request.
type Action string

// The actions.
const (
	Opened  Action = "opened"
	Updated Action = "updated"
	// Pushed is for a remote that is no known forge.
	Pushed    Action = "pushed"
	Unchanged Action = "unchanged"
	// Merged and Closed pull requests are left as they are.
	Merged Action = "merged"
	Closed Action = "closed"
	// Empty is for tasks with no work that the base lacks.
	Empty  Action = "empty"
	Failed Action = "failed"
)

// Outcome is what became of the tasks that share one pull request.
type Outcome struct {
	Tasks  []state.TaskID `json:"tasks"`
	Action Action         `json:"action"`
	Title  string         `json:"title"`
	// PullRequest is nil if nothing has been pushed.
	PullRequest *state.PullRequest `json:"pullRequest,omitempty"`
	// Body is, in a dry run, that of a pull request which would be opened.
	Body     string                 `json:"body,omitempty"`
	Checks   []state.CheckResult    `json:"checks,omitempty"`
	Concerns []runner.LandedConcern `json:"concerns,omitempty"`

	// Err is why it has failed. Error and Hint are its words.
	Err   error  `json:"-"`
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`
}

// of completes the outcome with how the branch stands now, and with the error if there is one.
func (o Outcome) of(b *Branch, err error) Outcome {
	o.Tasks = b.IDs()
	o.Title = cmp.Or(o.Title, titleOf(b.Tasks, ""))
	o.PullRequest = b.Pull()
	if err == nil {
		return o
	}
	o.Action = Failed
	o.Err = err
	o.Error = err.Error()
	if hinted := interface{ Hint() string }(nil); errors.As(err, &hinted) {
		o.Hint = hinted.Hint()
	}
	return o
}
