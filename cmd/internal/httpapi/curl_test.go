package httpapi

import (
	"bufio"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// curl calls the server as a script does, and holds the reply to the OpenAPI document.
func (s *site) curl(status int, path string, flags ...string) answer {
	s.t.Helper()
	address := strings.Replace(s.url, "127.0.0.1", "localhost", 1) + path
	out, err := s.command("curl", append([]string{"-sS", "-w", "\t%{method}\t%{http_code}\t%{content_type}", address}, flags...)...).Output()
	require.NoError(s.t, err)
	parts := strings.Split(string(out), "\t")
	require.Equal(s.t, strconv.Itoa(status), parts[2], "%s: %s", path, out)
	return s.conform(httptest.NewRequest(parts[1], address, nil), status, parts[3], parts[0])
}

// The calls that scripts written for Deckent make, with the replies that they count on.
func TestDeckentScriptsWork(t *testing.T) {
	t.Parallel()
	testrepo.Need(t, "curl")
	s := newSite(t, "DECKENT_API_TOKEN=your-secret-token")
	s.Commit("An agent that also plans", "deckent.toml", strings.Replace(scripted, "echo begun;", `[ -e "$HOME/plan" ] && exec cat "$HOME/plan"; echo begun;`, 1))
	s.start("serve")
	bare := []string{"-X", "POST", "-H", "Authorization: Bearer your-secret-token"}
	with := func(body string) []string {
		return slices.Concat(bare, []string{"-H", "Content-Type: application/json", "-d", body})
	}

	for path, what := range map[string]string{
		"status": "No active sprint", "sprint": "No sprint logs found", "memory": "Memory file not found", "debt": "Debt file not found",
		"job/job-1710768000000": "Job not found", "worker/001-001/log": "Task not found",
	} {
		assert.JSONEq(t, `{"error":"`+what+`"}`, s.curl(404, "/api/"+path).text)
	}
	assert.JSONEq(t, "[]", s.curl(200, "/api/history").text)
	assert.Equal(t, "Missing taskId", s.curl(400, "/api/worker//log").at("error"))
	assert.Equal(t, "Missing content field", s.curl(400, "/api/set-directives", with(`{}`)...).at("error"))
	s.curl(400, "/api/kill/", bare...)
	s.curl(400, "/api/kill/a_b", bare...)
	s.curl(400, "/api/plan", with(`{"mode": "magic"}`)...)
	s.curl(400, "/api/start", with(`{"autoApprove": "yes"}`)...)
	s.curl(401, "/api/start", "-X", "POST")
	s.curl(500, "/api/plan", with(`{}`)...)
	failing := s.curl(202, "/api/start", with(`{}`)...).at("jobId")
	assert.Contains(t, s.await("/api/job/"+failing, "status", "failed").at("error"), "Sprint failed: there is no DIRECTIVES.md")

	assert.Equal(t, "true", s.curl(200, "/api/doctor").at("ok"))
	assert.Equal(t, "economic", s.curl(200, "/api/config", with(`{"mode": "economic"}`)...).at("mode"))
	assert.Equal(t, "economic", s.curl(200, "/api/config").at("mode"))
	written := s.curl(200, "/api/set-directives", with(`{"content": "# DIRECTIVES — Sprint 038\n\n## Task 1: Fix the login bug\n- Description: ...\n"}`)...)
	assert.Equal(t, []string{"true", "1"}, []string{written.at("success"), written.at("taskCount")})

	s.At(s.home).Write("plan", `{"reasoning":"Two parts","tasks":[
		{"title":"Find it","description":"Look","model":"sonnet","effort":"low","scope":{"directories":["."]}},
		{"title":"Fix it","description":"Edit","model":"sonnet","effort":"low","scope":{"directories":["."]}}]}`)
	planned := s.curl(200, "/api/plan", with(`{"mode": "ai"}`)...)
	assert.Equal(t, []string{"ai", "Fix it"}, []string{planned.at("planningMode"), planned.at("tasks.1.title")})
	require.NoError(t, os.Remove(filepath.Join(s.home, "plan")))
	assert.Equal(t, "<nil>", s.curl(200, "/api/worker/001-001/log").at("log"))

	follow := s.command("curl", "-sN", "-i", "--max-time", "180", s.url+"/api/events")
	out, err := follow.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, follow.Start())
	defer func() {
		_ = follow.Process.Kill()
		_ = follow.Wait()
	}()
	lines := bufio.NewScanner(out)
	readTo := func(text string) (read string) {
		for !strings.Contains(read, text) {
			require.True(t, lines.Scan(), "the stream ended after %s", read)
			read += lines.Text() + "\n"
		}
		return read
	}
	assert.Regexp(t, `(?s)Cache-Control: no-cache.*Connection: keep-alive.*Content-Type: text/event-stream.*\n\ndata: \{"sprint":\{"id":"sprint-001"`, readTo("data: "))

	release := s.hold()
	started := s.curl(202, "/api/start", with(`{}`)...)
	assert.Regexp(t, `^started job-\d{13}$`, started.at("status")+" "+started.at("jobId"))
	job := "/api/job/" + started.at("jobId")
	assert.Equal(t, "running", s.curl(200, job).at("status"))
	assert.Equal(t, "Sprint already running", s.curl(409, "/api/start", with(`{}`)...).at("error"))
	s.await("/api/status", "progress.active", "2")
	assert.Equal(t, "ACTIVE", s.curl(200, "/api/status").at("sprint.status"))
	assert.JSONEq(t, `{"success":true}`, s.curl(200, "/api/kill/001-002", bare...).text)
	release()
	readTo(`"status":"COMPLETE"`)

	assert.Equal(t, "1", s.curl(200, job).at("result.metrics.completedTasks"))
	log := s.curl(200, "/api/worker/001-001/log")
	assert.Equal(t, []string{"001-001", "begun\nended\n", "DONE"}, []string{log.at("taskId"), log.at("log"), log.at("task.status")})
	sprint := s.curl(200, "/api/sprint")
	assert.Equal(t, []string{"sprint-001", "2", "1", "50%", "001-001 Find it — DONE"},
		[]string{sprint.at("id"), sprint.at("metrics.tasks"), sprint.at("metrics.completed"), sprint.at("metrics.noGoRate"), sprint.at("tasks.0")})
	assert.Equal(t, "50%", s.curl(200, "/api/history").at("0.noGoRate"))
	assert.Equal(t, s.Read(".brain/MEMORY.md"), s.curl(200, "/api/memory").at("content"))
	s.Write(".brain/DEBT.md", "| ID |\n")
	assert.Equal(t, "| ID |\n", s.curl(200, "/api/debt").at("content"))

	s.Write("DIRECTIVES.md", "## Task 1: Unattended\n")
	job = "/api/job/" + s.curl(202, "/api/start", with(`{"autoApprove": true}`)...).at("jobId")
	assert.Equal(t, "true", s.await(job, "status", "completed").at("result.tasks.0.runs.0.autoApprove"))
}
