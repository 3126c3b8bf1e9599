package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// effect is the worst that a tool does, which hosts use to decide when to ask.
type effect int

const (
	reads effect = iota
	adds
	destroys
)

// tool declares a tool. The input's type gives its schema, and the result is a struct.
type tool[In any] struct {
	name, title, description string
	effect                   effect
	// usesAgent marks a tool that may start an agent, and so reach the network.
	usesAgent bool
	// slow marks one that may wait for a model, and so become a job.
	slow bool
	run  func(*call, In) (any, error)
}

type noInput struct{}

// entry is a tool, whatever its input.
type entry interface {
	fullName() string
	addTo(*server)
}

// tools is the table of all tools.
func (s *server) tools() []entry {
	return slices.Concat(s.projectTools(), settingsTools(), sprintTools(), s.statusTools(), taskTools(), workTools())
}

func (t tool[In]) fullName() string { return "deckent_" + t.name }

func (t tool[In]) addTo(s *server) {
	declared := &sdk.Tool{
		Name: t.fullName(), Title: t.title, Description: t.description, InputSchema: schemaOf[In](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == destroys), OpenWorldHint: &t.usesAgent},
	}
	sdk.AddTool(s.sdk, declared, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		work := func(ctx context.Context) (json.RawMessage, error) {
			c := s.newCall(ctx)
			return c.encode(t.run(c, in))
		}
		var result json.RawMessage
		var err error
		if t.slow {
			result, err = s.jobs.start(ctx, work)
		} else {
			result, err = work(ctx)
		}
		if failed, ok := errors.AsType[failure](err); ok {
			text := &sdk.TextContent{Text: failed.Error()}
			failed.Notices = nil // the text has them, cut to fit
			return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{text}, StructuredContent: failed.Failure}, nil, nil
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(result)}}, StructuredContent: result}, nil, err
	})
}

// schemaOf also reads the tags enum, pattern and range, for which the SDK has none.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[paths]():           {AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "array", Items: &jsonschema.Schema{Type: "string"}}}},
	}})
	if err != nil {
		panic(err) // a mistake in the type, which every test meets
	}
	for field := range reflect.TypeFor[In]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		property.Pattern = field.Tag.Get("pattern")
		for choice := range strings.FieldsSeq(field.Tag.Get("enum")) {
			property.Enum = append(property.Enum, choice)
		}
		least, most, _ := strings.Cut(field.Tag.Get("range"), "..")
		property.Minimum = bound(least)
		property.Maximum = bound(most)
	}
	return schema
}

func bound(text string) *float64 {
	if number, err := json.Number(text).Float64(); err == nil {
		return &number
	}
	return nil
}

// paths is a list, or one text with commas between.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]string)(p))
	}
	for path := range strings.SplitSeq(text, ",") {
		path = strings.TrimSpace(path)
		if path != "" {
			*p = append(*p, path)
		}
	}
	return nil
}
