package closing

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func TestWhoIsToldWhat(t *testing.T) {
	typed := &state.Task{}
	planned := &state.Task{SprintID: "sprint-001"}
	command := &state.Task{Brief: state.Brief{Command: []string{"sh"}}}
	parts := map[string]string{"file": "/runs/result.json", "checks": "go test ./...", "honesty": "Giving up honestly", "alone": "Nobody is watching"}
	for name, c := range map[string]struct {
		task             *state.Task
		protocol         string
		told, unattended bool
		want             string
	}{
		"an agent":                   {typed, "codex", true, false, "file checks honesty"},
		"an unattended agent":        {typed, "claude", true, true, "file checks honesty alone"},
		"a reply":                    {typed, "acp", false, false, "file"},
		"an unattended reply":        {typed, "acp", false, true, "file alone"},
		"a script":                   {typed, "command", true, false, ""},
		"an unattended script":       {typed, "command", true, true, "file checks honesty alone"},
		"a script in a sprint":       {planned, "command", true, false, "file checks honesty"},
		"a reply to a script":        {planned, "command", false, true, ""},
		"an unattended plain worker": {command, "command", true, true, ""},
	} {
		job := &state.Job{
			Program: config.Agent{Protocol: c.protocol}, Told: c.told, Permissions: state.Permissions{Unattended: c.unattended},
			Settings: &config.Config{Checks: []config.Check{{Name: "unit", Command: "go test ./..."}}},
		}
		text := Text(c.task, job, "/runs/result.json")
		assert.Equal(t, c.want == "", text == "", name)
		for part, words := range parts {
			assert.Equal(t, strings.Contains(c.want, part), strings.Contains(text, words), "%s: %s", name, part)
		}
	}
}

func TestNoClosedNetworkIsClaimedForAContainer(t *testing.T) {
	job := &state.Job{Program: config.Agent{Protocol: "codex"}, Permissions: state.Permissions{Unattended: true}}
	const closed = "The network is closed"
	assert.Contains(t, Text(&state.Task{}, job, "result.json"), closed)
	assert.NotContains(t, Text(&state.Task{Brief: state.Brief{Executor: "box"}}, job, "result.json"), closed)
}
