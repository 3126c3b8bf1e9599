package config_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state/config"
)

func trust(t *testing.T, home string) *config.Trust {
	t.Helper()
	tr, err := load(t, home).Trust(home, filepath.Join(home, ".git"))
	require.NoError(t, err)
	return tr
}

func TestWhatNeedsAccepting(t *testing.T) {
	for _, tt := range []struct {
		file, content string
		needs         bool
	}{
		{projectTOML, "mode = 'api'\nworktree = {root = 'tmp/trees', setup = [], pool = 1}", false},
		{projectTOML, "checks.test = 'x'", true},
		{projectTOML, "checks.test = ''", true},
		{projectTOML, "worktree.setup = ['x']", true},
		{projectTOML, "worktree.root = '../trees'", true},
		{projectTOML, "worktree.root = '~/trees'", true},
		{projectTOML, "worktree.root = '.git/hooks'", true},
		{projectTOML, "sandbox.writable = ['/']", true},
		{projectJSON, `{"agents": {"claude": {"allow": ["*"]}}}`, true},
		{projectJSON, `{"needs_trust": ["x"]}`, false},
		{".deckent/plugins/.gitkeep", "", false},
		{".deckent/plugins/p/run.sh", "x", true},
		{".opencode/plugin/p.js", "x", true},
		{".claude/settings.json", `{"model": "opus", "hooks": {}, "permissions": {"allow": ["Read"]}}`, false},
		{".claude/settings.json", `{"hooks": {"Stop": [{"command": "x"}]}}`, true},
		{".claude/settings.local.json", `{"apiKeyHelper": "x"}`, true},
		{".mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`, true},
		{"opencode.json", "// comment\n{}", true},
		{".gemini/settings.json", `{"tools": {"discoveryCommand": "x"}}`, true},
		{".codex", "", false},
		{".codex/config.toml", "model = 'x'", false},
		{".codex/config.toml", "[mcp_servers.s]\ncommand = 'x'", true},
	} {
		home := newProject(t)
		write(t, config.UserDir(), "deckent.toml", "checks.mine = 'true'")
		write(t, home, tt.file, tt.content)
		assert.Equal(t, tt.needs, !trust(t, home).Accepted, "%s: %s", tt.file, tt.content)
	}
}

func TestEveryChangeAsksOnce(t *testing.T) {
	home := newProject(t)
	require.NoError(t, trust(t, home).Accept())
	versions := []string{"checks = {a = '1', b = '2'}", "checks = {b = '2', a = '1'}", "checks.a = '1'", "checks.a = '2'", ""}
	for _, version := range versions {
		write(t, home, projectTOML, version)
		tr := trust(t, home)
		var untrusted *config.UntrustedError
		require.ErrorAs(t, tr.Require(), &untrusted, version)
		assert.NotEmpty(t, untrusted.Items)
		require.NoError(t, tr.Accept())
		require.NoError(t, tr.Require())
	}
	for _, version := range versions {
		write(t, home, projectTOML, version)
		assert.True(t, trust(t, home).Accepted, version)
	}

	other := t.TempDir()
	write(t, other, projectTOML, versions[0])
	assert.False(t, trust(t, other).Accepted, "another repository")
}

func TestLayoutDoesNotChangeTheHash(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, "worktree.setup = ['x']\nsandbox.writable = ['y']\nchecks.a = '1'")
	write(t, home, ".mcp.json", `{"mcpServers": {"s": {"command": "x", "args": []}}}`)
	want := trust(t, home).Hash

	write(t, home, projectTOML, "# note\nmode = 'api'\n[sandbox]\nwritable = [\"y\"]\n[checks]\na = \"1\"")
	write(t, home, projectJSON, `{"worktree": {"setup": ["x"]}}`)
	write(t, home, ".mcp.json", `{"note": 1, "mcpServers": {"s": {"args": [ ], "command": "x"}}}`)
	assert.Equal(t, want, trust(t, home).Hash)
}

func TestTrustJudgesWhatWasLoaded(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, "checks.a = 'x'")
	c := load(t, home)
	data, err := json.Marshal(c)
	require.NoError(t, err)
	frozen := new(config.Config)
	require.NoError(t, json.Unmarshal(data, frozen))

	write(t, home, projectTOML, "")
	for _, c := range []*config.Config{c, frozen} {
		tr, err := c.Trust(home, home)
		require.NoError(t, err)
		assert.False(t, tr.Accepted)
		assert.Equal(t, []string{`checks.a = "x"`}, tr.Items)
	}
}

func TestTrustFromTheEnvironmentIsNotRecorded(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, "checks.a = 'x'")
	t.Setenv("DECKENT_TRUST", "1")
	assert.True(t, trust(t, home).Accepted)
	t.Setenv("DECKENT_TRUST", "0")
	assert.False(t, trust(t, home).Accepted)
}

func TestTrustFollowsLinks(t *testing.T) {
	home := newProject(t)
	outside := t.TempDir()
	write(t, outside, "run.sh", "one")
	symlink(t, outside, outside, "loop")
	symlink(t, outside, home, ".deckent/plugins/p")
	require.NoError(t, trust(t, home).Accept())
	write(t, outside, "run.sh", "two")
	assert.False(t, trust(t, home).Accepted)

	for _, target := range []string{outside, filepath.Join(outside, "missing")} {
		home := t.TempDir()
		symlink(t, target, home, "link")
		write(t, home, projectTOML, "worktree.root = 'link/trees'")
		assert.False(t, trust(t, home).Accepted, target)
	}
}

func TestItemsAreSafeToPrint(t *testing.T) {
	home := newProject(t)
	write(t, home, projectTOML, `checks.a = "x\u001b[2K\u202e\ny"`)
	write(t, home, ".mcp.json", `{"mcpServers": {"s": {"env": {"API_KEY": "one"}}}}`)
	before := trust(t, home)
	assert.Equal(t, []string{
		`checks.a = "x\u001b[2K\u202e\ny"`,
		`.mcp.json: mcpServers.s = {"env":{"API_KEY":"********"}}`,
	}, before.Items)

	write(t, home, ".mcp.json", `{"mcpServers": {"s": {"env": {"API_KEY": "two"}}}}`)
	assert.NotEqual(t, before.Hash, trust(t, home).Hash)
}
