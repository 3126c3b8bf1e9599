package codex

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// execEvent is a line of "codex exec --json".
type execEvent struct {
	Type, Message string
	ThreadID      string `json:"thread_id"`
	Error         turnError
	Item          struct {
		item
		Message string
		Output  string `json:"aggregated_output"`
	}
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

// step returns the event's item as the app-server would have sent it.
func (e execEvent) step() item {
	step := e.Item.item
	step.AggregatedOutput = e.Item.Output
	step.Type = map[string]string{
		"command_execution": "commandExecution", "file_change": "fileChange", "mcp_tool_call": "mcpToolCall", "web_search": "webSearch",
	}[step.Type]
	return step
}

func execArgs(job agent.Job) []string {
	sandbox, _ := guards(job)
	args := slices.Concat(job.Command, []string{"exec", "--json", "--sandbox", sandbox})
	set := commonOverrides(job, savedServers(job))
	set["approval_policy"] = "never"
	for _, key := range slices.Sorted(maps.Keys(set)) {
		args = append(args, "-c", key+"="+inline(set[key]))
	}
	if job.Model != "" {
		args = append(args, "--model="+job.Model)
	}
	if sandbox == workspaceWrite {
		for _, dir := range job.Writable {
			args = append(args, "--add-dir", dir)
		}
	}
	if job.Session != "" {
		args = append(args, "resume", job.Session)
	}
	return append(args, "-") // as an argument, a prompt could pass for a flag or a subcommand
}

// inline writes a value as TOML, on one line.
func inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, inline(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, inline(key)+"="+inline(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprintf("%#v", value)
}

func runExec(ctx context.Context, job agent.Job, host agent.Host) error {
	r := &reporter{job: job, host: host}
	consequence := "whatever needs one is rejected"
	if sandbox, _ := guards(job); sandbox == noSandbox {
		consequence = "commands run unasked, with their writes confined"
	}
	r.warn("running 'codex exec' instead of the app-server, so approvals cannot be taken: " + consequence)

	conn, err := wire.Start(host, execArgs(job))
	if err != nil {
		return err
	}
	defer r.abandonSteps()
	defer conn.Close(grace)
	go func() {
		_, _ = io.WriteString(conn, job.Prompt) // fails only if Codex has gone
		conn.CloseInput()
	}()
	for {
		select {
		case <-ctx.Done():
			conn.Close(0) // its input is closed already, so only a signal stops it
			return context.Cause(ctx)
		case line, open := <-conn.Lines:
			if !open {
				return endedEarly(job, conn.Err())
			}
			var event execEvent
			_ = json.Unmarshal(line, &event) // a field of an unknown shape stays empty
			r.execEvent(event)
			switch event.Type {
			case "turn.completed":
				return nil
			case "turn.failed":
				return event.Error.failure(job.Name, time.Time{})
			}
		}
	}
}

func (r *reporter) execEvent(event execEvent) {
	switch event.Type {
	case "thread.started":
		if r.job.Session != "" && event.ThreadID != r.job.Session {
			r.warn("the earlier conversation was not found, so this is a new one")
			r.job.Spent = state.Usage{}
		}
		r.host.Emit(state.EventSession, state.EventParams{Session: event.ThreadID, Model: r.job.Model})
	case "item.started":
		r.started("", event.step())
	case "item.completed":
		switch event.Item.Type {
		case "agent_message":
			r.message(event.Item.Text)
		case "error":
			r.warn(event.Item.Message)
		default:
			r.completed("", event.step())
		}
	case "error":
		r.warn(event.Message)
	case "turn.completed":
		r.usage(event.Usage.Input, event.Usage.Output)
	}
}
