package httpapi

import (
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReplyNeverReachesTheUsersOwnCommand(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "echo one >one", "--", "sh")
	s.want(201, "POST /api/tasks/0-1/comments", `{"path":"one","text":"touch from-http"}`)
	for _, body := range []string{`{"text":"touch from-http"}`, `{"comments":true}`} {
		assert.Equal(t, "forbidden", s.want(403, "POST /api/tasks/0-1/reply", body).at("code"))
	}
	task := s.get("/api/tasks/0-1")
	assert.Equal(t, "1", task.at("runs.length"))
	assert.NotContains(t, task.at("actions"), "reply")
	assert.NoFileExists(t, filepath.Join(task.at("path"), "from-http"))
}

func TestWarningsComeWithTheReply(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.Write("a.txt", "not committed\n")
	s.want(201, "POST /api/tasks", `{"prompt":"Go"}`)
	assert.Contains(t, s.post("/api/tasks/0-1/run", "{}").at("notices.0"), "left out")
	assert.Equal(t, "<nil>", s.await("/api/tasks/0-1", "standing", "passed").at("notices"), "a notice is given once")

	s.Write("DIRECTIVES.md", "## Task 1: Count\n")
	job := s.want(202, "POST /api/start", "{}")
	ended := s.await("/api/job/"+job.at("jobId"), "status", "completed")
	assert.Contains(t, job.text+ended.at("notices"), "left out")

	s.Write("deckent.toml", scripted+"[checks]\nmax_workers = '3'\n")
	refused := s.want(400, "POST /api/tasks", `{"prompt":"Go","agentId":"unknown"}`)
	assert.Contains(t, refused.at("notices.0"), "max_workers is under [checks]")
}

func TestAListHasItsWarningsInTheHeader(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	s.Write("deckent.toml", scripted+"[checks]\nmax_workers = '3'\n")
	notice, err := url.PathUnescape(s.send("GET /api/settings", "").Header.Get("Deckent-Notice"))
	require.NoError(t, err)
	assert.Contains(t, notice, "max_workers is under [checks]")
}

func TestADamagedRecordIsTheServersFault(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	s.want(201, "POST /api/tasks", `{"prompt":"Go"}`)
	assert.Equal(t, "not_found", s.want(404, "GET /api/tasks/0-2", "").at("code"))
	s.Write(".git/deckent/tasks/task-000-001.json", "{")
	for _, line := range []string{"GET /api/tasks", "GET /api/tasks/0-1", "POST /api/tasks/0-1/run", "POST /api/tasks/0-1/clean-worktree", "GET /api/worker/0-1/log"} {
		failed := s.want(500, line, "")
		assert.Equal(t, "damaged", failed.at("code"), line)
		assert.Contains(t, failed.at("hint"), "move it away", line)
	}
}

func TestACleanSaysByItsCodeThatDiscardingWouldDo(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	s.deckent("run", "Go")
	assert.Contains(t, s.get("/api/tasks/0-1").at("actions"), "discard")
	assert.Equal(t, "needs_discard", s.want(409, "POST /api/tasks/0-1/clean-worktree", "").at("code"))
	s.Git("worktree", "lock", s.get("/api/tasks/0-1").at("path"))
	assert.Equal(t, "refused", s.want(409, "POST /api/tasks/0-1/clean-worktree", "").at("code"))
}
