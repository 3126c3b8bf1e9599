package httpapi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// treeOf is the field "tree" of a body, as the task's review gives it now.
func (s *site) treeOf(task string) string {
	return fmt.Sprintf(`"tree":%q`, s.get("/api/tasks/"+task+"/review").at("tree"))
}

// shown is the field "tasks" of a body, for task 0-1 as it is now.
func (s *site) shown() string { return `"tasks":[{"id":"0-1",` + s.treeOf("0-1") + "}]" }

func body(fields ...string) string { return "{" + strings.Join(fields, ",") + "}" }

func (s *site) lastLanding() string {
	return fmt.Sprintf(`{"branch":"main","after":%q}`, s.Git("rev-parse", "main"))
}

func tourLanding(t *testing.T, s *site) {
	s.start("web")
	s.deckent("run", "Make it small")
	before := s.Git("rev-parse", "main")
	assert.Equal(t, "true", s.get("/api/land?tasks=0-1").at("canLand"))
	assert.Equal(t, "0", s.post("/api/land/resolve", body(s.shown())).at("unresolved.length"))
	assert.Contains(t, s.post("/api/land/plan", body(s.shown())).at("landing.commits.0.message"), "Make it small")
	assert.Equal(t, before, s.Git("rev-parse", "main"))

	landed := s.post("/api/land", body(s.shown()))
	assert.Equal(t, s.Git("rev-parse", "main"), landed.at("after"))
	assert.Equal(t, "😀 hello small world\n", s.Read("a.txt"))
	assert.Equal(t, "false", s.get("/api/progress/land").at("running"))
	assert.Equal(t, landed.at("after"), s.get("/api/land").at("last.after"))
	assert.Equal(t, before, s.post("/api/land/undo", s.lastLanding()).at("after"))
	assert.Equal(t, "😀 hello big world\n", s.Read("a.txt"))

	s.deckent("run", "--", "rm", "a.txt")
	s.Commit("Shout", "a.txt", "HELLO\n")
	const update = "/api/tasks/0-2/update"
	s.want(409, "POST "+update, body(s.treeOf("0-2")))
	assert.Equal(t, "[a.txt]", s.post(update, body(s.treeOf("0-2"), `"resolve":true`)).at("conflicts"))
	assert.Equal(t, "keep-task", s.get("/api/land?tasks=0-2").at("obstacles.0.remedies.0.action"))
	s.want(400, "POST "+update+"/choose", body(s.treeOf("0-2"), `"path":"a.txt","side":"both"`))
	s.post(update+"/choose", body(s.treeOf("0-2"), `"path":"a.txt","side":"task"`))
	assert.Equal(t, "true", s.get("/api/land?tasks=0-2").at("canLand"))
	s.post(update+"/undo", body(s.treeOf("0-2")))
	assert.Equal(t, "update-resolve", s.get("/api/land?tasks=0-2").at("obstacles.0.remedies.0.action"))
}

func TestARetryCannotTakeUncommittedChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "Go")
	s.post("/api/tasks/0-1/retry", "{}")
	assert.Contains(t, s.want(409, "POST /api/tasks/0-2/run", `{"withChanges":true}`).at("error"), "already has its starting point")
}

func TestAPlanOfTasksThatClashNamesTheRemedies(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "--", "sh", "-c", "echo other >a.txt")
	s.deckent("run", "Make it small")
	both := `{"tasks":[{"id":"0-1",` + s.treeOf("0-1") + `},{"id":"0-2",` + s.treeOf("0-2") + `}]}`
	plan := s.post("/api/land/plan", both)
	assert.Equal(t, "<nil>", plan.at("id"))
	assert.Contains(t, plan.at("obstacles.0.what"), "000-002 conflicts with what lands before it, in a.txt")
	assert.Equal(t, "[map[action:update-resolve tasks:[000-002]] map[action:resolve] map[action:land-rest tasks:[000-001]]]", plan.at("obstacles.0.remedies"))
	s.want(409, "POST /api/land", both)
	assert.Equal(t, "😀 hello big world\n", s.Read("a.txt"))
}
