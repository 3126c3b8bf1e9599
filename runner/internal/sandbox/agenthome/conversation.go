package agenthome

import "path/filepath"

// Conversations returns the folder in which a recognized agent keeps its conversations, and those
// of its entries that hold them. None of these is a login or a setting.
func Conversations(agent string) (folder string, entries []string) {
	switch agent {
	case "claude":
		return folderAt("CLAUDE_CONFIG_DIR", ".claude"), []string{"projects"}
	case "codex":
		return folderAt("CODEX_HOME", ".codex"), []string{"sessions"}
	case "opencode":
		return filepath.Join(folderAt("XDG_DATA_HOME", ".local", "share"), "opencode"), []string{"opencode.db", "opencode.db-wal", "storage"}
	case "gemini":
		return filepath.Join(folderAt("GEMINI_CLI_HOME"), ".gemini"), []string{"tmp", "projects.json"}
	case "cline":
		return filepath.Join(folderAt("CLINE_DIR", ".cline"), "data"), []string{"sessions", "tasks", "db"}
	}
	return "", nil
}
