package config

// The entry that registers this program in a project's .mcp.json. It starts
// nothing of the project's, so exactly this entry needs no accepting.
const (
	MCPServerName  = "deckent"
	MCPServerEntry = `{ "command": "git", "args": ["deckent", "mcp"] }`
)

func isOwnServer(m member) bool {
	own, _ := decodeJSON([]byte(MCPServerEntry))
	return m.name == MCPServerName && toJSON(canonical(m, false)) == toJSON(canonical(member{value: own}, false))
}
