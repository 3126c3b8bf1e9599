package supervisor

import (
	"fmt"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/acp"
	"github.com/git-deckent/git-deckent/runner/agent/claude"
	"github.com/git-deckent/git-deckent/runner/agent/codex"
	"github.com/git-deckent/git-deckent/runner/agent/command"
)

// Adapter returns the adapter for a protocol.
func Adapter(protocol string) (agent.Adapter, error) {
	switch protocol {
	case "command":
		return command.Adapter{}, nil
	case "codex":
		return codex.Adapter{}, nil
	case "claude":
		return claude.Adapter{}, nil
	case "acp":
		return acp.Adapter{}, nil
	}
	return nil, fmt.Errorf("there is no protocol named %q", protocol)
}
