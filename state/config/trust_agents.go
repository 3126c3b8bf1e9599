package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// agentFile is a project file that an agent obeys without asking when headless.
type agentFile struct {
	name string
	// keys are the top-level keys that run a command, or change what one runs or may do.
	keys []string
}

var (
	// Claude Code rewrites "permissions" whenever the user allows a tool for good,
	// so that key would ask again all day.
	claudeKeys = []string{
		"hooks", "disableAllHooks", "env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh",
		"otelHeadersHelper", "statusLine", "fileSuggestion", "enabledPlugins", "extraKnownMarketplaces", "sandbox",
	}
	opencodeKeys = []string{
		"mcp", "plugin", "formatter", "lsp", "provider", "permission", "agent", "mode", "command", "experimental",
	}
	agentFiles = []agentFile{
		{".claude/settings.json", claudeKeys},
		{".claude/settings.local.json", claudeKeys},
		{".mcp.json", []string{"mcpServers"}},
		{"opencode.json", opencodeKeys},
		{"opencode.jsonc", opencodeKeys},
		{".opencode/opencode.json", opencodeKeys},
		{".opencode/opencode.jsonc", opencodeKeys},
		{".gemini/settings.json", []string{
			"hooks", "mcpServers", "mcp", "tools", "security", "toolDiscoveryCommand", "toolCallCommand", "mcpServerCommand",
		}},
		{".codex/config.toml", []string{
			"hooks", "mcp_servers", "notify", "approval_policy", "sandbox_mode", "sandbox_workspace_write",
			"shell_environment_policy", "model_providers", "profile", "profiles",
		}},
		{".codex/hooks.json", []string{"hooks"}},
	}

	secretSuffixes = []string{"token", "secret", "password", "key", "authorization"}
)

func (f agentFile) items(home string) ([]trustItem, error) {
	data, err := readText(filepath.Join(home, f.name))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", f.name, err)
	}
	doc, err := parseDocument(f.name, data)
	if err != nil {
		// The agent's parser may take what ours does not, such as comments in JSON.
		return []trustItem{contentItem(f.name, "the whole file", digest(string(data)))}, nil
	}
	var items []trustItem
	add := func(parent string, m member) {
		prefix := f.name + ": " + parent + m.name + " = "
		items = append(items, trustItem{
			hashed: prefix + toJSON(canonical(m, false)),
			shown:  prefix + toJSON(canonical(m, true)),
		})
	}
	for _, m := range doc.sorted() {
		switch inner, isTable := m.value.(table); {
		case m.value == nil || !slices.Contains(f.keys, m.name):
		case isTable:
			for _, child := range inner.sorted() {
				if f.name != ".mcp.json" || !isOwnServer(child) {
					add(m.name+".", child)
				}
			}
		default:
			add("", m)
		}
	}
	return items, nil
}

// sorted is stable, because the last of two equal names wins.
func (t table) sorted() table {
	return slices.SortedStableFunc(slices.Values(t), func(a, b member) int { return cmp.Compare(a.name, b.name) })
}

// canonical copies m's value with its tables sorted, and its secrets masked if hide is set.
func canonical(m member, hide bool) any {
	if hide && isSecret(m) {
		return masked
	}
	switch v := m.value.(type) {
	case table:
		t := v.sorted()
		for i := range t {
			t[i].value = canonical(t[i], hide)
		}
		return t
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = canonical(member{value: item}, hide)
		}
		return items
	}
	return m.value
}

// isSecret spots a credential. Anything that could be a command stays visible.
func isSecret(m member) bool {
	s, ok := m.value.(string)
	named := slices.ContainsFunc(secretSuffixes, func(suffix string) bool {
		return strings.HasSuffix(strings.ToLower(m.name), suffix)
	})
	return ok && named && !strings.ContainsAny(strings.TrimPrefix(s, "Bearer "), " \t\n$`;|&")
}
