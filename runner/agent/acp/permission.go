package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// requestPermission puts a request to the host, without holding up the agent's other messages.
func (c *client) requestPermission(m message) {
	var request struct {
		Call    toolCall               `json:"toolCall"`
		Options []sdk.PermissionOption `json:"options"`
	}
	_ = json.Unmarshal(m.Params, &request)
	ask := c.log.describe(request.Call)
	ask.AlwaysAsk = c.singledOut(ask)

	answered := false
	answer := func(outcome sdk.RequestPermissionOutcome) error {
		answered = true
		return c.respond(m, sdk.RequestPermissionResponse{Outcome: outcome})
	}
	// An "always" option would outlast the run in the user's configuration, so none is ever picked.
	deliver := func(reply state.Reply) error {
		kind := sdk.PermissionOptionKindRejectOnce
		if reply.Approved {
			kind = sdk.PermissionOptionKindAllowOnce
		}
		i := slices.IndexFunc(request.Options, func(option sdk.PermissionOption) bool { return option.Kind == kind })
		c.log.decide(request.Call.ID, reply.Approved && i >= 0)
		if !reply.Approved && reply.Reason != "" {
			c.log.keepReason(wire.Rejection(ask, reply.Reason))
		}
		if i >= 0 {
			return answer(sdk.NewRequestPermissionOutcomeSelected(request.Options[i].OptionId))
		}
		if reply.Approved {
			c.warn("%s offers no way to approve this only once, so it was not approved: %s", c.job.Name, ask.Summary)
		}
		return answer(sdk.NewRequestPermissionOutcomeCancelled())
	}

	ctx, withdraw := context.WithCancel(c.asking)
	c.withdraw.Store(string(m.ID), withdraw)
	c.answering.Go(func() {
		defer withdraw()
		if c.job.ReadOnly {
			_ = deliver(state.Reply{})
		} else if ctx.Err() == nil {
			_ = c.host.Ask(ctx, ask, deliver)
		}
		if !answered {
			_ = answer(sdk.NewRequestPermissionOutcomeCancelled())
		}
	})
}

// cancelRequest withdraws a request that the agent no longer needs a reply to.
func (c *client) cancelRequest(params json.RawMessage) {
	var cancel struct {
		ID json.RawMessage `json:"requestId"`
	}
	_ = json.Unmarshal(params, &cancel)
	if withdraw, open := c.withdraw.LoadAndDelete(string(cancel.ID)); open {
		withdraw.(context.CancelFunc)()
	}
}

// describe says what a request asks for. A command or paths may be approved
// with no human looking, so it gives them only when they are all that is asked for.
func (a *activity) describe(call toolCall) state.Ask {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.upsert(call)
	ask := state.Ask{Kind: state.Approval, Summary: cmp.Or(t.command, t.title, "a tool that the agent did not name")}
	var input toolInput
	exact := json.Unmarshal(call.Input, &input) == nil
	text, diffed := call.content()

	// The request's kind counts, not the call's: OpenCode asks apart for leave to reach outside the checkout.
	switch vendor := vendorOf(a.job); cmp.Or(call.Kind, t.kind) {
	case sdk.ToolKindExecute:
		switch {
		case vendor == gemini:
			ask.Reason = text
			if runsInCheckout(text, a.job.Dir) {
				ask.Command = call.Title
			}
		case !exact:
		case vendor == openCode, onlyKeys(call.Input, "command", "description", "timeout", "cwd", "workdir"):
			ask.Command = input.Command
		case len(input.Commands) == 1 && onlyKeys(call.Input, "commands"):
			ask.Command = input.Commands[0]
		}
		if ask.Command != "" && t.dir != "" {
			ask.Dir = a.absolute(t.dir)
		}
	case sdk.ToolKindEdit:
		ask.Edits = t.edits
		// A diff shows what is to be written. Cline sends none, but its editor takes one path.
		if len(diffed) > 0 || vendor == openCode && len(call.Locations) > 0 || vendor == cline && input.Path != "" {
			ask.Paths = slices.Clone(t.paths)
			ask.Summary = strings.Join(a.relative(t.paths), ", ")
		}
	default:
		if call.Kind != t.kind && len(t.paths) > 0 {
			ask.Reason = "it reaches " + strings.Join(t.paths, ", ")
		}
	}
	return ask
}

// runsInCheckout reads Gemini's note on a command, which opens with the folder that it runs in.
func runsInCheckout(note, dir string) bool {
	return strings.HasPrefix(note, "[current working directory "+dir+"]")
}

// onlyKeys reports whether an input has nothing else that could change what runs.
func onlyKeys(input json.RawMessage, known ...string) bool {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(input, &fields)
	for _, key := range known {
		delete(fields, key)
	}
	return len(fields) == 0
}

// decide notes the reply to a request about a call.
func (a *activity) decide(id string, approved bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.tools[id]
	if approved {
		t.running = true
	} else {
		t.outcome = state.StepRejected
		t.output = ""
		a.rejected = true
	}
	a.report(t)
}
