package mcp

import (
	"encoding/json"

	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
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
		return nil, state.Refuse("only the action set takes a value")
	case set && (in.Key == "" || in.Value == nil):
		return nil, state.Refuse("the action set needs a key and a value")
	case in.Action == "get" && in.Key == "":
		return nil, state.Refuse("the action get needs a key")
	case set:
		if _, err := c.SetHarmless(named(in.Key, in.Value)); err != nil {
			return nil, err
		}
	}
	settings, err := c.Settings()
	if err != nil {
		return nil, err
	}
	// What was set may have been a table of keys, or an old name for one.
	if setting, err := c.Setting(in.Key); err == nil || in.Key != "" && in.Action != "set" {
		return setting, err
	}
	return settings.Resolved(c.Home), nil
}

func manageDocs(c *call, in docsInput) (any, error) {
	files := c.memory()
	doc := memory.Doc{Path: in.File, AutoSections: in.AutoSections, ProtectedSections: in.ProtectedSections}
	switch {
	case in.Action == "list":
		docs, err := files.Docs()
		return named("docs", docs), err
	case in.Action == "run":
		changed, err := files.RunDocs()
		return named("updated", state.OrEmpty(changed)), c.unlessPartial(len(changed), err)
	case in.File == "":
		return nil, state.Refuse("the action %s needs a file", in.Action)
	case in.Action == "add":
		return files.AddDoc(doc)
	case in.Action == "remove":
		return files.RemoveDoc(in.File)
	case in.AutoSections == nil && in.ProtectedSections == nil:
		return nil, state.Refuse("the action update needs autoSections or protectedSections")
	}
	return files.ChangeDoc(doc)
}

// unlessPartial turns an error into a notice if some of the work was done.
func (c *call) unlessPartial(done int, err error) error {
	if err == nil || done == 0 {
		return err
	}
	c.Notice(state.Say("%v", err))
	return nil
}
