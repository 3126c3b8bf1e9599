package land

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

// tasksOf reads "a b:a c:a,b" as three tasks, each built on those after its colon.
func tasksOf(text string) []*state.Task {
	var tasks []*state.Task
	for _, word := range strings.Fields(text) {
		id, below, _ := strings.Cut(word, ":")
		task := &state.Task{ID: state.TaskID(id)}
		for _, other := range strings.FieldsFunc(below, func(r rune) bool { return r == ',' }) {
			task.Lineage.Inherited = append(task.Lineage.Inherited, state.Work{Task: state.TaskID(other)})
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func TestInOrder(t *testing.T) {
	for name, test := range map[string]struct{ tasks, want string }{
		"as named":                    {"c a b", "c a b"},
		"a dependency moves forward":  {"b:a c a", "a b c"},
		"a chain":                     {"c:b b:a a", "a b c"},
		"a diamond":                   {"d:b,c c:a b:a a", "a c b d"},
		"a dependency that is absent": {"b:x a", "b a"},
		"a cycle ends":                {"a:b b:a", "b a"},
	} {
		var ids []string
		for _, task := range InOrder(tasksOf(test.tasks)) {
			ids = append(ids, string(task.ID))
		}
		assert.Equal(t, test.want, strings.Join(ids, " "), name)
	}
}

func TestRest(t *testing.T) {
	for name, test := range map[string]struct {
		tasks    string
		problems []Problem
		want     []state.TaskID
	}{
		"no problem":              {"a b:a", nil, []state.TaskID{"a", "b"}},
		"a dependency stays":      {"a b:a", []Problem{{Task: "b"}}, []state.TaskID{"a"}},
		"all above a problem go":  {"a b:a c:b d", []Problem{{Task: "a"}}, []state.TaskID{"d"}},
		"one of two dependencies": {"a b c:a,b", []Problem{{Task: "b"}}, []state.TaskID{"a"}},
		"nothing is left":         {"a b", []Problem{{Task: "a"}, {Task: "b"}}, nil},
	} {
		assert.Equal(t, test.want, Rest(tasksOf(test.tasks), test.problems), name)
	}
}

func TestWhySkipped(t *testing.T) {
	saved := state.Lineage{Saved: state.Work{Snapshot: "snapshot"}}
	failedCheck := &state.Evidence{Reasons: []string{"check test failed"}}
	for want, task := range map[string]*state.Task{
		"":                                {State: state.Review, Status: state.StatusDone, Verdict: state.VerdictDone, Lineage: saved},
		"CLEANED DONE":                    {State: state.Cleaned, Status: state.StatusDone, Verdict: state.VerdictDone, Lineage: saved},
		"REVIEW NO_GO; check test failed": {State: state.Review, Status: state.StatusNoGo, Verdict: state.VerdictNoGo, Lineage: saved, Evidence: failedCheck},
		"CANCELLED; cancelled":            {State: state.Cancelled, Problem: "cancelled", Lineage: saved},
		"TODO":                            {State: state.Todo},
	} {
		assert.Equal(t, want, WhySkipped(task))
	}
}
