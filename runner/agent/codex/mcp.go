package codex

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state/config"
)

// mcpServer is a server that the user has registered with Codex.
type mcpServer struct {
	Command string   `json:"command"  toml:"command"`
	Args    []string `json:"args"     toml:"args"`
	// Passed lists the variables that the server gets, each a name or a table.
	Passed []any `json:"env_vars" toml:"env_vars"`
}

// guardServers keeps a worker from acting as the user through our MCP server.
// One that is plainly ours is switched off. Any other may be ours behind a
// script, so it is told of the run, and ours then offers nothing.
func (set overrides) guardServers(servers map[string]mcpServer) {
	for name, server := range servers {
		key := "mcp_servers." + name
		switch {
		case strings.Contains(name, "."): // a key cannot name it
		case name == config.MCPServerName, server.isOurs():
			set[key+".enabled"] = false
		case server.Command != "":
			set[key+".env_vars"] = append(slices.Clone(server.Passed), "DECKENT_RUN_ID")
		}
	}
}

func (s mcpServer) isOurs() bool {
	words := append([]string{strings.TrimSuffix(filepath.Base(s.Command), ".exe")}, s.Args...)
	i := slices.Index(words, "mcp")
	return i > 0 && (words[i-1] == "deckent" || words[i-1] == "git-deckent")
}

// savedServers reads the user's file, for when there is no app-server to ask.
func savedServers(job agent.Job) map[string]mcpServer {
	var saved struct {
		Servers map[string]mcpServer `toml:"mcp_servers"`
	}
	if dir := home(); dir != "" && !job.InContainer {
		_, _ = toml.DecodeFile(filepath.Join(dir, "config.toml"), &saved) // Codex reports a broken one
	}
	return saved.Servers
}
