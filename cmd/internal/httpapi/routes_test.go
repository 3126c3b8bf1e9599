package httpapi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testmodel"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestEveryRoute uses each route with success, so that each is held to the OpenAPI document.
func TestEveryRoute(t *testing.T) {
	t.Parallel()
	tours := map[string]func(*testing.T, *site){
		"tasks": tourTasks, "review": tourReview, "approvals": tourApprovals, "sprint": tourSprint, "projects": tourProjects,
		"landing": tourLanding, "briefing": tourBriefing, "comments": tourComments,
	}
	var answered sync.Map
	var finished atomic.Int32
	for name, tour := range tours {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.answered = &answered
			tour(t, s)
			finished.Add(1)
		})
	}
	t.Cleanup(func() {
		for _, route := range Routes() {
			if _, ok := answered.Load(route.Method + " " + route.Path); !ok && int(finished.Load()) == len(tours) {
				t.Errorf("no tour uses %s %s", route.Method, route.Path)
			}
		}
	})
}

func tourTasks(t *testing.T, s *site) {
	s.start("web")
	assert.Equal(t, "3.1.0", s.get("/api/openapi.json").at("openapi"))
	assert.Equal(t, "0", s.get("/api/tasks").at("length"))
	assert.Contains(t, s.get("/api/agents").text, `"name":"script"`)

	made := s.want(201, "POST /api/tasks", `{"title":"<b>Small</b>","prompt":"Make it small","scope":["a.txt"]}`)
	assert.Equal(t, []string{"TODO", "<b>Small</b>", "script", ""}, []string{made.at("state"), made.at("title"), made.at("agent"), made.at("path")})
	const task = "/api/tasks/000-001"
	release := s.hold()
	assert.Equal(t, "RUNNING", s.post(task+"/run", "{}").at("state"))
	s.want(409, "POST "+task+"/run", "{}")
	s.want(409, "POST "+task+"/clean-worktree", `{"discard":true}`)
	assert.Equal(t, "CANCELLED", s.post(task+"/stop", "{}").at("state"))
	release()

	assert.Equal(t, "000-001", s.post(task+"/retry", "{}").at("retryOf"))
	const second = "/api/tasks/000-002"
	next := s.listen("/api/runs/" + s.post(second+"/run", "{}").at("runs.0.id") + "/events")
	for fields := ""; fields != "event: end"; {
		fields, _ = next()
	}
	assert.Equal(t, "GO_WITH_TECH_DEBT", s.post(second+"/verify", "{}").at("verdict"), "it wrote outside its scope")
	assert.Equal(t, "MERGE_READY", s.post(second+"/merge-ready", "{}").at("state"))
	assert.Equal(t, "DONE", s.post(second+"/done", "{}").at("state"))
	assert.Equal(t, "map[CANCELLED:1 DONE:1]", s.get("/api/dashboard").at("counts"))
	assert.Contains(t, s.want(409, "POST "+second+"/clean-worktree", "{}").at("error"), "uncommitted")
	assert.Equal(t, "CLEANED", s.post(second+"/clean-worktree", `{"discard":true}`).at("state"))
	assert.Equal(t, []string{"1", "2"}, []string{s.get("/api/tasks").at("length"), s.get("/api/tasks?all=1").at("length")})
	assert.Equal(t, "😀 hello small world\n", s.At(s.post(second+"/restore", "{}").at("path")).Read("a.txt"))
	assert.Equal(t, "😀 hello big world\n", s.Read("a.txt"))

	s.want(201, "POST /api/tasks", `{"prompt":"Here","executionMode":"CURRENT_WORKSPACE"}`)
	s.post("/api/tasks/0-3/run", "{}")
	s.await("/api/tasks/0-3", "state", "REVIEW")
	assert.Equal(t, "😀 hello small world\n", s.Read("a.txt"))
}

