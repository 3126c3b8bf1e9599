package acp

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state"
)

func TestARequestHasTheEditsOfItsCall(t *testing.T) {
	for earlier, want := range map[string][]state.Edit{
		`"content":[{"type":"diff","path":"/w/a","oldText":null,"newText":"new\n"}]`: {{Path: "a", Kind: state.EditWrite, Diff: "+new\n"}},
		`"rawInput":{"path":"/w/a","old_text":"old","new_text":"new"}`:               nil,
		`"rawInput":{"path":"/w/a","new_text":"new"}`:                                {{Path: "a", Kind: state.EditWrite, Diff: "+new\n"}},
		`"rawInput":{"path":"/w/a"}`:                                                 nil,
	} {
		var call toolCall
		require.NoError(t, json.Unmarshal([]byte(`{"toolCallId":"1","kind":"edit",`+earlier+"}"), &call))
		log := newActivity(agent.Job{Command: []string{"other"}, Dir: "/w"}, &silentHost{})
		log.upsert(call)
		assert.Equal(t, want, log.describe(toolCall{ID: "1"}).Edits, earlier)
	}
}
