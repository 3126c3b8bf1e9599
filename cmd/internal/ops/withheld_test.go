package ops

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestWhyAnActionIsWithheld(t *testing.T) {
	asking := func(task *taskFacts) { ask(task, state.Approval) }
	ownCommand := func(task *taskFacts) { task.Command = []string{"sh"} }
	for _, test := range []struct {
		name   string
		role   Role
		change func(*taskFacts)
		want   []string
	}{
		{"landing, with the token", HTTPWithToken, func(*taskFacts) {}, nil},
		{"landing, without the token", HTTP, func(*taskFacts) {}, []string{"needs_token [land]"}},
		{"landing is never for an agent", MCP, func(*taskFacts) {}, nil},
		{"a request, with the token", HTTPWithToken, asking, nil},
		{"a request, without the token", HTTP, asking, []string{"needs_token [approve reject]"}},
		{"the user's own command", HTTPWithToken, ownCommand, []string{"forbidden [reply]"}},
		{"the user's own command, in a terminal", Terminal, ownCommand, nil},
		{"untrusted", HTTPWithToken, func(task *taskFacts) { task.untrusted = true }, []string{"untrusted [reply verify land]"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			facts := passedTask()
			test.change(&facts)
			var got []string
			for _, withheld := range (&Caller{role: test.role}).taskFrom(facts).Withheld {
				got = append(got, fmt.Sprintf("%s %v", string(withheld.Code), withheld.Actions))
			}
			assert.Equal(t, test.want, got)
		})
	}
}
