package mcp

import (
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

// taskSummary is a task without its prompt, runs and evidence, which would fill
// a model's context a dozen times as fast.
type taskSummary struct {
	ID           state.TaskID       `json:"id"`
	Title        string             `json:"title"`
	Standing     ops.Standing       `json:"standing"`
	Why          string             `json:"why,omitempty"`
	Needs        ops.NeedKind       `json:"needs,omitempty"`
	Actions      []ops.Action       `json:"actions"`
	Withheld     []ops.Withheld     `json:"withheld,omitempty"`
	Next         []ops.Step         `json:"next"`
	Advice       string             `json:"advice,omitempty"`
	State        state.State        `json:"state"`
	Status       state.Status       `json:"status"`
	Verdict      state.Verdict      `json:"verdict,omitempty"`
	Verified     bool               `json:"verified"`
	Reasons      []string           `json:"reasons,omitempty"`
	Stale        bool               `json:"stale,omitempty"`
	Landed       bool               `json:"landed,omitempty"`
	Broken       string             `json:"broken,omitempty"`
	Size         state.Size         `json:"size,omitzero"`
	Model        string             `json:"model,omitempty"`
	Executor     string             `json:"executor,omitempty"`
	Scope        *state.Scope       `json:"scope,omitempty"`
	Dependencies []state.TaskID     `json:"dependencies,omitempty"`
	BlockedBy    []state.TaskID     `json:"blockedBy,omitempty"`
	Concerns     []state.Concern    `json:"concerns,omitempty"`
	Published    *state.Published   `json:"published,omitempty"`
	PullRequest  *state.PullRequest `json:"pullRequest,omitempty"`
	Issue        *state.Issue       `json:"issue,omitempty"`
	// Requests are for the user to answer.
	Requests []state.Request `json:"requests,omitempty"`
}

func summaryOf(t *ops.Task) taskSummary {
	summary := taskSummary{
		ID: t.ID, Title: t.Title, Standing: t.Standing, Why: t.Why, Needs: t.Needs, Actions: t.Actions, Withheld: t.Withheld, Next: t.Next, Advice: t.Advice,
		State: t.State, Status: t.Status, Verdict: t.Verdict, Verified: t.Verified, Reasons: t.Reasons(),
		Stale: t.Stale, Landed: t.Landed, Broken: t.Broken, Size: t.Size,
		Model: t.Model, Executor: t.Executor, Dependencies: t.Dependencies, BlockedBy: t.BlockedBy, Requests: t.Pending(),
		Published: t.Published, PullRequest: t.PullRequest, Issue: t.Issue,
	}
	for i := range summary.Requests {
		summary.Requests[i].Edits = nil // they are long, and only the user can act on them
	}
	if t.Evidence != nil {
		summary.Concerns = t.Evidence.Concerns
	}
	if len(t.Scope.Directories)+len(t.Scope.FilesWrite) > 0 {
		summary.Scope = &t.Scope
	}
	return summary
}

func summariesOf(tasks []*ops.Task) []taskSummary {
	summaries := make([]taskSummary, len(tasks))
	for i, task := range tasks {
		summaries[i] = summaryOf(task)
	}
	return summaries
}

// summarized gives a sprint with its tasks in short, and its fixes by id.
func summarized(sprint *ops.Sprint, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return struct {
		*ops.Sprint
		Tasks []taskSummary  `json:"tasks"`
		Fixes []state.TaskID `json:"fixes"`
	}{sprint, summariesOf(sprint.Tasks), fixesOf(sprint)}, nil
}

func fixesOf(sprint *ops.Sprint) []state.TaskID {
	fixes := make([]state.TaskID, len(sprint.Fixes))
	for i, fix := range sprint.Fixes {
		fixes[i] = fix.ID
	}
	return fixes
}
