// Package hook runs the commands that only hear of what happens: plugins' hooks
// and the user's notify command. One that fails is reported and stops nothing.
package hook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/plugin"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Call is one hook, for all of the plugins that the settings accept.
type Call struct {
	Hook     plugin.Hook
	Settings *config.Config
	Store    *state.Store
	Env      []string
	// Input gives what goes to stdin as JSON.
	Input func() (any, error)
	// Claim, if set, is asked whether a plugin's hook is still to be run.
	Claim func(name string) bool
	// Emit, if set, gets the commands' output.
	Emit journal.Emit
	Warn func(text string)
}

// Run runs the hook of each plugin in turn, by name.
func (c Call) Run(ctx context.Context) {
	for _, folder := range slices.Sorted(maps.Keys(c.Settings.AcceptedPlugins)) {
		if manifest, err := plugin.ReadManifest(folder); err == nil && manifest.Hooks[c.Hook] == "" {
			continue // not worth a copy
		}
		name := filepath.Base(folder)
		due := ctx.Err() == nil
		if due && c.Claim != nil {
			due = c.Claim(name)
		}
		if !due {
			continue
		}
		if err := c.runCopy(ctx, folder); err != nil {
			c.Warn(fmt.Sprintf("the %s hook of the plugin %s %v", c.Hook, name, err))
		}
	}
}

// runCopy runs the hook in a copy of the plugin. So what runs is what was
// accepted, and nothing that it writes beside itself needs accepting.
func (c Call) runCopy(ctx context.Context, folder string) error {
	parent := c.Store.Path("hooks", rand.Text())
	defer os.RemoveAll(parent)
	dir := filepath.Join(parent, filepath.Base(folder))
	sum, err := config.CopyPlugin(folder, parent)
	if err == nil && sum != c.Settings.AcceptedPlugins[folder] {
		err = errors.New("the plugin has changed since this work began")
	}
	var manifest plugin.Manifest
	if err == nil {
		manifest, err = plugin.ReadManifest(dir)
	}
	var input any
	if err == nil {
		input, err = c.Input()
	}
	if err != nil {
		return fmt.Errorf("did not run: %w", err)
	}

	shell := newShell(slices.Concat(c.Env, []string{
		"DECKENT_HOOK=" + string(c.Hook),
		"DECKENT_PLUGIN_DIR=" + dir,
		"DECKENT_PROJECT_DIR=" + filepath.Join(folder, "..", "..", ".."),
		"PYTHONDONTWRITEBYTECODE=1",
	}))
	if c.Emit != nil {
		shell.Emit = c.Emit
	}
	defer shell.Launcher.EndAll()
	return run(ctx, shell, dir, manifest.Hooks[c.Hook], input, c.Settings)
}

// newShell returns a shell whose processes can be ended apart from all others.
func newShell(env []string) *step.Shell {
	return &step.Shell{Launcher: launch.New("DECKENT_HOOK_ID=" + rand.Text()), Env: env, Emit: func(state.EventType, state.EventParams) {}}
}

// run runs a command with the input as a line of JSON. Its error reads on from
// the command's name, and ends with the last line that it printed.
func run(ctx context.Context, shell *step.Shell, dir, command string, input any, settings *config.Config) error {
	data, err := json.Marshal(input)
	if err != nil {
		return fmt.Errorf("did not run: %w", err)
	}
	shell.Stdin = bytes.NewReader(append(data, '\n'))
	outcome, err := shell.Run(ctx, launch.Hook, dir, command, time.Duration(settings.HookTimeout))
	switch output := strings.TrimSpace(outcome.Output); {
	case err != nil:
		return fmt.Errorf("was stopped: %w", err)
	case outcome.Ending == "":
		return nil
	case output == "":
		return fmt.Errorf("failed: %s", outcome.Ending)
	default:
		return fmt.Errorf("failed: %s: %s", outcome.Ending, oneLine(output[strings.LastIndexByte(output, '\n')+1:]))
	}
}
