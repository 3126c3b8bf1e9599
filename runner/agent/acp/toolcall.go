package acp

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// toolCall is what one message says about a call. Whatever it omits stays as it was.
type toolCall struct {
	ID        string                 `json:"toolCallId"`
	Kind      sdk.ToolKind           `json:"kind"`
	Title     string                 `json:"title"`
	Status    sdk.ToolCallStatus     `json:"status"`
	Locations []sdk.ToolCallLocation `json:"locations"`
	Content   json.RawMessage        `json:"content"`
	Input     json.RawMessage        `json:"rawInput"`
	Output    json.RawMessage        `json:"rawOutput"`
}

type textBlock struct {
	Text string `json:"text"`
}

// toolInput has the arguments that matter to us, under each name that agents give them.
type toolInput struct {
	Command  string   `json:"command"`
	Commands []string `json:"commands"`
	Workdir  string   `json:"workdir"`
	Cwd      string   `json:"cwd"`
	Path     string   `json:"path"`
}

// content returns the call's text, and the files that it has diffs of.
func (call toolCall) content() (text string, diffed []string) {
	var parts []struct {
		Path    string    `json:"path"`
		Content textBlock `json:"content"`
	}
	_ = json.Unmarshal(call.Content, &parts)
	var texts []string
	for _, part := range parts {
		if part.Path != "" {
			diffed = append(diffed, part.Path)
		} else if part.Content.Text != "" {
			texts = append(texts, part.Content.Text)
		}
	}
	return strings.Join(texts, "\n"), diffed
}

// result reads what the protocol has no place for: a call is "completed" even
// if its command failed. Gemini does not say.
func (call toolCall) result() (output string, unsuccessful bool) {
	type result struct {
		Metadata struct{ Exit int } // OpenCode's
		Result   string             // Cline's, with Error
		Error    string
	}
	var results []result
	err := json.Unmarshal(call.Output, &results)
	if err != nil && results == nil {
		results = make([]result, 1)
		_ = json.Unmarshal(call.Output, &results[0])
	}
	var outputs []string
	for _, r := range results {
		outputs = append(outputs, cmp.Or(r.Result, r.Error))
		unsuccessful = unsuccessful || r.Metadata.Exit != 0 || r.Error != ""
	}
	return strings.Join(outputs, "\n"), unsuccessful
}
