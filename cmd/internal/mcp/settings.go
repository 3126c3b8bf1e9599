package mcp

import (
	"encoding/json"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

type configInput struct {
	Action string          `json:"action,omitempty" enum:"read get set" jsonschema:"read, the default, gives every setting"`
	Key    string          `json:"key,omitempty" jsonschema:"for get and set: a dotted key, such as modes.balanced.max_workers"`
	Value  json.RawMessage `json:"value,omitempty" jsonschema:"for set: the new value, or null to remove the key"`
}

type docsInput struct {
	Action            string   `json:"action" enum:"add remove list update run" jsonschema:"update replaces a file's lists of sections; run rewrites the sections now"`
	File              string   `json:"file,omitempty" jsonschema:"for add, remove and update: a Markdown or text file in the project, from its top"`
	AutoSections      []string `json:"autoSections,omitempty" jsonschema:"any of Sprint Metrics, Active Debt, Sprint History, Agent Performance; add defaults to all"`
	ProtectedSections []string `json:"protectedSections,omitempty" jsonschema:"sections that are never rewritten"`
}

func settingsTools() []entry {
	return []entry{
		tool[configInput]{
			name: "config", title: "Read or change settings", effect: destroys, run: configure,
			description: "Read the settings, or set a harmless one such as mode, agent, max_workers or task_timeout. Commands, paths, secrets and guards are the user's to set.",
		},
		tool[docsInput]{
			name: "docs", title: "Manage documents", effect: destroys, run: manageDocs,
			description: "Manage the project's documents in which some sections are rewritten after each sprint.",
		},
	}
}

func configure(c *call, in configInput) (any, error) {
	switch set := in.Action == "set"; {
	case !set && in.Value != nil:
		return nil, invalid("only the action set takes a value")
	case set && (in.Key == "" || in.Value == nil):
		return nil, invalid("the action set needs a key and a value")
	case in.Action == "get" && in.Key == "":
		return nil, invalid("the action get needs a key")
	case set:
		return setHarmless(c, in)
	case in.Key != "":
		return ops.GetSetting(c.ctx, c.caller, in.Key)
	}
	return ops.GetSettings(c.ctx, c.caller)
}

func setHarmless(c *call, in configInput) (any, error) {
	all, err := ops.SetHarmless(c.ctx, c.caller, named(in.Key, in.Value))
	if err != nil {
		return nil, err
	}
	if setting, err := ops.GetSetting(c.ctx, c.caller, in.Key); err == nil {
		return setting, nil
	}
	return all, nil // what was set was a table of keys, or an old name for one
}

func manageDocs(c *call, in docsInput) (any, error) {
	doc := ops.Doc{Path: in.File, AutoSections: in.AutoSections, ProtectedSections: in.ProtectedSections}
	switch {
	case in.Action == "list":
		docs, err := ops.ListDocs(c.ctx, c.caller)
		return named("docs", docs), err
	case in.Action == "run":
		changed, err := ops.RewriteDocs(c.ctx, c.caller)
		return named("updated", changed), err
	case in.File == "":
		return nil, invalid("the action %s needs a file", in.Action)
	case in.Action == "add":
		return ops.AddDoc(c.ctx, c.caller, doc)
	case in.Action == "remove":
		return ops.RemoveDoc(c.ctx, c.caller, doc)
	case in.AutoSections == nil && in.ProtectedSections == nil:
		return nil, invalid("the action update needs autoSections or protectedSections")
	}
	return ops.ChangeDoc(c.ctx, c.caller, doc)
}