func tourReview(t *testing.T, s *site) {
	long := strings.Repeat("the same line\n", 20)
	s.Commit("More", "old name.txt", long, "thing", "a file\n")
	task, _ := s.start("web").run()
	worktree := s.At(s.await(task, "state", "REVIEW").at("path"))
	worktree.Git("rm", "-q", "old name.txt", "thing")
	worktree.Write("new.txt", long+"last", "thing/inner", "inside\n", "*.txt", "star\n", "bin", "\x00", "huge", strings.Repeat("0123456789\n", 200_000))

	review := s.get(task + "/review")
	diff := func(query string) answer {
		return s.get(fmt.Sprintf("%s/diff?base=%s&tree=%s&%s", task, review.at("base"), review.at("tree"), query))
	}
	assert.JSONEq(t, `{"path":"a.txt","binary":false,"truncated":false,"hunks":[{"header":"@@ -1 +1 @@","oldStart":1,"newStart":1,"lines":[
		{"kind":"removed","old":1,"text":"😀 hello big world","words":[[9,12]]},
		{"kind":"added","new":1,"text":"😀 hello small world","words":[[9,14]]}]}]}`, diff("path=a.txt").text)
	assert.Equal(t, "[map[kind:context new:20 old:20 text:the same line] map[kind:added new:21 noNewline:true text:last]]",
		diff("path=new.txt&oldPath=old+name.txt&context=1").at("hunks.0.lines"))
	assert.Equal(t, "1", diff("path=thing").at("hunks.length"), "not the files of the folder that took its place")
	assert.Equal(t, "0", diff("path=a.*").at("hunks.length"), "a path is no pattern")
	assert.Equal(t, "star", diff("path=*.txt").at("hunks.0.lines.0.text"))
	assert.Equal(t, "true", diff("path=bin").at("binary"))
	huge := s.send(fmt.Sprintf("GET %s/diff?base=%s&tree=%s&path=huge", task, review.at("base"), review.at("tree")), "")
	start := make([]byte, 31)
	_, _ = huge.Body.Read(start)
	assert.Equal(t, `{"path":"huge","truncated":true`, string(start))
	s.want(400, "GET "+task+"/diff?base=--output=x&path=a.txt&tree="+review.at("tree"), "")
	s.want(404, "GET "+task+"/diff?base="+strings.Repeat("1", 40)+"&path=a.txt&tree="+review.at("tree"), "")

	assert.Equal(t, "true", s.post(task+"/seen", fmt.Sprintf(`{"tree":%q}`, review.at("tree"))).at("seen"))
	worktree.Write("*.txt", "moon\n")
	assert.Equal(t, "false", s.post(task+"/seen", fmt.Sprintf(`{"tree":%q}`, review.at("tree"))).at("seen"))
	assert.Equal(t, "1", s.get(task+"/review?since=last").at("files.length"))
	again := s.get(task + "/review")
	assert.NotEqual(t, review.at("files.0.id"), again.at("files.0.id"))
	assert.Equal(t, review.at("files.1.id"), again.at("files.1.id"))

	s.want(400, "POST "+task+"/comments", `{"path":"a.txt","line":1,"text":" "}`)
	s.want(201, "POST "+task+"/comments", `{"path":"a.txt","line":1,"text":"Dropped"}`)
	s.want(201, "POST "+task+"/comments", `{"path":"a.txt","line":1,"text":"Why small?"}`)
	s.post(task+"/comments/1/remove", "{}")
	runID := s.post(task+"/reply", `{"comments":true}`).at("runs.1.id")
	comments := s.get(task + "/comments")
	assert.Equal(t, []string{"1", "Why small?", runID}, []string{comments.at("length"), comments.at("0.text"), comments.at("0.runId")})
	s.await(task, "state", "REVIEW")

	assert.Equal(t, "0", s.get("/api/conflicts").at("length"))
	s.Commit("Collide", "a.txt", "other\n")
	assert.Equal(t, "[a.txt]", s.get("/api/conflicts").at("0.paths"))
	s.want(409, "GET "+task+"/compare", "")
	s.want(201, "POST /api/tasks", `{"prompt":"Unrelated"}`)
	s.deckent("run", "--attempts", "2", "--detach", "Rivals")
	s.deckent("wait", "0-3", "0-4")
	assert.Equal(t, "2", s.get("/api/tasks/0-3/compare").at("ranking.length"))
}

