// Package config resolves the settings of a project from defaults, files and
// the environment, and tracks which of its commands the user has accepted.
package config

import "cmp"

// Config holds resolved settings. It survives a round trip through
// encoding/json, except for APIToken and the sources that Settings reports.
//
// Paths are kept as written, so they may be relative or start with "~".
type Config struct {
	Mode        string          `json:"mode"`
	Modes       map[string]Mode `json:"modes"`
	Language    string          `json:"language"`
	ProjectName string          `json:"projectName"`

	// MaxWorkers and BrainPlanning override the mode's when they are set.
	// Read them through Active.
	MaxWorkers    int    `json:"max_workers,omitempty"`
	BrainPlanning string `json:"brain_planning,omitempty"`

	// Agent is "auto" or a key of Agents.
	Agent  string           `json:"agent"`
	Agents map[string]Agent `json:"agents"`

	// Executor is a key of Executors. Empty, or [LocalExecutor], means this machine.
	Executor  string              `json:"executor,omitzero"`
	Executors map[string]Executor `json:"executors,omitzero"`

	// Target is where work lands. Empty means the current branch.
	Target           string   `json:"target"`
	Scope            string   `json:"scope"`
	MaxFixRetries    int      `json:"max_fix_retries"`
	TaskTimeout      Duration `json:"task_timeout"`
	HumanCheckpoints []string `json:"human_checkpoints"`

	// TokenBudget is how many tokens a sprint, or a single run, may use. Zero means no limit.
	TokenBudget int `json:"token_budget,omitzero"`

	// Approvals says how much is approved in advance: "standard" or "strict".
	Approvals string `json:"approvals,omitzero"`
	// ApprovalTimeout is how long a request waits before it is rejected. Zero means for ever.
	ApprovalTimeout Duration `json:"approval_timeout,omitzero"`
	// ResolveConflicts lets a sprint's agents fit their tasks to each other and to the target.
	ResolveConflicts bool `json:"resolve_conflicts"`
	// Unattended makes every run as --unattended does.
	Unattended bool `json:"unattended,omitzero"`

	// Checks are in the order in which they run.
	Checks            []Check  `json:"checks"`
	CheckTimeout      Duration `json:"check_timeout"`
	CheckRetries      int      `json:"check_retries"`
	MaxParallelChecks int      `json:"max_parallel_checks"`
	CoverageReport    string   `json:"coverage_report"`
	CoverageThreshold float64  `json:"coverage_threshold"`

	// TestEdits says what follows when work passes only with its own changes to
	// the judging files: "warn", "enforce" or "off". TestPaths adds to those files.
	TestEdits  string   `json:"test_edits"`
	TestPaths  []string `json:"test_paths"`
	ProveTests bool     `json:"prove_tests"`
	// Reviewer is empty for none, "auto", or a key of Agents.
	Reviewer string `json:"reviewer"`

	Worktree struct {
		Root  string   `json:"root"`
		Setup []string `json:"setup"`
		Pool  int      `json:"pool"`
	} `json:"worktree"`
	// WorktreeCache is the key worktree.cache: the ignored folders that a scratch checkout keeps from
	// one tree to the next. A field in Worktree would change that type, which a release has promised.
	WorktreeCache []string `json:"worktree_cache,omitzero"`
	// WorktreeTeardown is the key worktree.teardown: the commands that run before a checkout is cleaned.
	WorktreeTeardown []string `json:"worktree_teardown,omitzero"`

	Sandbox struct {
		Writable []string `json:"writable"`
	} `json:"sandbox"`
	// SandboxHosts is the key sandbox.hosts: what an unattended task may reach besides its model and the registries.
	SandboxHosts []string `json:"sandbox_hosts,omitzero"`
	// SandboxVariables is the key sandbox.variables: what it gets of the environment although it looks secret.
	SandboxVariables []string `json:"sandbox_variables,omitzero"`

	// ForgeKind is the key forge.kind: "auto", "github", "gitea", "forgejo" or "none".
	ForgeKind string `json:"forge_kind,omitzero"`

	// HookTimeout limits a plugin's hook, and the Notify command.
	HookTimeout Duration `json:"hook_timeout"`

	APIToken string `json:"-"`

	// Notify and MCPAutoApprove come only from the user's own files.
	Notify         string `json:"notify"`
	MCPAutoApprove bool   `json:"mcp_auto_approve"`

	// NeedsTrust is Load's record of the project settings that Trust covers.
	// It is marshalled so that a frozen copy is no more trusted than the original.
	NeedsTrust []string `json:"needs_trust,omitempty"`
	// AcceptedPlugins is [Trust.Plugins] as it was when the user's consent was
	// checked. No file can set it, and no other plugin runs.
	AcceptedPlugins map[string]string `json:"accepted_plugins,omitempty"`

	origins map[string]origin
}

// Mode is a preset for the size and cost of a sprint.
type Mode struct {
	MaxWorkers   int    `json:"max_workers"`
	BrainModel   string `json:"brain_model"`
	DefaultModel string `json:"default_model"`
	HaikuAllowed bool   `json:"haiku_allowed"`
	// BudgetPerSprint is in US dollars. Zero means no limit.
	BudgetPerSprint float64 `json:"budget_per_sprint,omitempty"`
	// Requires names an environment variable that the mode needs.
	Requires      string `json:"requires,omitempty"`
	BrainPlanning string `json:"brain_planning"`
}

// Check is a named shell command that judges a task's work.
type Check struct {
	Name    string `json:"name"`
	Command string `json:"command"`
}

// Agent says how to start an agent program and talk to it.
type Agent struct {
	// Protocol is "command", "codex", "claude" or "acp".
	Protocol string   `json:"protocol"`
	Command  []string `json:"command"`
	// Allow holds patterns of commands that need no approval.
	Allow []string `json:"allow"`
	// Models maps the tiers opus, sonnet and haiku to the agent's own models.
	Models map[string]string `json:"models"`
}

// Active returns the current mode with the top-level overrides applied.
func (c *Config) Active() Mode {
	m := c.Modes[c.Mode]
	m.MaxWorkers = cmp.Or(c.MaxWorkers, m.MaxWorkers)
	m.BrainPlanning = cmp.Or(c.BrainPlanning, m.BrainPlanning)
	return m
}
