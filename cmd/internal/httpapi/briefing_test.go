package httpapi

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func tourBriefing(t *testing.T, s *site) {
	s.start("web")
	assert.Equal(t, "0", s.get("/api/briefing").at("tasks.length"))
	s.want(404, "GET /api/briefing?sprint=latest", "")
	s.deckent("run", "--", "sh", "-c", "echo one >one.txt")
	s.deckent("run", "--after", "0-1", "--", "sh", "-c", "echo two >two.txt")

	briefing := s.get("/api/briefing")
	assert.Equal(t, "[000-001 000-002]", briefing.at("together.fit"))
	assert.Equal(t, "one.txt", briefing.at("tasks.0.review.files.0.path"))
	assert.Equal(t, "true", s.get("/api/briefing").at("tasks.0.unread"), "looking marks nothing")
	assert.Equal(t, "it is built on 000-001, which is left out", s.get("/api/briefing?except=000-001").at("tasks.1.excepted"))
	assert.Equal(t, "[000-001]", s.get("/api/briefing?except=000-002").at("together.fit"))

	shown := fmt.Sprintf(`{"tasks":[{"id":"000-001","tree":%q}]}`, briefing.at("tasks.0.review.tree"))
	assert.Equal(t, "[000-001]", s.post("/api/briefing/check", shown).at("fit"))
	s.want(400, "POST /api/briefing/check", `{"tasks":[]}`)
	s.At(briefing.at("tasks.0.task.path")).Write("one.txt", "edited\n")
	s.want(409, "POST /api/briefing/check", shown)
}
