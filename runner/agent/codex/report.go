package codex

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state"
)

// item is one step of a turn.
type item struct {
	ID, Type, Status string

	Text, Delivery string
	Questions      []struct {
		Title   string
		Options []string
	}

	Command, AggregatedOutput string
	Changes                   []change
	Server, Tool, Query       string

	Kind, AgentThreadID, AgentPath, Prompt string
	ReceiverThreadIDs                      []string
}

type change struct {
	Path string
	Kind struct {
		Type     string
		MovePath string `json:"move_path"`
	}
	// Diff is the plain content of a file that is added or deleted.
	Diff string
}

// paths returns every file that an edit writes or removes.
func (i item) paths() []string {
	var paths []string
	for _, change := range i.Changes {
		paths = append(paths, change.Path)
		if change.Kind.MovePath != "" {
			paths = append(paths, change.Kind.MovePath)
		}
	}
	return paths
}

// reporter turns what Codex does into the run's events.
type reporter struct {
	job  agent.Job
	host agent.Host
	// underWay has the commands and edits that have started and not ended.
	underWay map[string]item
}

func stepKey(thread, id string) string { return thread + "/" + id }

func (r *reporter) started(thread string, step item) {
	if step.Type != "commandExecution" && step.Type != "fileChange" {
		return
	}
	if r.underWay == nil {
		r.underWay = map[string]item{}
	}
	r.underWay[stepKey(thread, step.ID)] = step
	if step.Type == "commandExecution" {
		r.host.Emit(state.EventCommand, state.EventParams{Command: unwrap(step.Command), Status: state.StepStarted})
	}
}

func (r *reporter) completed(thread string, step item) {
	delete(r.underWay, stepKey(thread, step.ID))
	status := state.StepFailed
	switch step.Status {
	case "completed":
		status = state.StepPassed
	case "declined":
		status = state.StepRejected
	}
	switch step.Type {
	case "commandExecution":
		r.host.Emit(state.EventCommand, state.EventParams{Command: unwrap(step.Command), Status: status, Text: step.AggregatedOutput})
	case "fileChange":
		r.host.Emit(state.EventFile, state.EventParams{Paths: r.shorten(step.paths()), Status: status})
	case "mcpToolCall":
		r.host.Emit(state.EventTool, state.EventParams{Name: step.Server + "." + step.Tool, Status: status})
	case "webSearch":
		r.host.Emit(state.EventTool, state.EventParams{Name: "web search", Text: step.Query})
	}
}

// abandonSteps closes the steps whose end Codex never reported.
func (r *reporter) abandonSteps() {
	for _, key := range slices.Sorted(maps.Keys(r.underWay)) {
		step := r.underWay[key]
		step.Status = ""
		step.AggregatedOutput = "unfinished when the run ended"
		r.completed("", step)
	}
	r.underWay = nil
}

func (r *reporter) message(text string) {
	if text != "" {
		r.host.Emit(state.EventMessage, state.EventParams{Text: text})
	}
}

func (r *reporter) warn(text string) {
	if text != "" {
		r.host.Emit(state.EventWarning, state.EventParams{Text: text})
	}
}

// usage reports this run's part of the conversation's totals.
func (r *reporter) usage(input, output int64) {
	spent := r.job.Spent
	r.host.Emit(state.EventUsage, state.EventParams{Usage: &state.Usage{
		InputTokens: max(input-spent.InputTokens, 0), OutputTokens: max(output-spent.OutputTokens, 0),
	}})
}

// shorten names the files inside the checkout as git does.
func (r *reporter) shorten(paths []string) []string {
	short := slices.Clone(paths)
	for i, path := range paths {
		if inside, err := filepath.Rel(r.job.Dir, path); err == nil && filepath.IsLocal(inside) {
			short[i] = filepath.ToSlash(inside)
		}
	}
	return short
}
