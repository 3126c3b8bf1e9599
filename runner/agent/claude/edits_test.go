package claude

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestARequestHasTheEditsOfItsTool(t *testing.T) {
	change := func(diff string) state.Edit { return state.Edit{Path: "a", Kind: state.EditChange, Diff: diff} }
	everywhere := state.Edit{Path: "a", Kind: state.EditReplaceAll, Diff: "-on\n+off\n"}
	for _, test := range []struct {
		tool, input string
		want        []state.Edit
	}{
		{"Edit", `{"old_string":"on","new_string":"off","replace_all":true}`, []state.Edit{everywhere}},
		{"Edit", `{"old_string":"gone\n","new_string":"","replace_all":false}`, []state.Edit{change("-gone\n")}},
		{
			"MultiEdit", `{"edits":[{"old_string":"1","new_string":"2"},{"old_string":"on","new_string":"off","replace_all":true}]}`,
			[]state.Edit{change("-1\n+2\n"), everywhere},
		},
		{"NotebookEdit", `{"cell_id":"c1","new_source":"x = 1\ny = 2"}`, []state.Edit{change("@@ replace cell c1\n+x = 1\n+y = 2\n")}},
		{"NotebookEdit", `{"cell_id":"c1","new_source":"x = 1","edit_mode":"insert"}`, []state.Edit{change("@@ insert cell c1\n+x = 1\n")}},
		{"NotebookEdit", `{"cell_id":"c1","new_source":"unused","edit_mode":"delete"}`, []state.Edit{change("@@ delete cell c1\n")}},
	} {
		assert.Equal(t, test.want, editsOf(request{Tool: test.tool, Input: json.RawMessage(test.input)}, "a"), test.input)
	}
}
