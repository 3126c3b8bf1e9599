package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// access is the roles that may use an operation.
type access []Role

// Who may do what.
var (
	// readers may look at anything, though secrets are masked for all but the terminal.
	readers = access{Terminal, HTTPWithToken, HTTP, HTTPReader, MCP}
	// starters may set work going, and stop it.
	starters = access{Terminal, HTTPWithToken, HTTP, MCP}
	// reviewers may comment on work, mark it and clean it away. An agent may not.
	reviewers = access{Terminal, HTTPWithToken, HTTP}
	// approvers may let a worker do what it has asked to.
	approvers = access{Terminal, HTTPWithToken}
	// deciders may let a sprint pass a checkpoint. An agent's host can ask the user first.
	deciders = access{Terminal, HTTPWithToken, MCP}
	// landers may move a branch of the user's or of a task's, and have conflicts resolved. An agent may not.
	landers = access{Terminal, HTTPWithToken}
	// onlyTerminal is for whatever takes a command, acts on work without naming what was shown, or accepts a project's commands.
	onlyTerminal = access{Terminal}
)

// ErrNeedsToken refuses a request that the server's token would have allowed.
var ErrNeedsToken error = state.Refuse("Unauthorized — provide Authorization: Bearer <token>").Because(errcode.NeedsToken).
	WithHint("open the link that 'git deckent web' printed, or start the server with DECKENT_API_TOKEN set")

func (a access) check(role Role) error {
	switch {
	case slices.Contains(a, role):
		return nil
	case (role == HTTP || role == HTTPReader) && slices.Contains(a, HTTPWithToken):
		return ErrNeedsToken
	}
	return state.Refuse("this is for the user to do").Because(errcode.Forbidden).WithHint("type the command in your own terminal")
}

// checkPermissions refuses a caller who may not approve in advance all that a worker will ask.
func (c *Caller) checkPermissions(permissions state.Permissions) error {
	if !permissions.AutoApprove && !permissions.Unattended {
		return nil
	}
	if c.role != MCP {
		return approvers.check(c.role)
	}
	settings, err := c.runner().Settings()
	if err != nil || settings.MCPAutoApprove {
		return err
	}
	asked := "autoApprove"
	if permissions.Unattended {
		asked = "unattended"
	}
	return state.Refuse("the user has not allowed %s over MCP", asked).Because(errcode.Forbidden).
		WithHint("leave it out, or ask the user to put mcp_auto_approve = true in ~/.deckent/deckent.toml")
}

// checkMayReply keeps text that did not come from the terminal away from a
// program that the user named once: a shell would take it for commands. An
// agent may not send a worker into the user's own checkout either.
func (c *Caller) checkMayReply(task *state.Task) error {
	if c.role == MCP && (len(task.Command) > 0 || task.Here) {
		return state.Refuse("task %s runs in the user's own checkout, or runs their own command", task.ID).Because(errcode.Forbidden).
			WithHint("the user can continue it with 'git deckent reply %s'", task.ID)
	}
	if c.role != Terminal && len(task.Command) > 0 {
		return state.Refuse("task %s runs your own command, so only a terminal can continue it", task.ID).Because(errcode.Forbidden).
			WithHint("type 'git deckent reply %s TEXT'; --comments sends the review's comments too", task.ID)
	}
	return nil
}

// insideRun reports whether the caller is a worker, or was started by one.
func (c *Caller) insideRun() bool { return c.runner().OutsideRun("") != nil }
