package ops

import (
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/plugin"
)

// These are more types of the layers below, which only the terminal names.
type (
	// SprintOptions is the part of [StartOptions] that says what to run.
	SprintOptions = brain.StartOptions
	// Plugin is a folder of commands that run before and after sprints and tasks.
	Plugin = plugin.Plugin
)

// PluginHooks lists the hooks in the order in which a sprint reaches them.
var PluginHooks = plugin.Hooks

// CheckPrompt refuses a text that is longer than [MaxPrompt].
var CheckPrompt = runner.CheckPrompt
