package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// request has the fields of all the requests that Codex makes.
type request struct {
	ThreadID, TurnID, ItemID, Reason string

	Kind, Command, Cwd     string
	NetworkApprovalContext *struct{ Host string }
	GrantRoot              string
	Permissions            json.RawMessage
	AdditionalPermissions  *struct{}
	ServerName, Message    string
	URL                    string
	Questions              []question
}

// respond words a reply as the result of a request.
type respond func(state.Reply) any

// request puts a request of Codex's to the host, without waiting for the reply.
func (s *server) request(message incoming) {
	var r request
	malformed := json.Unmarshal(message.Params, &r)
	ask := state.Ask{Kind: state.Approval, Reason: r.Reason}
	var result respond
	switch message.Method {
	case "item/commandExecution/requestApproval":
		ask = r.commandAsk()
		result = decide
	case "item/fileChange/requestApproval":
		ask = s.editAsk(r)
		result = decide
	case "item/permissions/requestApproval":
		ask.Summary = "permissions for this turn: " + string(r.Permissions)
		ask.LeavesSandbox = true
		result = r.grant
	case "mcpServer/elicitation/request":
		ask.Summary = strings.TrimSpace(r.ServerName + ": " + r.Message + " " + r.URL)
		result = elicit
	case "item/tool/requestUserInput":
		ask = r.questionAsk()
		result = answerQuestions
	default:
		s.warn("a request of an unknown kind was refused: " + message.Method)
		s.post(outgoing{ID: message.ID, Error: &rpcError{codeUnknownMethod, "unknown method"}})
		return
	}
	if malformed != nil { // nobody may approve what was only partly understood
		s.warn("a request that was not understood was refused: " + message.Method)
		s.post(outgoing{ID: message.ID, Error: &rpcError{codeInvalidParams, malformed.Error()}})
		return
	}

	s.ask(string(message.ID), ask, func(ctx context.Context, reply state.Reply) error {
		// The reason goes first, so that the model hears both at once.
		if !reply.Approved && reply.Reason != "" {
			if err := s.handOver(ctx, answer{text: wire.Rejection(ask, reply.Reason), rejected: &r}); err != nil {
				return err
			}
		}
		return s.conn.Send(outgoing{ID: message.ID, Result: result(reply)})
	})
}

// ask opens a request, unless one with that id is open, and reports whether it
// did. Unless the request is withdrawn, send is called once.
func (s *server) ask(id string, ask state.Ask, send func(context.Context, state.Reply) error) bool {
	if _, open := s.withdraw[id]; open {
		return false
	}
	ctx, withdraw := context.WithCancel(context.Background())
	s.withdraw[id] = withdraw
	s.asking.Go(func() {
		sent := false
		err := s.host.Ask(ctx, ask, func(reply state.Reply) error {
			sent = true
			return send(ctx, reply)
		})
		if err != nil && !sent && ctx.Err() == nil {
			s.warn("a request was rejected because it could not be put to you: " + err.Error())
			_ = send(ctx, state.Reply{}) // or the run would wait for ever
		}
	})
	return true
}

// commandAsk names a Command only if running it is all that is asked for, since
// a command may have been approved beforehand.
func (r request) commandAsk() state.Ask {
	command := unwrap(r.Command)
	ask := state.Ask{Kind: state.Approval, Summary: cmp.Or(command, "a command that Codex did not name"), Reason: r.Reason}
	// A request gives the words of one of the user's rules, or else why the model wants to leave the sandbox.
	ask.AlwaysAsk = strings.HasPrefix(r.Reason, "`") && strings.Contains(r.Reason, "` requires approval")
	ask.LeavesSandbox = r.Reason != "" && !ask.AlwaysAsk || r.NetworkApprovalContext != nil || r.AdditionalPermissions != nil
	switch {
	case r.NetworkApprovalContext != nil:
		ask.Summary = "network access to " + r.NetworkApprovalContext.Host + " for " + ask.Summary
	case r.Kind != "" && r.Kind != "command":
		ask.Summary = r.Kind + ": " + ask.Summary
	default:
		ask.Command = command
		ask.Dir = r.Cwd
	}
	return ask
}

// editAsk takes the paths and their content from the start of the edit, as the request has neither.
func (s *server) editAsk(r request) state.Ask {
	ask := state.Ask{Kind: state.Approval, Summary: "edit files that Codex did not name", Reason: r.Reason}
	step := s.underWay[stepKey(r.ThreadID, r.ItemID)]
	ask.Paths = step.paths()
	ask.Edits = s.editsOf(step)
	if len(ask.Paths) > 0 {
		ask.Summary = "edit " + strings.Join(s.shorten(ask.Paths), ", ")
	}
	if r.GrantRoot != "" {
		ask.Summary = ask.Summary + ", and anything under " + r.GrantRoot
		ask.Paths = nil
		ask.LeavesSandbox = true
	}
	return ask
}

// decide approves just this once: Codex's other decisions outlast the request.
func decide(reply state.Reply) any {
	return struct {
		Decision string `json:"decision"`
	}{acceptOrDecline(reply)}
}

func elicit(reply state.Reply) any {
	return struct {
		Action  string   `json:"action"`
		Content struct{} `json:"content"`
	}{Action: acceptOrDecline(reply)}
}

func (r request) grant(reply state.Reply) any {
	granted := json.RawMessage("{}")
	if reply.Approved {
		granted = r.Permissions
	}
	return struct {
		Permissions json.RawMessage `json:"permissions"`
		Scope       string          `json:"scope"`
	}{granted, "turn"}
}

func acceptOrDecline(reply state.Reply) string {
	if reply.Approved {
		return "accept"
	}
	return "decline"
}
