package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// tool is all that is known of one call so far.
type tool struct {
	kind                        sdk.ToolKind
	title, command, dir, output string
	paths                       []string
	edits                       []state.Edit
	running                     bool
	outcome                     string // a state.Step status, once it has ended
	started, reported           bool
}

// upsert merges news of a call. They come in any order, so a status never moves back.
func (a *activity) upsert(call toolCall) *tool {
	t := a.tools[call.ID]
	if t == nil {
		a.flush()
		t = &tool{}
		a.rejected = false
		a.tools[call.ID] = t
	}
	if t.reported {
		return t
	}
	var input toolInput
	_ = json.Unmarshal(call.Input, &input)
	t.kind = cmp.Or(t.kind, call.Kind)
	t.title = cmp.Or(call.Title, t.title)
	t.command = cmp.Or(input.Command, strings.Join(input.Commands, "\n"), t.command)
	t.dir = cmp.Or(input.Workdir, input.Cwd, t.dir)

	text, paths := call.content()
	for _, location := range call.Locations {
		paths = append(paths, location.Path)
	}
	for _, path := range append(paths, input.Path) {
		if path != "" && !slices.Contains(t.paths, a.absolute(path)) {
			t.paths = append(t.paths, a.absolute(path))
		}
	}

	if edits := a.editsOf(call); len(edits) > 0 {
		t.edits = edits
	}

	output, unsuccessful := call.result()
	text = cmp.Or(text, output)
	switch {
	case t.outcome != "":
	case call.Status == sdk.ToolCallStatusInProgress:
		t.running = true
	case call.Status == sdk.ToolCallStatusFailed, call.Status == sdk.ToolCallStatusCompleted && unsuccessful:
		t.outcome = state.StepFailed
		t.output = cmp.Or(text, t.output)
	case call.Status == sdk.ToolCallStatusCompleted:
		t.outcome = state.StepPassed
		t.output = cmp.Or(text, t.output)
	}
	if t.running && t.outcome == "" && text != "" {
		t.output = text
	}
	return t
}

func (t *tool) changesFiles() bool {
	return t.kind == sdk.ToolKindEdit || t.kind == sdk.ToolKindDelete || t.kind == sdk.ToolKindMove
}

// report emits the start of a command and the end of any call, each once.
func (a *activity) report(t *tool) {
	if t.reported {
		return
	}
	if t.kind == sdk.ToolKindExecute && !t.started && (t.running || t.outcome != "") {
		t.started = true
		a.host.Emit(state.EventCommand, state.EventParams{Command: cmp.Or(t.command, t.title), Status: state.StepStarted})
	}
	switch {
	case t.outcome == "":
		return
	case t.kind == sdk.ToolKindExecute:
		a.host.Emit(state.EventCommand, state.EventParams{Command: cmp.Or(t.command, t.title), Status: t.outcome, Text: t.output})
	case t.changesFiles() && len(t.paths) > 0:
		a.host.Emit(state.EventFile, state.EventParams{Paths: a.relative(t.paths), Status: t.outcome})
	default:
		a.host.Emit(state.EventTool, state.EventParams{Name: string(cmp.Or(t.kind, sdk.ToolKindOther)), Text: t.title, Status: t.outcome})
	}
	*t = tool{reported: true}
}

func (a *activity) absolute(path string) string { return wire.Absolute(a.job, path) }

// relative shortens the paths that lie in the checkout.
func (a *activity) relative(paths []string) []string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = a.short(path)
	}
	return short
}

func (a *activity) short(path string) string { return wire.Short(a.job, path) }
