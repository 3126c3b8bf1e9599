package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
)

// line is any line that Claude Code prints. Each type uses a few of the fields.
type line struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`

	Session string `json:"session_id"`
	Version string `json:"claude_code_version"`
	Model   string `json:"model"`

	Message struct {
		ID      string  `json:"id"`
		Content []block `json:"content"`
		Usage   tokens  `json:"usage"`
	} `json:"message"`
	// Parent is set on the lines of a subagent.
	Parent string `json:"parent_tool_use_id"`

	RequestID string  `json:"request_id"`
	Request   request `json:"request"`
	// Response is to a control request of ours.
	Response struct {
		RequestID string `json:"request_id"`
		Response  struct {
			State struct {
				Rules []rule `json:"rules"`
			} `json:"state"`
		} `json:"response"`
	} `json:"response"`

	// Error is a code, on a retry and on the message that tells of a failed call.
	Error       string `json:"error"`
	RetryStatus int    `json:"error_status"`
	Attempt     int    `json:"attempt"`
	MaxRetries  int    `json:"max_retries"`
	Limit       struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	IsError   bool     `json:"is_error"`
	Reason    string   `json:"terminal_reason"`
	Result    string   `json:"result"`
	Errors    []string `json:"errors"`
	APIStatus int      `json:"api_error_status"`
	Usage     tokens   `json:"usage"`
	// Cost and Models cover the whole session, with its subagents and its earlier runs.
	Cost   float64                `json:"total_cost_usd"`
	Models map[string]modelTokens `json:"modelUsage"`
}

type modelTokens struct {
	Input      int64 `json:"inputTokens"`
	CacheRead  int64 `json:"cacheReadInputTokens"`
	CacheWrite int64 `json:"cacheCreationInputTokens"`
	Output     int64 `json:"outputTokens"`
}

type tokens struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

// block is a part of a message: text, the use of a tool, or its result.
type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	ID    string    `json:"id"`
	Name  string    `json:"name"`
	Input toolInput `json:"input"`

	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
}

// output returns a tool's result, which is either a string or more blocks.
func (b block) output() (text string) {
	if err := json.Unmarshal(b.Content, &text); err == nil {
		return text
	}
	var parts []block
	if err := json.Unmarshal(b.Content, &parts); err != nil {
		return ""
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return strings.Join(texts, "\n")
}

// toolInput holds what we read of the inputs of Claude Code's own tools.
type toolInput struct {
	Command     string     `json:"command"`
	Description string     `json:"description"`
	File        string     `json:"file_path"`
	Notebook    string     `json:"notebook_path"`
	Pattern     string     `json:"pattern"`
	URL         string     `json:"url"`
	Query       string     `json:"query"`
	Questions   []question `json:"questions"`
	Plan        string     `json:"plan"`
	Unsandboxed bool       `json:"dangerouslyDisableSandbox"`
}

type question struct {
	Text     string        `json:"question"`
	Header   string        `json:"header"`
	Options  []wire.Option `json:"options"`
	Multiple bool          `json:"multiSelect"`
}

// edited returns the absolute path of the file that a tool writes, or "" for a tool that is no edit.
func (in toolInput) edited(tool string, job agent.Job) (path string) {
	switch tool {
	case "Write", "Edit", "MultiEdit":
		path = in.File
	case "NotebookEdit":
		path = in.Notebook
	}
	if path == "" || wire.Absolute(job, path) == path {
		return path
	}
	return filepath.Join(job.Dir, path)
}

// subject returns what a tool is used on.
func (in toolInput) subject() string {
	return cmp.Or(in.File, in.Pattern, in.URL, in.Query, in.Description)
}

// request is a control request, in either direction.
type request struct {
	Subtype   string          `json:"subtype"`
	Tool      string          `json:"tool_name,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	motive
}

// outgoing is any line that we send.
type outgoing struct {
	Type      string      `json:"type"`
	Message   userMessage `json:"message,omitzero"`
	RequestID string      `json:"request_id,omitempty"`
	Request   request     `json:"request,omitzero"`
	Response  response    `json:"response,omitzero"`
}

type userMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type response struct {
	Subtype   string   `json:"subtype"`
	RequestID string   `json:"request_id"`
	Error     string   `json:"error,omitempty"`
	Decision  decision `json:"response,omitzero"`
}

// decision never carries the rules that a request suggests, which would go into the user's settings.
type decision struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
	// Input is open-ended, since Claude Code wants its own fields back as they were.
	Input map[string]json.RawMessage `json:"updatedInput,omitempty"`
}
