package codex

import (
	"slices"

	"github.com/git-deckent/git-deckent/runner/agent"
)

// Codex's sandboxes.
const (
	readOnly       = "read-only"
	workspaceWrite = "workspace-write"
	noSandbox      = "danger-full-access"
)

// reviewer sends each request to us. With some logins, a model would otherwise approve it.
const reviewer = "user"

// guards returns the sandbox for a job, and when Codex is to ask for approval.
func guards(job agent.Job) (sandbox, approvals string) {
	switch {
	case job.ReadOnly && job.Sandboxed: // Codex's own cannot start inside the host's, which is read-only too
		return noSandbox, "never"
	case job.ReadOnly:
		return readOnly, "never"
	case job.GoesOnAlone:
		return noSandbox, "never"
	case job.Confined:
		return noSandbox, "untrusted"
	}
	return workspaceWrite, "on-request"
}

// overrides are keys of Codex's configuration, set for one run and never saved.
type overrides map[string]any

func commonOverrides(job agent.Job, servers map[string]mcpServer) overrides {
	set := overrides{
		// A login shell would reset PATH.
		"allow_login_shell": false,
		// A refused connection would be retried for ever.
		"features.unbounded_connection_retries": false,
		// Commands would see the provider's API key.
		"shell_environment_policy.ignore_default_excludes": false,
		"approvals_reviewer": reviewer,
	}
	set.guardServers(servers)
	if job.Effort != "" {
		set["model_reasoning_effort"] = job.Effort
	}
	return set
}

// userConfig is the part of the user's configuration that an override would replace.
type userConfig struct {
	Sandbox struct {
		WritableRoots []string `json:"writable_roots"`
	} `json:"sandbox_workspace_write"`
	Servers map[string]mcpServer `json:"mcp_servers"`
}

// threadParams opens or resumes a conversation. It has no cwd, because given
// one, Codex marks the repository as trusted in the user's config.toml.
type threadParams struct {
	ThreadID       string    `json:"threadId,omitempty"`
	ExcludeTurns   bool      `json:"excludeTurns,omitempty"`
	Model          string    `json:"model,omitempty"`
	Sandbox        string    `json:"sandbox"`
	ApprovalPolicy string    `json:"approvalPolicy"`
	Reviewer       string    `json:"approvalsReviewer"`
	Config         overrides `json:"config"`
}

func newThreadParams(job agent.Job, user userConfig) threadParams {
	params := threadParams{ThreadID: job.Session, ExcludeTurns: job.Session != "", Model: job.Model, Reviewer: reviewer}
	params.Config = commonOverrides(job, user.Servers)
	params.Sandbox, params.ApprovalPolicy = guards(job)
	if !job.ReadOnly && !job.GoesOnAlone {
		params.Config["features.default_mode_request_user_input"] = true
		params.Config["suppress_unstable_features_warning"] = true
	}
	if params.Sandbox == workspaceWrite && len(job.Writable) > 0 {
		params.Config["sandbox_workspace_write.writable_roots"] = slices.Concat(user.Sandbox.WritableRoots, job.Writable)
	}
	return params
}
