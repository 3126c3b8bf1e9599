package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

func TestSetParsesByType(t *testing.T) {
	home := newProject(t)
	for _, tt := range []struct{ key, typed, want string }{
		{"mode", "MAX5X_PLAN", `"balanced"`},
		{"projectName", "123", `"123"`},
		{"max_workers", "3", `3`},
		{"max_workers", "null", `null`},
		{"coverage_threshold", "72.5", `72.5`},
		{"task_timeout", "3600s", `"1h"`},
		{"modes.api.haiku_allowed", "False", `false`},
		{"human_checkpoints", "plan, Fix", `["plan","fix"]`},
		{"human_checkpoints", "", `[]`},
		{"worktree.setup", "npm ci", `["npm ci"]`},
		{"agents.mine.command", `["sh", "a,b"]`, `["sh","a,b"]`},
		{"checks.go.vet", "a && b", `"a && b"`},
	} {
		require.NoError(t, config.Set(home, tt.key, tt.typed), tt.key)
		assert.Equal(t, tt.want, string(setting(t, load(t, home), tt.key).Value), tt.key)
	}
}

func TestSetRefusesWithoutWriting(t *testing.T) {
	home := newProject(t)
	t.Setenv("DECKENT_AGENT", "claude")
	for _, tt := range []struct{ key, typed, want string }{
		{"lnaguage", "tr", `did you mean "language"?`},
		{"worktree", "x", "is a table"},
		{"max_workers", "many", "must be a number"},
		{"agent", "nobody", "is not allowed"},
		{"notify", "x", "a project may not set this"},
		{"worktree.setup", "a, b", "as JSON"},
		{"agents.mine.command", "sh x", "as JSON"},
		{"agents.mine.protocol", "acp", "needs a command"},
		{"agents.auto.command", "x", "an agent's name"},
		{"checks.", "x", "needs a printable name"},
		{"modes.api.brain_model", "--flag", "dash"},
	} {
		assert.Contains(t, problems(t, config.Set(home, tt.key, tt.typed))[0], tt.want)
	}
	assert.NoDirExists(t, filepath.Join(home, ".deckent"))

	write(t, home, projectJSON, `{"mode": `)
	assert.Contains(t, problems(t, config.Set(home, "mode", "api"))[0], "line 1")
	assert.Equal(t, `{"mode": `, read(t, home, projectJSON))
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	home := newProject(t)
	write(t, home, projectJSON, `{"z": 12345678901234567890, "mode": "api", "a": {"y": null, "b": ["<&>"]}}`)
	require.NoError(t, config.Set(home, "mode", "economic"))
	require.NoError(t, config.Set(home, "worktree.pool", "0"))
	assert.Equal(t, `{
  "z": 12345678901234567890,
  "mode": "economic",
  "a": {
    "y": null,
    "b": ["<&>"]
  },
  "worktree": {
    "pool": 0
  }
}
`, read(t, home, projectJSON))
}

func TestSetRepairsOneValueAtATime(t *testing.T) {
	home := newProject(t)
	write(t, home, projectJSON, `{"mode": "x", "worktree": 1, "notify": "x", "modes": {"max_plan": {"max_workers": 0}}}`)
	require.NoError(t, config.Set(home, "mode", "performance"))
	require.NoError(t, config.Set(home, "worktree.pool", "1"))
	require.Error(t, config.Set(home, "notify", "y"))
	require.NoError(t, config.Set(home, "notify", "null"))
	require.NoError(t, config.Set(home, "modes.performance.max_workers", "2"))
	assert.Equal(t, 2, load(t, home).Active().MaxWorkers)
}

func TestConcurrentSetsAllSurvive(t *testing.T) {
	home := newProject(t)
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() { assert.NoError(t, config.Set(home, fmt.Sprint("checks.c", i), "true")) })
	}
	wg.Wait()
	assert.Len(t, load(t, home).Checks, 12)
	files, err := os.ReadDir(filepath.Join(home, ".deckent"))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}

func TestSetStaysInsideTheProject(t *testing.T) {
	for link, target := range map[string]string{".deckent": "", projectJSON: "config.json"} {
		home := newProject(t)
		outside := t.TempDir()
		write(t, outside, "config.json", "{}")
		symlink(t, filepath.Join(outside, target), home, link)
		require.Error(t, config.Set(home, "mode", "api"))
		assert.Equal(t, "{}", read(t, outside, "config.json"))
	}
}
