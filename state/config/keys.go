package config

import (
	"cmp"
	"slices"
	"strings"
)

// policy says who may set a key, and what follows when a project does.
type policy int

const (
	local    policy = iota // any file, but not HTTP or MCP
	harmless               // also HTTP and MCP
	guarded                // a project's value must be accepted
	userOnly               // only the files in UserDir
)

// rule describes one key. A "*" in its pattern stands for a name.
type rule struct {
	pattern string
	kind    kind
	policy  policy
}

var planning = oneOf(auto, "ai", "structured")

// rules is the schema that files, the environment and Set share.
// The patterns follow the JSON names of Config's fields.
var rules = []rule{
	{"mode", modeName, harmless},
	{"language", oneOf("en", "tr"), harmless},
	{"projectName", line, harmless},
	{"max_workers", integer(1, 1000), harmless},
	{"brain_planning", planning, harmless},
	{"agent", agentName, harmless},
	{"executor", executorName, guarded},
	{"target", word, local},
	{"scope", oneOf("warn", "enforce"), local},
	{"max_fix_retries", integer(0, 100), harmless},
	{"task_timeout", duration, harmless},
	{"token_budget", integer(0, 1e12), local},
	{"approvals", oneOf("standard", "strict"), guarded},
	{"approval_timeout", durationOrOff, local},
	{"resolve_conflicts", boolean, local},
	{"unattended", boolean, guarded},
	{"human_checkpoints", nameList(oneOf("plan", "evaluate", "fix")), local},
	{"check_timeout", duration, harmless},
	{"check_retries", integer(0, 100), local},
	{"max_parallel_checks", integer(1, 1000), harmless},
	{"coverage_report", innerPath, local},
	{"coverage_threshold", number(0, 100), local},
	{"test_edits", oneOf("warn", "enforce", "off"), local},
	{"test_paths", patternList, local},
	{"prove_tests", boolean, local},
	{"reviewer", agentName, local},
	{"api_token", line, guarded},
	{"hook_timeout", duration, local},
	{"notify", text, userOnly},
	{"mcp_auto_approve", boolean, userOnly},
	{"checks.*", text, guarded},
	{"worktree.root", nonEmpty(line), guarded},
	{"worktree.setup", commandList, guarded},
	{"worktree.teardown", commandList, guarded},
	{"worktree.pool", integer(0, MaxSpares), harmless},
	{"worktree.cache", patternList, local},
	{"sandbox.writable", nameList(nonEmpty(line)), guarded},
	{"sandbox.hosts", nameList(host), guarded},
	{"sandbox.variables", nameList(variableName), guarded},
	{"forge.kind", oneOf(auto, "github", "gitea", "forgejo", "none"), guarded},
	{"modes.*.max_workers", integer(1, 1000), harmless},
	{"modes.*.brain_model", nonEmpty(word), harmless},
	{"modes.*.default_model", nonEmpty(word), harmless},
	{"modes.*.haiku_allowed", boolean, harmless},
	{"modes.*.budget_per_sprint", number(0, 100000), local},
	{"modes.*.requires", word, local},
	{"modes.*.brain_planning", planning, harmless},
	{"agents.*.protocol", oneOf("command", "codex", "claude", "acp"), guarded},
	{"agents.*.command", argv, guarded},
	{"agents.*.allow", commandList, guarded},
	{"agents.*.models.opus", word, guarded},
	{"agents.*.models.sonnet", word, guarded},
	{"agents.*.models.haiku", word, guarded},
	{"executors.*.kind", oneOf(kubernetesKind, containerKind), guarded},
	{"executors.*.image", imageName, guarded},
	{"executors.*.secrets", atMost(maxExecutorItems, nameList(line)), guarded},
	{"executors.*.cpu", cpuAmount, guarded},
	{"executors.*.memory", enoughMemory, guarded},
	{"executors.*.keep", keepTime, guarded},
	{"executors.*.history", boolean, guarded},
	{"executors.*.include", boolean, guarded},
	{"executors.*.context", word, guarded},
	{"executors.*.namespace", namespaceName, guarded},
	{"executors.*.template", line, guarded},
	{"executors.*.program", orEmpty(oneOf("docker", "podman")), guarded},
	{"executors.*.options", atMost(maxExecutorItems, engineOptions), guarded},
}

// Harmless reports whether HTTP and MCP may set the dotted key: it is known,
// carries no command, path or secret, and switches no guard off.
func Harmless(key string) bool {
	r, ok := splitKey(key).rule()
	return ok && r.policy == harmless
}

// keyPath is a key in its parts.
type keyPath []string

func splitKey(key string) keyPath {
	if name, ok := strings.CutPrefix(key, "checks."); ok {
		return keyPath{"checks", name} // A check's name may hold dots.
	}
	var p keyPath
	for name := range strings.SplitSeq(key, ".") {
		p = p.child(name)
	}
	return p
}

func (p keyPath) String() string { return strings.Join(p, ".") }

// child appends name, in the one spelling that each mode, agent and executor has.
func (p keyPath) child(name string) keyPath {
	switch p.String() {
	case "modes":
		name = currentModeName(name)
	case "agents", "executors":
		name = strings.ToLower(name)
	}
	return append(slices.Clip(p), name)
}

func currentModeName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	return cmp.Or(oldModeNames[name], name)
}

// leadsTo reports whether p is r's key or one of the tables around it.
func (p keyPath) leadsTo(r rule) bool {
	rest := r.pattern
	for _, name := range p {
		var want string
		want, rest, _ = strings.Cut(rest, ".")
		if want == "*" && (p[0] != "modes" || slices.Contains(modeNames, name)) {
			continue
		}
		if want == "" || want == "*" || want != name {
			return false
		}
	}
	return true
}

func (p keyPath) rule() (rule, bool) {
	for _, r := range rules {
		if strings.Count(r.pattern, ".") == len(p)-1 && p.leadsTo(r) {
			return r, true
		}
	}
	return rule{}, false
}

// known reports whether p names a key or a table.
func (p keyPath) known() bool { return slices.ContainsFunc(rules, p.leadsTo) }
