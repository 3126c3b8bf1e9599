package testmodel

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// ErrNotInstalled reports an agent that .ci/install has not installed.
var ErrNotInstalled = errors.New("not installed; run .ci/install")

// programs is found before any test replaces HOME. Only these pinned copies are
// ever run, never an agent on the PATH of whoever runs the tests.
var programs = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")),
	"git-deckent-ci", "agents", "node_modules", ".bin")

// Connect links an agent into bin, and aims it at the model with a dummy key
// and no telemetry. It returns the variables that the agent needs besides HOME.
func (m *Model) Connect(agent, home, bin string) ([]string, error) {
	program, err := filepath.EvalSymlinks(filepath.Join(programs, agent))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", agent, ErrNotInstalled)
	}
	// The agents start through node, and run their commands in bash.
	for _, name := range []string{"node", "bash"} {
		if _, err := exec.LookPath(name); err != nil {
			return nil, fmt.Errorf("%s, which %s needs: %w", name, agent, ErrNotInstalled)
		}
	}
	if err := errors.Join(os.MkdirAll(bin, 0o700), os.Symlink(program, filepath.Join(bin, agent))); err != nil {
		return nil, err
	}
	switch agent {
	case "codex":
		return m.connectCodex(home)
	case "claude":
		return m.connectClaude(), nil
	}
	return m.connectOpenCode(home)
}
