package planner_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/brain/planner"
	"github.com/git-deckent/git-deckent/state"
)

var input = planner.Input{
	ProjectName: "shop", Directives: "Add a cart.", DefaultModel: "sonnet", MaxWorkers: 3,
	Agents: []string{"codex"},
}

const (
	small = `{"tasks": [{"title": "Cart"}]}`
	full  = `{"reasoning": "why", "tasks": [{"title": " The\n cart ", "description": "Write {it}.", "model": "OPUS", "effort": "Medium",
		"priority": "high", "reason": "asked", "agent": "Codex", "checks": ["TEST"], "dependencies": null, "persona": "x", "debtId": "y",
		"scope": {"directories": ["src\\cart", "go.mod"], "filesRead": "README.md", "filesWrite": ["./Makefile", "docs/", ".gitignore"]},
		"goNogo": {"goCriteria": ["a", "b"], "noGoCriteria": "c", "techDebtAcceptable": false}}]}`
)

func TestParseReadsEveryField(t *testing.T) {
	result, err := planner.Parse(full, input)
	require.NoError(t, err)
	assert.Equal(t, &planner.Result{Reasoning: "why", ContextLines: 1, Briefs: []state.Brief{{
		Title: "The cart", Description: "Write {it}.", Model: "opus", Effort: "normal", Priority: state.PriorityHigh, Reason: "asked",
		Agent: "codex",
		Scope: state.Scope{
			Directories: []string{"src/cart/", "docs/"}, FilesRead: []string{"README.md"}, FilesWrite: []string{"Makefile", ".gitignore", "go.mod"},
		},
		GoNoGo: state.GoNoGo{GoCriteria: "a\nb", NoGoCriteria: "c", TechDebtAcceptable: "None."},
	}}}, result)
}

func TestParseFindsTheJSON(t *testing.T) {
	for _, answer := range []string{
		small,
		"\ufeffHere it is:\r\n```json\r\n" + small + "\r\n```\r\nGood luck {!}",
		`I read func main() { and {"name": "shop"}, {{` + small,
		`First {"tasks": [{"title": "Draft"}]} or {"tasks": [...]}, but better: ` + small + ` {"note": 1} {`,
	} {
		result, err := planner.Parse(answer, input)
		require.NoError(t, err, answer)
		assert.Equal(t, []state.Brief{{Title: "Cart", Description: "Cart", Model: "sonnet", Effort: "normal", Priority: "NORMAL"}}, result.Briefs)
	}
}

func TestParseResolvesDependencies(t *testing.T) {
	for _, written := range []string{`[2]`, `2`, `["2"]`, `["Task 2"]`, `["task-2"]`, `["#2"]`, `["006-002"]`, `["the API"]`, `["Task 2: The API", 2, "none"]`} {
		result, err := planner.Parse(`{"tasks": [{"title": "UI", "dependencies": `+written+`}, {"title": "The API"}]}`, input)
		require.NoError(t, err, written)
		assert.Equal(t, []state.TaskID{"000-002"}, result.Briefs[0].Dependencies, written)
	}
	result, err := planner.Parse(`{"tasks": [{"id": 0, "title": "A"}, {"id": 1, "title": "B"}, {"id": 2, "title": "C", "dependsOn": ["Task 1"]}]}`, input)
	require.NoError(t, err)
	assert.Equal(t, []state.TaskID{"000-002"}, result.Briefs[2].Dependencies, "the model counts by its own ids")
}

func TestParseRefuses(t *testing.T) {
	many := func(n int) string { return `{"tasks": [` + strings.Repeat(`{"title": "A"},`, n-1) + `{"title": "A"}]}` }
	for answer, want := range map[string]string{
		"I cannot.":                    "no JSON object",
		small + `{"tasks": [{"title":`: "cut short",
		`{"tasks": [{"title": "A"},]}`: "not valid after",
		`{"tasks": []}`:                "at least one task",
		`{"tasks": {"title": "A"}}`:    "must be a list",
		many(101):                      "the most is 100",
		`{"tasks": [{"title": "A"}, {"title": "A"}, {"title": "B", "dependencies": ["A"]}]}`: "could be task 1 or 2",
	} {
		_, err := planner.Parse(answer, input)
		assert.ErrorContains(t, err, want)
	}
	_, err := planner.Parse(many(100), input)
	assert.NoError(t, err)
}

func TestParseListsEveryProblem(t *testing.T) {
	_, err := planner.Parse(`{"tasks": [
		{"model": "haiku", "effort": "huge", "priority": {}, "dependencies": [2, 9], "command": ["make"]},
		{"title": "B", "agent": "sh", "dependencies": [1],
		 "scope": {"directories": ["/etc"], "filesRead": ["a/../../b"], "filesWrite": ["sub/.GIT/config"]}},
		{"title": "C", "dependencies": [3], "scope": "src"}, "D"]}`, input)
	var wrong *planner.Error
	require.ErrorAs(t, err, &wrong)
	want := []string{
		`task 1: model is "haiku"`, "task 1: effort", "task 1: priority must be text", "task 1: title is missing", "task 1: a task cannot have a command",
		"is absolute", "under .git", `has ".."`, "task 2: agent", "task 3: scope must be an object", "task 4: it must be an object",
		`task 1: dependency "9"`, "cycle: 1 -> 2 -> 1", "cycle: 3 -> 3",
	}
	require.Len(t, wrong.Problems, len(want), err)
	for i, problem := range wrong.Problems {
		assert.Contains(t, problem, want[i])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(full)
	f.Add("```\n" + `{"tasks": [{"title": "A", "dependencies": ["Task 2"]}, {"title": "B"}]}`)
	for _, entry := range []string{`./'./'.git`, `./"/etc`, `./ ..`, `./'./'./'..`} {
		f.Add(fmt.Sprintf(`{"tasks": [{"title": "A", "scope": {"directories": [%q]}}]}`, entry))
	}
	f.Fuzz(func(t *testing.T, answer string) {
		result, err := planner.Parse(answer, input)
		if err != nil {
			require.IsType(t, &planner.Error{}, err)
			return
		}
		require.NotEmpty(t, result.Briefs)
		for _, brief := range result.Briefs {
			require.Empty(t, brief.Command)
			require.Contains(t, []string{"opus", "sonnet"}, brief.Model)
			for _, list := range [][]string{brief.Scope.Directories, brief.Scope.FilesRead, brief.Scope.FilesWrite} {
				for _, name := range list {
					require.False(t, path.IsAbs(name), name)
					require.NotRegexp(t, `(?i)(^|/)(\.\.|\.git)(/|$)`, name)
				}
			}
		}
		// With no cycle and no unknown dependency, every task gets its turn.
		done := map[state.TaskID]bool{}
		for range result.Briefs {
			for i, brief := range result.Briefs {
				ready := true
				for _, id := range brief.Dependencies {
					ready = ready && done[id]
				}
				if ready {
					done[state.NewTaskID(0, i+1)] = true
				}
			}
		}
		require.Len(t, done, len(result.Briefs))
	})
}
