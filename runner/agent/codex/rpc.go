package codex

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
)

// incoming is a response, a notification or a request of Codex's.
type incoming struct {
	ID     json.RawMessage `json:"id"` // raw, since Codex counts from 0
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *rpcError       `json:"error"`
}

type outgoing struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params any             `json:"params,omitempty"`
	Result any             `json:"result,omitempty"`
	Error  *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

const (
	codeUnknownMethod = -32601
	codeInvalidParams = -32602
)

// refusal is an error that Codex answered a call with.
type refusal struct{ agent, method, message string }

func (r *refusal) Error() string {
	return fmt.Sprintf("%s refused %s: %s", r.agent, r.method, r.message)
}

// call sends a request, and handles whatever else arrives until its response does.
func (s *server) call(ctx context.Context, method string, params, result any) error {
	s.calls++
	s.response = nil
	s.post(outgoing{ID: json.RawMessage(strconv.Itoa(s.calls)), Method: method, Params: params})
	for s.response == nil {
		if err := s.receive(ctx, nil); err != nil {
			return err
		}
	}
	if s.response.Error != nil {
		return &refusal{s.job.Name, method, s.response.Error.Message}
	}
	if err := json.Unmarshal(s.response.Result, result); err != nil {
		return fmt.Errorf("read %s's response to %s: %w", s.job.Name, method, err)
	}
	return nil
}

// post sends messages in order without waiting, so that a Codex which has
// stopped reading can still be stopped. A write fails only if Codex has gone,
// which receive reports.
func (s *server) post(message outgoing) {
	before := s.sent
	sent := make(chan struct{})
	s.sent = sent
	go func() {
		defer close(sent)
		if before != nil {
			<-before
		}
		_ = s.conn.Send(message)
	}()
}

// receive handles the next message from Codex, or the next of the answers.
func (s *server) receive(ctx context.Context, answers <-chan answer) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case given := <-answers:
		return s.passOn(ctx, given)
	case line, open := <-s.conn.Lines:
		if !open {
			return endedEarly(s.job, s.conn.Err())
		}
		var message incoming
		_ = json.Unmarshal(line, &message) // a field of an unknown shape stays empty
		switch {
		case message.Method != "" && message.ID != nil:
			s.request(message)
		case message.Method != "":
			s.notice(message)
		case string(message.ID) == strconv.Itoa(s.calls):
			s.response = &message
		}
		return nil
	}
}
