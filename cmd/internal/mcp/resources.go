package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

const scheme = "deckent://"

// resource has either text, in Markdown, or data to be shown as JSON.
type resource struct {
	name, description string
	text              func(context.Context, *ops.Caller) (string, error)
	data              func(*call) (any, error)
}

func resources() []resource {
	return []resource{
		{name: "dashboard", description: "The latest sprint's progress, workers and alerts", data: func(c *call) (any, error) {
			return ops.GetStatus(c.ctx, c.caller)
		}},
		{name: "directives", description: "DIRECTIVES.md: the next sprint's tasks", text: ops.ReadDirectives},
		{name: "memory", description: "MEMORY.md: what sprints have learned", text: ops.ReadMemory},
		{name: "debt", description: "DEBT.md: the shortcomings that tasks were let through with", text: func(ctx context.Context, caller *ops.Caller) (string, error) {
			debts, err := ops.ReadDebts(ctx, caller)
			return debts.Content, err
		}},
		{name: "config", description: "The settings that apply, without secrets", data: func(c *call) (any, error) {
			return ops.GetSettings(c.ctx, c.caller)
		}},
		{name: "retro", description: "The latest sprint's retrospective", text: ops.ReadRetrospective},
		{name: "tasks", description: "The tasks that are not cleaned, with their states and verdicts", data: func(c *call) (any, error) {
			tasks, err := ops.ListTasks(c.ctx, c.caller, false)
			return named("tasks", summariesOf(tasks)), err
		}},
		{name: "agents", description: "The agent programs, and the personas with their uses and success rates", data: func(c *call) (any, error) {
			return listAgents(c, noInput{})
		}},
	}
}

func (s *server) addResources() {
	for _, r := range resources() {
		declared := &sdk.Resource{URI: scheme + r.name, Name: r.name, Description: r.description, MIMEType: "application/json"}
		if r.text != nil {
			declared.MIMEType = "text/markdown"
		}
		s.sdk.AddResource(declared, func(ctx context.Context, _ *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			c := s.newCall(ctx)
			text, err := r.read(c)
			if err != nil {
				return nil, c.explain(err)
			}
			contents := &sdk.ResourceContents{URI: declared.URI, MIMEType: declared.MIMEType, Text: text}
			if text == "" {
				contents.Text = "\n" // the SDK drops an empty text, and clients refuse contents without one
			}
			result := &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{contents}}
			if notices := c.caller.TakeNotices(); len(notices) > 0 { // a text has no place for them
				result.Meta = sdk.Meta{"notices": notices}
			}
			return result, nil
		})
	}
}

func (r resource) read(c *call) (string, error) {
	if r.text != nil {
		text, err := r.text(c.ctx, c.caller)
		return clip(text, maxResult), err
	}
	data, err := c.encode(r.data(c))
	return string(data), err
}