func tourApprovals(t *testing.T, s *site) {
	approved := filepath.Join(s.home, "approved")
	bin := filepath.Join(s.home, "bin")
	model := testmodel.Start("run touch "+approved+"\nask Which database?\nwrite done.txt done\n", filepath.Join(s.home, "model.log"))
	t.Cleanup(model.Close)
	env, err := model.Connect("codex", s.home, bin)
	if errors.Is(err, testmodel.ErrNotInstalled) {
		testrepo.SkipWithout(t, err)
	}
	require.NoError(t, err)
	s.env = append(append(s.env, env...), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	const task = "/api/tasks/000-001"
	s.start("web").want(201, "POST /api/tasks", `{"prompt":"Set things up","agentId":"codex"}`)
	s.post(task+"/run", "{}")
	approve := fmt.Sprintf(`{"requestId":%q,"action":"APPROVE"}`, s.await("/api/overview", "0.requests.0.kind", "approval").at("0.requests.0.id"))
	s.stop()
	s.start("web")
	s.want(401, "POST "+task+"/human-input", approve, "Authorization", "")
	assert.NoFileExists(t, approved)
	assert.Equal(t, "delivered", s.post(task+"/human-input", approve).at("status"))
	s.want(409, "POST "+task+"/human-input", approve)

	id := s.await("/api/overview", "0.requests.0.kind", "question").at("0.requests.0.id")
	assert.FileExists(t, approved)
	s.want(400, "POST "+task+"/human-input", fmt.Sprintf(`{"requestId":%q,"action":"TEXT"}`, id))
	s.post(task+"/human-input", fmt.Sprintf(`{"requestId":%q,"action":"TEXT","answers":{"db":"DuckDB"}}`, id))
	s.await(task, "state", "REVIEW")
	assert.Contains(t, s.homeFile("model.log"), "DuckDB")
}

func tourSprint(t *testing.T, s *site) {
	s.Commit("Ask first", "deckent.toml", "human_checkpoints = ['plan']\n"+scripted)
	s.start("web").want(404, "GET /api/sprints/latest", "")
	s.post("/api/set-directives", `{"content":"## Task 1: First\n\n## Task 2: Second\n- Dependencies: 1\n"}`)
	assert.Equal(t, s.Read("DIRECTIVES.md"), s.get("/api/directives").at("content"))
	assert.Equal(t, "DRAFT", s.post("/api/plan", `{"draft":true}`).at("tasks.0.state"))
	assert.Equal(t, "TODO", s.post("/api/sprints/latest/confirm", "{}").at("tasks.0.state"))
	s.want(409, "POST /api/sprints/latest/pause", "{}")

	release := s.hold()
	job := "/api/job/" + s.want(202, "POST /api/start", "{}").at("jobId")
	s.await("/api/overview", "0.checkpoint.phase", "plan")
	s.await(job, "sprintId", "sprint-001")
	s.stop()
	assert.Equal(t, "running", s.start("web").get(job).at("status"), "a job survives its server")
	assert.Equal(t, "Sprint already running", s.want(409, "POST /api/start", "{}").at("error"))
	s.want(401, "POST /api/sprints/latest/checkpoint", `{"approve":true}`, "Authorization", "")
	s.want(400, "POST /api/sprints/latest/checkpoint", `{"phase":"plan"}`)
	s.post("/api/sprints/sprint-001/checkpoint", `{"phase":"plan","approve":true}`)

	s.await("/api/status", "progress.active", "1")
	s.post("/api/sprints/latest/pause", "{}")
	release()
	assert.Contains(t, s.await(job, "status", "failed").at("error"), "PAUSED")
	s.await("/api/tasks/1-1", "state", "REVIEW")
	status := s.listen("/api/events")
	s.post("/api/sprints/latest/resume", "{}")
	for now := (answer{}); now.at("sprint.status") != "COMPLETE"; {
		_, now = status()
	}
	s.get("/api/worker/w-001-001/log")
	assert.Equal(t, "001-002", s.get("/api/sprints/sprint-1").at("runs.1.taskId"))
	assert.Equal(t, "completed", s.get(job).at("status"))
	assert.NotContains(t, s.get("/api/sprints").text, "hello small", "the frozen settings stay private")
	assert.Equal(t, "[001-001 First — DONE 001-002 Second — DONE]", s.get("/api/sprint").at("tasks"))
	assert.Equal(t, "2", s.get("/api/history").at("0.log.totalTasks"))
	assert.Equal(t, "2", s.get("/api/history/report").at("logs.0.totalTasks"))
	s.want(409, "POST /api/sprints/sprint-001/abandon", "{}")
	assert.Equal(t, "2", s.get("/api/left-out").at("unlanded"))
	s.want(409, "POST /api/sprints/sprint-001/resume", `{"dropPlan":"sprint-002"}`)

	job = "/api/job/" + s.want(202, "POST /api/start", "{}").at("jobId")
	assert.Contains(t, s.await(job, "status", "failed").at("error"), "already run")

	s.want(409, "POST /api/start", `{"sprintId":"sprint-001"}`)
	s.await("/api/job/"+s.want(202, "POST /api/start", `{"again":true}`).at("jobId"), "sprintId", "sprint-002")
	assert.Equal(t, "true", s.post("/api/sprints/sprint-002/abandon", "{}").at("abandoned"))
	s.Write(".brain/MEMORY.md", "learned", ".brain/DEBT.md", "owed")
	assert.Equal(t, []string{"learned", "owed"}, []string{s.get("/api/memory").at("content"), s.get("/api/debt").at("content")})
	s.post("/api/kill/"+s.want(201, "POST /api/tasks", `{"prompt":"Never"}`).at("id"), "")
}

func tourProjects(t *testing.T, s *site) {
	other := testrepo.New(t, "deckent.toml", scripted, "sub/file", "")
	changes := s.start("web").listen("/api/changes")
	assert.Equal(t, "true", s.get("/api/doctor").at("ok"))
	assert.Equal(t, "economic", s.post("/api/config", `{"mode":"economic"}`).at("mode"))
	assert.Equal(t, "economic", s.get("/api/config").at("mode"))
	assert.Contains(t, s.get("/api/settings").text, `{"key":"mode","value":"economic","source":".deckent/config.json","editable":true}`)

	for _, path := range []string{"", "relative", s.home, filepath.Join(s.home, "missing")} {
		s.want(400, "POST /api/projects", fmt.Sprintf(`{"path":%q}`, path))
	}
	added := s.want(201, "POST /api/projects", fmt.Sprintf(`{"name":"Other","path":%q}`, filepath.Join(other.Dir, "sub")))
	id := added.at("id")
	assert.Equal(t, other.Dir, added.at("path"))
	_, change := changes()
	assert.Equal(t, id, change.at("projectId"))
	assert.Contains(t, s.deckent("project", "list"), "Other")

	// The first task of a repository also makes its store, which was not there to watch.
	changes = s.listen("/api/changes")
	s.want(201, "POST /api/tasks", fmt.Sprintf(`{"projectId":%q,"prompt":"There"}`, id))
	_, change = changes()
	assert.Equal(t, id, change.at("projectId"))
	assert.Equal(t, "There", s.get("/api/tasks/0-1?projectId="+id).at("title"))
	s.want(404, "GET /api/tasks/0-1", "")
	s.want(404, "GET /api/tasks?projectId="+other.Dir, "")

	require.NoError(t, os.RemoveAll(other.Dir))
	assert.Contains(t, s.get("/api/projects/"+id).at("problem"), "no longer at")
	assert.Equal(t, "2", s.get("/api/overview").at("length"))
	s.post("/api/projects/"+id+"/remove", "{}")
	assert.Equal(t, "1", s.get("/api/projects").at("length"))
}

func TestTheManualListsEveryRoute(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/http.md")
	require.NoError(t, err)
	var served, listed []string
	for _, route := range Routes() {
		served = append(served, route.Method+" "+route.Path)
	}
	for _, match := range regexp.MustCompile("(?m)^(?:\\| )?`((?:GET|POST) /[^`]+)`").FindAllSubmatch(manual, -1) {
		listed = append(listed, string(match[1]))
	}
	assert.ElementsMatch(t, served, listed)
}
