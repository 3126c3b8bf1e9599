//go:build unix

package agent_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/claude"
	"github.com/git-deckent/git-deckent/runner/agent/codex"
	"github.com/git-deckent/git-deckent/state"
)

const (
	claudeWork = `{"type":"system","subtype":"init","session_id":"s","model":"m"}
{"type":"assistant","message":{"id":"1","usage":{"input_tokens":5,"output_tokens":2},"content":[{"type":"text","text":"Hi"},{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":[{"text":"a"}]}]}}
`
	claudeAsks = `{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"ls"}}}
{"type":"control_request","request_id":"q","request":{"subtype":"can_use_tool","tool_name":"AskUserQuestion","input":{"questions":[{"question":"?"}]}}}
`
	codexOpens = `{"id":1,"result":{"userAgent":"a/1 b"}}
{"id":2,"result":{"config":{}}}
{"id":3,"result":{"thread":{"id":"s"}}}
{"id":4,"result":{"turn":{"id":"u"}}}
`
	codexWork = `{"method":"item/started","params":{"threadId":"s","item":{"id":"i","type":"commandExecution","command":"/bin/sh -c ls"}}}
{"method":"item/completed","params":{"threadId":"s","item":{"type":"agentMessage","text":"Hi"}}}
{"method":"thread/tokenUsage/updated","params":{"threadId":"s","tokenUsage":{"total":{"inputTokens":5}}}}
`
	codexAsks = `{"id":0,"method":"item/commandExecution/requestApproval","params":{"command":"ls"}}
{"id":"e","method":"mcpServer/elicitation/request","params":{"message":"?"}}
`
	codexEnds = `{"method":"turn/completed","params":{"threadId":"s","turn":{"id":"u","status":"completed"}}}`
)

func FuzzClaudeStream(f *testing.F) {
	fuzzStreams(f, claude.Adapter{}, func(l streamLine) bool { return l.Type == "result" && !l.IsError }, map[string]bool{
		claudeWork + `{"type":"result","total_cost_usd":0.5}`:                true,
		claudeAsks + claudeWork + `{"type":"result"}`:                        true,
		`{"type":"result","total_cost_usd":-1,"usage":{"output_tokens":-1}}`: true,
		claudeWork: false,
		`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800000000000}}
{"type":"result","is_error":true,"api_error_status":429}`: false,
	})
}

func FuzzCodexStream(f *testing.F) {
	fuzzStreams(f, codex.Adapter{}, func(l streamLine) bool { return l.Type == "turn.completed" || l.Params.Turn.Status == "completed" }, map[string]bool{
		codexOpens + codexWork + codexEnds:             true,
		codexOpens + codexAsks + codexWork + codexEnds: true,
		codexOpens + codexWork:                         false,
		codexOpens + `{"method":"account/rateLimits/updated","params":{"rateLimits":{"primary":{"usedPercent":100,"resetsAt":1800000000000}}}}
{"method":"turn/completed","params":{"threadId":"s","turn":{"id":"u","status":"failed","error":{"message":"usage limit"}}}}`: false,
		`{"type":"thread.started","thread_id":"s"}
{"type":"item.completed","item":{"type":"file_change","status":"completed","changes":[{"path":"/w/a"}]}}
{"type":"turn.completed","usage":{"input_tokens":5}}`: true,
	})
}

// streamLine is as much of either protocol as the properties need.
type streamLine struct {
	Type     string
	IsError  bool `json:"is_error"`
	Params   struct{ Turn struct{ Status string } }
	Response struct{ Response struct{ Behavior string } }
	Result   struct{ Decision, Action string }
}

func linesOf(stream string) (lines []streamLine) {
	for text := range strings.Lines(stream) {
		var line streamLine
		_ = json.Unmarshal([]byte(strings.TrimSpace(text)), &line)
		lines = append(lines, line)
	}
	return lines
}

// fuzzStreams holds an adapter to what must be true whatever its agent prints.
// Each seed comes with whether it ends well.
func fuzzStreams(f *testing.F, adapter agent.Adapter, saysDone func(streamLine) bool, seeds map[string]bool) {
	for stream := range seeds {
		f.Add(stream, uint8(6))
	}
	f.Fuzz(func(t *testing.T, stream string, chunk uint8) {
		whole := play(t, adapter, stream, len(stream)+1)
		if endsWell, isSeed := seeds[stream]; isSeed {
			require.Equal(t, endsWell, whole.err == nil, "%v", whole.err)
		}
		if whole.err == nil {
			require.True(t, slices.ContainsFunc(linesOf(stream), saysDone), "a success that the agent never reported")
		} else if failure, ok := errors.AsType[*state.Failure](whole.err); ok {
			_, err := json.Marshal(failure)
			require.NoError(t, err, "a failure that no record can hold")
		}
		for _, event := range whole.events {
			if usage := event.Params.Usage; usage != nil {
				require.True(t, usage.InputTokens >= 0 && usage.OutputTokens >= 0 && usage.CostUSD >= 0, "a refund: %v", usage)
			}
		}
		for _, sent := range linesOf(whole.sent.String()) {
			require.NotEqual(t, "allow", sent.Response.Response.Behavior, "everything was rejected")
			require.NotContains(t, []string{sent.Result.Decision, sent.Result.Action}, "accept", "everything was rejected")
		}

		// A reply overtakes the lines behind its request, or does not.
		if parts := play(t, adapter, stream, int(chunk)+1); !whole.asked && !parts.asked {
			require.Equal(t, whole.events, parts.events)
			require.Equal(t, whole.err == nil, parts.err == nil)
		}
	})
}

// player is a host that rejects every request. Its programs print a stream and end.
type player struct {
	stream string
	chunk  int

	reading sync.WaitGroup
	mu      sync.Mutex
	events  []state.Event
	sent    bytes.Buffer
	asked   bool
	err     error
}

func play(t *testing.T, adapter agent.Adapter, stream string, chunk int) *player {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	p := &player{stream: stream, chunk: chunk}
	p.err = adapter.Run(ctx, agent.Job{Name: "agent", Command: []string{"agent"}, Prompt: "Work", Dir: "/w"}, p)
	require.NoError(t, ctx.Err(), "the adapter outlived its agent")
	p.reading.Wait()
	return p
}

func (p *player) Start(program agent.Program) (agent.Process, error) {
	fd, err := syscall.Dup(int(program.Stdin.(*os.File).Fd())) // as a child would have its own
	if err != nil {
		return nil, err
	}
	p.reading.Go(func() {
		stdin := os.NewFile(uintptr(fd), "stdin")
		defer stdin.Close()
		sent, _ := io.ReadAll(stdin)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.sent.Write(sent)
	})
	done := make(printer)
	go func() {
		defer close(done)
		for part := range slices.Chunk([]byte(p.stream), p.chunk) {
			_, _ = program.Stdout.Write(part)
		}
	}()
	return done, nil
}

func (p *player) Emit(kind state.EventType, params state.EventParams) {
	if kind != state.EventOutput { // which is logged beside the protocol, in no order with it
		p.mu.Lock()
		defer p.mu.Unlock()
		p.events = append(p.events, state.Event{Type: kind, Params: params})
	}
}

func (p *player) Ask(_ context.Context, _ state.Ask, deliver func(state.Reply) error) error {
	p.mu.Lock()
	p.asked = true
	p.mu.Unlock()
	return deliver(state.Reply{})
}

type printer chan struct{}

func (p printer) Done() <-chan struct{} { return p }
func (printer) Err() error              { return nil }
func (printer) Stop()                   {}
