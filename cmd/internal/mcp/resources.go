package mcp

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const scheme = "deckent://"

// resource has either text, in Markdown, or data to be shown as JSON.
type resource struct {
	name, description string
	text              func(*call) (string, error)
	data              func(*call) (any, error)
}

func resources() []resource {
	return []resource{
		{name: "dashboard", description: "The latest sprint's progress, workers and alerts", data: func(c *call) (any, error) {
			return c.brain().Status(c.ctx)
		}},
		{name: "directives", description: "DIRECTIVES.md: the next sprint's tasks", text: func(c *call) (string, error) {
			return c.brain().Directives()
		}},
		{name: "memory", description: "MEMORY.md: what sprints have learned", text: func(c *call) (string, error) {
			known := c.memory().Read()
			return known.Memory, c.unlessPartial(len(known.Memory), errors.Join(known.Problems...))
		}},
		{name: "debt", description: "DEBT.md: the shortcomings that tasks were let through with", text: func(c *call) (string, error) {
			known := c.memory().Read()
			return known.DebtText, c.unlessPartial(len(known.DebtText), errors.Join(known.Problems...))
		}},
		{name: "config", description: "The settings that apply, without secrets", data: func(c *call) (any, error) {
			return configure(c, configInput{})
		}},
		{name: "retro", description: "The latest sprint's retrospective", text: func(c *call) (string, error) {
			return c.memory().Retrospective()
		}},
		{name: "tasks", description: "The tasks that are not cleaned, with their states and verdicts", data: func(c *call) (any, error) {
			views, err := c.List(c.ctx, false)
			return named("tasks", summariesOf(views)), err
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
			text, err := r.read(s.open(ctx))
			if err != nil {
				return nil, explained(err)
			}
			contents := &sdk.ResourceContents{URI: declared.URI, MIMEType: declared.MIMEType, Text: text}
			if text == "" {
				contents.Text = "\n" // the SDK drops an empty text, and clients refuse contents without one
			}
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{contents}}, nil
		})
	}
}

func (r resource) read(c *call) (string, error) {
	if c.unopened != nil {
		return "", c.unopened
	}
	if r.text != nil {
		text, err := r.text(c)
		return clip(text, maxResult), err
	}
	data, err := c.encode(r.data(c))
	return string(data), err
}
