package directives_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

const taskMaster = `{
  "master": {"metadata": {}, "tasks": [
    {"id": 1, "title": "Set up", "status": "done"},
    {"id": "2", "title": "Store orders", "description": "Keep them.", "details": "Model: Order", "testStrategy": "They last",
     "priority": "high", "status": "in-progress", "dependencies": ["1"], "subtasks": [
       {"id": 1, "title": "Table", "details": "Old news", "status": "done"},
       {"id": 2, "title": "Query", "description": "By date", "status": "pending", "dependencies": [1]},
       {"id": 3, "title": "Index", "status": "cancelled"}]},
    {"id": 3, "title": "List orders", "priority": "medium", "dependencies": [2], "subtasks": null},
    {"id": 4, "title": "Export", "status": "deferred"},
    {"id": 5, "title": "Mail the export", "status": "pending", "dependencies": [4]},
    {"id": 6, "title": "Count orders", "dependencies": [2.1], "subtasks": [{"id": 1, "title": "Sum", "dependencies": ["3.1", "2.2"]}]},
    {"id": 7, "title": "Describe the table", "dependencies": ["2.1"]}]},
  "next": {"tasks": [{"id": 9, "title": "Later"}]}
}`

func TestTaskMaster(t *testing.T) {
	doc := parse(t, taskMaster)
	assert.True(t, doc.Listed)
	assert.Equal(t, "2 3<2 6<2 7", orderOf(doc))
	assert.Equal(t, directives.Task{
		Number: 2, Line: 4, Title: "Store orders", Priority: "HIGH", Criteria: "They last",
		Description: "Keep them.\n\nModel: Order\n\nSubtasks, of which the ticked ones are done already:\n" +
			"- [x] 2.1 Table\n- [ ] 2.2 Query\n\n  By date\n\n  After: 2.1",
	}, doc.Tasks[0])
	assert.Equal(t, []string{
		`only the tag "master" is planned, and not "next" (1 open); 'task-master use-tag' chooses another`,
		`line 3: marked "done", so not planned: 1`,
		"line 4: task 2 goes without these subtasks: 2.3 (cancelled)",
		`line 10: marked "deferred", so not planned: 4`,
		"line 11: dependent on an unfinished task that is left out, so not planned: 5",
	}, warningsOf(doc))

	next, err := directives.ParseTag([]byte(taskMaster), "next")
	require.NoError(t, err)
	assert.Equal(t, "9", orderOf(next))
	assert.NotEqual(t, doc.Digest, next.Digest)
}

func TestFormsOfTaskMaster(t *testing.T) {
	const tasks = `[{"id": 1, "title": "a"}, {"id": 2, "title": "b", "dependencies": [1]}]`
	for _, text := range []string{
		`{"meta": {"version": 1}, "tasks": ` + tasks + `}`,
		"\ufeff\r\n" + tasks,
		"```json\n// exported\n" + tasks + "\n```\n",
		`[{"id": 1.0, "title": "a"}, {"id": 2.0, "title": "b", "dependencies": [1]}]`,
		`{"Tasks": {"TASKS": ` + tasks + `}}`,
		`{"master": {"tasks": [{"id": 1, "title": "old", "status": "Done"}]}, "next": {"tasks": ` + tasks + `}}`,
		`{"tasks": [{"id": "api", "title": "a"}, {"id": "web", "title": "b", "dependencies": ["api"]}]}`,
	} {
		assert.Equal(t, "1 2<1", orderOf(parse(t, text)), text)
	}
	assert.Contains(t, parse(t, `{"goal": "a faster cart"}`).WhyEmpty, "JSON")
	assert.True(t, parse(t, `{"master": {"tasks": []}}`).Blank)
	assert.Equal(t, "1", orderOf(parse(t, "{\"an\": \"example\"}\n## Task 1: a")))
}

func TestWrongTaskMaster(t *testing.T) {
	for text, want := range map[string]string{
		"{\"tasks\": [\n{\"id\": 1,}]}":                             "line 2: the JSON is not valid",
		`{"tasks": [{"id": 1`:                                       "line 1: the JSON is not valid",
		`{"tasks": [{"id": 1, "title": 5}]}`:                        `"title" cannot be a JSON number`,
		`{"tasks": ["a"]}`:                                          "it must be an object",
		`{"tasks": [{"id": 1}]}`:                                    `has no "title"`,
		`{"tasks": [{"id": 1, "title": "a", "dependencies": [8]}]}`: "task 1 depends on task 8, which is not in the file",
		`{"tasks": [{"id": 1, "title": "a", "dependencies": [1]}]}`: "task 1 depends on itself",
	} {
		_, err := directives.Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}
