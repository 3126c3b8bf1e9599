package claude

import (
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// report turns a line into events.
func (t *turn) report(l line) {
	switch l.Type {
	case "system":
		t.system(l)
	case "assistant":
		t.assistant(l)
	case "user":
		for _, b := range l.Message.Content {
			if use, known := t.tools[b.ToolUseID]; known && b.Type == "tool_result" {
				delete(t.tools, use.ID)
				t.toolEnded(use, b)
			}
		}
	case "rate_limit_event":
		if l.Limit.Status == "rejected" && l.Limit.ResetsAt > 0 {
			t.resets = wire.Time(l.Limit.ResetsAt)
		} else if l.Limit.Status == "allowed_warning" {
			t.host.Emit(state.EventWarning, state.EventParams{Text: "Claude Code's quota is nearly used up"})
		}
	case "result":
		t.finalUsage(l)
	}
}

// finalUsage takes the highest of three counts. An aborted result may count less
// than the messages did, and only the session's count has all calls of subagents.
func (t *turn) finalUsage(result line) {
	spent := t.job.Spent
	cost := result.Cost
	if cost >= spent.CostUSD { // else the session has lost count, and started again from nothing
		cost -= spent.CostUSD
	}
	var session state.Usage
	for _, model := range result.Models {
		session = session.Plus(tokens(model).usage())
	}
	total := result.Usage.usage()
	t.setUsage(state.Usage{
		InputTokens:  max(total.InputTokens, t.usage.InputTokens, session.InputTokens-spent.InputTokens),
		OutputTokens: max(total.OutputTokens, t.usage.OutputTokens, session.OutputTokens-spent.OutputTokens),
		CostUSD:      cost,
	})
}

func (t *turn) system(l line) {
	switch l.Subtype {
	case "init":
		t.host.Emit(state.EventSession, state.EventParams{Session: l.Session, Version: l.Version, Model: l.Model})
	case "api_retry":
		text := fmt.Sprintf("the call to the model failed (%s); retry %d of %d", cause(l.Error, l.RetryStatus), l.Attempt, l.MaxRetries)
		t.host.Emit(state.EventWarning, state.EventParams{Text: text})
	case "model_fallback":
		t.host.Emit(state.EventWarning, state.EventParams{Text: "the model is not available, so Claude Code tries another"})
	}
}

func (t *turn) assistant(l line) {
	if l.Error != "" { // not the model's words; the result repeats them
		t.code = l.Error
		return
	}
	if !t.counted[l.Message.ID] { // each block of a message repeats its usage
		t.counted[l.Message.ID] = true
		t.setUsage(t.usage.Plus(l.Message.Usage.usage()))
	}
	for _, b := range l.Message.Content {
		switch {
		case b.Type == "text" && l.Parent == "" && strings.TrimSpace(b.Text) != "":
			t.host.Emit(state.EventMessage, state.EventParams{Text: b.Text})
		case b.Type != "tool_use" || b.Name == questionTool:
		case b.Name == shellTool:
			t.tools[b.ID] = b
			t.host.Emit(state.EventCommand, state.EventParams{Command: b.Input.Command, Status: state.StepStarted})
		case b.Input.edited(b.Name, t.job) != "":
			t.tools[b.ID] = b
		default:
			t.host.Emit(state.EventTool, state.EventParams{Name: b.Name, Text: t.short(b.Input.subject())})
		}
	}
}

func (t *turn) toolEnded(use, result block) {
	status := state.StepPassed
	if _, rejected := t.rejected.Load(use.ID); rejected {
		status = state.StepRejected
	} else if result.IsError {
		status = state.StepFailed
	}
	if use.Name != shellTool {
		t.host.Emit(state.EventFile, state.EventParams{Paths: []string{t.short(use.Input.edited(use.Name, t.job))}, Status: status})
		return
	}
	t.host.Emit(state.EventCommand, state.EventParams{Command: use.Input.Command, Status: status, Text: result.output()})
}

// short leaves the checkout out of a path that lies in it.
func (t *turn) short(path string) string {
	return wire.Short(t.job, path)
}

func (t *turn) setUsage(usage state.Usage) {
	usage = state.Usage{InputTokens: max(usage.InputTokens, 0), OutputTokens: max(usage.OutputTokens, 0), CostUSD: max(usage.CostUSD, 0)}
	t.usage = usage
	t.host.Emit(state.EventUsage, state.EventParams{Usage: &usage})
}

func (n tokens) usage() state.Usage {
	return state.Usage{InputTokens: n.Input + n.CacheRead + n.CacheWrite, OutputTokens: n.Output}
}
