package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

const (
	shellTool    = "Bash"
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// request passes a control request to the host, without holding up the lines behind it.
func (t *turn) request(ctx context.Context, id string, r request) {
	if r.Subtype != "can_use_tool" { // unanswered, it would wait for ever
		t.send(outgoing{Type: "control_response", Response: response{Subtype: "error", RequestID: id, Error: "not supported"}})
		return
	}
	ctx, withdraw := context.WithCancel(ctx)
	t.withdraw[id] = withdraw
	ask := t.describe(r)
	t.asking.Go(func() {
		defer withdraw()
		ask.AlwaysAsk = ask.Kind == state.Approval && t.needsPerson(ctx, r, ask)
		var sendErr error
		err := t.host.Ask(ctx, ask, func(reply state.Reply) error {
			decided := decide(r, ask, reply)
			if decided.Behavior == "deny" {
				t.rejected.Store(r.ToolUseID, true)
			}
			sendErr = t.conn.Send(outgoing{Type: "control_response", Response: response{Subtype: "success", RequestID: id, Decision: decided}})
			return sendErr
		})
		// If sending failed, the way that the agent ended says more.
		if err != nil && sendErr == nil && ctx.Err() == nil {
			select {
			case t.broken <- fmt.Errorf("get a reply for Claude Code: %w", err):
			default:
			}
		}
	})
}

// describe says exactly what is asked. Only Claude Code's own tools get a
// command or paths, by which the host may approve them unasked.
func (t *turn) describe(r request) state.Ask {
	input := decode[toolInput](r.Input)
	switch path := input.edited(r.Tool, t.job); {
	case r.Tool == questionTool:
		ask := state.Ask{Kind: state.Question, Questions: fields(input.Questions)}
		for _, field := range ask.Questions {
			ask.Summary = strings.TrimSpace(ask.Summary + " " + field.Text)
		}
		return ask
	case r.Tool == shellTool:
		ask := state.Ask{Kind: state.Approval, Summary: input.Command, Command: input.Command, Reason: input.Description}
		if input.Unsandboxed || r.ReasonType == "sandboxOverride" {
			ask.LeavesSandbox = true
			ask.Reason = strings.TrimSpace(ask.Reason + " (outside the sandbox)")
		}
		return ask
	case r.Tool == planTool:
		return state.Ask{Kind: state.Approval, Summary: "carry out this plan:\n" + cmp.Or(input.Plan, "(Claude Code has written none)")}
	case path != "":
		return state.Ask{Kind: state.Approval, Summary: "edit " + t.short(path), Paths: []string{path}, Edits: editsOf(r, t.short(path))}
	}
	return state.Ask{Kind: state.Approval, Summary: r.Tool + " " + string(r.Input)}
}

// fields names each question by its header if that is a plain word of its own, and else by its number.
func fields(questions []question) []state.Field {
	plain := regexp.MustCompile(`^[a-z]+$`) // no digits, so never another's number
	headers := map[string]int{}
	for _, q := range questions {
		headers[strings.ToLower(q.Header)]++
	}
	fields := make([]state.Field, len(questions))
	for i, q := range questions {
		field := wire.Field(strings.ToLower(q.Header), q.Text, q.Options)
		field.Multiple = q.Multiple
		if headers[field.ID] > 1 || !plain.MatchString(field.ID) {
			field.ID = fmt.Sprintf("q%d", i+1)
		}
		fields[i] = field
	}
	return fields
}

func decide(r request, ask state.Ask, reply state.Reply) decision {
	if ask.Kind == state.Approval {
		if reply.Approved {
			return decision{Behavior: "allow"}
		}
		if reply.Reason != "" {
			return decision{Behavior: "deny", Message: "This was rejected. The reason: " + reply.Reason}
		}
		return decision{Behavior: "deny", Message: "The user rejected this. Do not try to get the same effect in another way."}
	}
	input := decode[map[string]json.RawMessage](r.Input)
	if input == nil || len(ask.Questions) == 0 || slices.ContainsFunc(ask.Questions, func(f state.Field) bool { return reply.Answers[f.ID] == "" }) {
		return decision{Behavior: "deny", Message: strings.TrimSpace("The user gave no answer. " + reply.Reason)}
	}
	answers := map[string]string{}
	for _, field := range ask.Questions {
		answers[field.Text] = reply.Answers[field.ID]
	}
	input["answers"], _ = json.Marshal(answers) // strings always encode
	return decision{Behavior: "allow", Input: input}
}
