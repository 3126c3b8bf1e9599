package config

import "time"

const auto = "auto"

var (
	modeNames = []string{"performance", "balanced", "economic", "api"}

	// oldModeNames are still found in files that Deckent wrote.
	oldModeNames = map[string]string{
		"max_plan":   "performance",
		"max5x_plan": "balanced",
		"pro_plan":   "economic",
	}
)

// Default returns the built-in settings. The caller may change them.
func Default() *Config {
	// Lists start empty, not nil, so that they marshal as [].
	c := &Config{
		Mode:     "performance",
		Modes:    DefaultModes(),
		Language: "en",
		Agent:    auto,
		Agents: map[string]Agent{
			"codex":    newAgent("codex", "codex"),
			"claude":   newAgent("claude", "claude"),
			"opencode": newAgent("acp", "opencode", "acp"),
			"cline":    newAgent("acp", "cline", "--acp"),
			"gemini":   newAgent("acp", "gemini", "--acp"),
		},
		Scope:             "warn",
		MaxFixRetries:     2,
		TaskTimeout:       Duration(30 * time.Minute),
		Approvals:         "standard",
		HumanCheckpoints:  []string{},
		Checks:            []Check{},
		HookTimeout:       Duration(time.Minute),
		CheckTimeout:      Duration(20 * time.Minute),
		MaxParallelChecks: 1,
		CoverageThreshold: 90,
		TestEdits:         "warn",
		TestPaths:         []string{},
		ForgeKind:         auto,
	}
	c.Worktree.Root = auto
	c.Worktree.Setup = []string{}
	c.Worktree.Pool = 2
	c.WorktreeCache = []string{}
	c.WorktreeTeardown = []string{}
	c.Sandbox.Writable = []string{}
	c.SandboxHosts = []string{}
	c.SandboxVariables = []string{}
	return c
}

// DefaultModes returns the built-in modes. The caller may change them.
func DefaultModes() map[string]Mode {
	return map[string]Mode{
		"performance": {MaxWorkers: 8, BrainModel: "opus", DefaultModel: "opus", HaikuAllowed: true, BrainPlanning: auto},
		"balanced":    {MaxWorkers: 5, BrainModel: "sonnet", DefaultModel: "opus", HaikuAllowed: true, BrainPlanning: auto},
		"economic":    {MaxWorkers: 3, BrainModel: "sonnet", DefaultModel: "sonnet", BrainPlanning: auto},
		"api": {
			MaxWorkers: 10, BrainModel: "opus", DefaultModel: "sonnet", HaikuAllowed: true, BrainPlanning: auto,
			BudgetPerSprint: 5, Requires: "ANTHROPIC_API_KEY",
		},
	}
}

func newAgent(protocol string, command ...string) Agent {
	return Agent{Protocol: protocol, Command: command, Allow: []string{}, Models: map[string]string{}}
}

// MaxSpares is the most spare checkouts that a repository can have.
const MaxSpares = 100
