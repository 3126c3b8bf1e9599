package mcp

import (
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// taskSummary is a task without its prompt, runs and evidence, which would fill
// a model's context a dozen times as fast.
type taskSummary struct {
	ID           state.TaskID   `json:"id"`
	Title        string         `json:"title"`
	State        state.State    `json:"state"`
	Status       state.Status   `json:"status"`
	Verdict      state.Verdict  `json:"verdict,omitempty"`
	Verified     bool           `json:"verified"`
	Reasons      []string       `json:"reasons,omitempty"`
	Stale        bool           `json:"stale,omitempty"`
	Landed       bool           `json:"landed,omitempty"`
	Broken       string         `json:"broken,omitempty"`
	Size         state.Size     `json:"size,omitzero"`
	Model        string         `json:"model,omitempty"`
	Scope        *state.Scope   `json:"scope,omitempty"`
	Dependencies []state.TaskID `json:"dependencies,omitempty"`
	BlockedBy    []state.TaskID `json:"blockedBy,omitempty"`
	// Requests are for the user to answer.
	Requests []state.Request `json:"requests,omitempty"`
}

func summaryOf(v *runner.View) taskSummary {
	summary := taskSummary{
		ID: v.ID, Title: v.Title, State: v.State, Status: v.Status, Verdict: v.Verdict, Verified: v.Verified, Reasons: v.Reasons(),
		Stale: v.Stale, Landed: v.Landed, Broken: v.Broken, Size: v.Size,
		Model: v.Model, Dependencies: v.Dependencies, BlockedBy: v.BlockedBy, Requests: v.Pending(),
	}
	if len(v.Scope.Directories)+len(v.Scope.FilesWrite) > 0 {
		summary.Scope = &v.Scope
	}
	return summary
}

func summariesOf(views []*runner.View) []taskSummary {
	summaries := make([]taskSummary, len(views))
	for i, view := range views {
		summaries[i] = summaryOf(view)
	}
	return summaries
}

// summarized gives a sprint with its tasks in short, and its fixes by id.
func summarized(sprint *brain.Sprint, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	fixes := make([]state.TaskID, len(sprint.Fixes))
	for i, fix := range sprint.Fixes {
		fixes[i] = fix.ID
	}
	return struct {
		*brain.Sprint
		Tasks []taskSummary  `json:"tasks"`
		Fixes []state.TaskID `json:"fixes"`
	}{sprint, summariesOf(sprint.Tasks), fixes}, nil
}
