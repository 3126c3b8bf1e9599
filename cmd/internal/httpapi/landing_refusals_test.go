package httpapi

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// changesOfTrees has a request to each route that acts on a tree of task 0-1 as it is now.
func (s *site) changesOfTrees() map[string]string {
	tasks := body(s.shown())
	tree := s.treeOf("0-1")
	return map[string]string{
		"POST /api/land": tasks, "POST /api/land/plan": tasks, "POST /api/land/resolve": tasks,
		"POST /api/tasks/0-1/update": body(tree), "POST /api/tasks/0-1/update/undo": body(tree),
		"POST /api/tasks/0-1/update/choose": body(tree, `"path":"a.txt","side":"task"`),
	}
}

func TestLandingAlwaysNeedsTheToken(t *testing.T) {
	t.Parallel()
	for _, verb := range []string{"web", "serve"} {
		t.Run(verb, func(t *testing.T) {
			t.Parallel()
			s := newSite(t).start(verb)
			s.deckent("run", "Go")
			s.token = ""
			refs := s.Git("for-each-ref", "refs/heads")
			requests := s.changesOfTrees()
			requests["POST /api/land/undo"] = s.lastLanding()
			for line, request := range requests {
				s.want(401, line, request)
				s.want(401, line, request, "Authorization", "Bearer wrong")
			}
			assert.Equal(t, refs, s.Git("for-each-ref", "refs/heads"))
			offer := s.get("/api/land?tasks=0-1")
			assert.Equal(t, "false", offer.at("canLand"))
			assert.Equal(t, "needs_token", offer.at("withheld.code"))
		})
	}
}

func TestATreeThatWasNotShownIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "Go")
	requests := s.changesOfTrees()
	s.At(s.get("/api/tasks/0-1").at("path")).Write("unseen.txt", "new\n")
	s.Commit("Move on", "other.txt", "new\n")
	refs := s.Git("for-each-ref", "refs/heads")
	for line, request := range requests {
		assert.Contains(t, s.want(409, line, request).at("error"), "000-001 has changed since it was shown", line)
	}
	assert.Equal(t, refs, s.Git("for-each-ref", "refs/heads"))
}

func TestALandingIsHeldToItsPlan(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "--", "sh", "-c", "echo one >one && git add one && git commit -qm 'Add one'")
	shown := s.shown()
	plan := func() string { return fmt.Sprintf(`"plan":%q`, s.post("/api/land/plan", body(shown)).at("id")) }
	refused := func(fields ...string) {
		t.Helper()
		assert.Contains(t, s.want(409, "POST /api/land", body(append(fields, shown)...)).at("error"), "since it was shown")
		assert.NotContains(t, s.Git("ls-tree", "--name-only", "main"), "one")
	}

	refused(plan(), `"squash":true`)
	old := plan()
	s.At(s.get("/api/tasks/0-1").at("path")).Git("commit", "--amend", "-qm", "Say something else")
	refused(old)
	old = plan()
	s.Git("commit", "--allow-empty", "-qm", "Move on, to the same tree")
	refused(old)
	s.post("/api/land", body(shown, plan()))
	assert.Equal(t, "one\n", s.Read("one"))
}

func TestAnUndoIsHeldToTheLandingThatWasShown(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "--", "touch", "one")
	s.deckent("run", "--", "touch", "two")
	s.deckent("land", "0-1")
	first := s.lastLanding()
	s.deckent("land", "0-2")
	assert.Contains(t, s.want(409, "POST /api/land/undo", first).at("error"), "not the one that was shown")
	second := s.lastLanding()
	s.Commit("Move on", "other.txt", "new\n")
	assert.Contains(t, s.want(409, "POST /api/land/undo", second).at("error"), "has moved on")
	assert.Equal(t, "<nil>", s.get("/api/land").at("last"))
	assert.Contains(t, s.Git("ls-tree", "--name-only", "main"), "two")
}

func TestALandingsInputHasLimits(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	s.deckent("run", "Go")
	before := s.Git("for-each-ref", "refs/heads")
	shown := s.shown()
	one := `{"id":"0-1",` + s.treeOf("0-1") + "}"
	inFull := strings.Replace(one, "0-1", "000-001", 1)
	for request, says := range map[string]string{
		`{}`:                                                     "from 1 to 999",
		`{"tasks":[{"id":"0-1"}]}`:                               "tree must be",
		`{"tasks":[{"id":"0-1","tree":"HEAD"}]}`:                 "tree must be",
		`{"tasks":[` + one + "," + one + "]}":                    "twice",
		`{"tasks":[` + one + "," + inFull + "]}":                 "twice",
		`{"tasks":[` + strings.Repeat(one+",", 999) + one + "]}": "from 1 to 999",
		body(shown, `"onlyNew":true,"again":true`):               "either",
		body(shown, `"branch":"`+strings.Repeat("b", 256)+`"`):   "255 bytes",
		body(shown, `"edit":true`):                               "unknown field",
	} {
		assert.Contains(t, s.want(400, "POST /api/land", request).at("error"), says)
	}
	s.want(404, "POST /api/land", strings.Replace(body(shown), "0-1", "0-9", 1))
	assert.Contains(t, s.want(409, "POST /api/land", body(shown, `"message":"`+strings.Repeat("m", 65<<10)+`"`)).at("error"), "64 KiB")
	s.want(409, "POST /api/land", body(shown, `"branch":"--force"`))
	s.want(409, "POST /api/tasks/0-1/update", body(s.treeOf("0-1"), `"target":"--all"`))
	s.want(400, "POST /api/land/undo", `{"branch":"main","after":"main"}`)
	s.want(400, "GET /api/land?tasks="+strings.Repeat("0-1,", 1000), "")
	s.want(400, "GET /api/progress/cooking", "")
	assert.Equal(t, before, s.Git("for-each-ref", "refs/heads"))
}

func TestAServerThatAWorkerStartedCannotLand(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.deckent("run", "Go")
	s.deckent("run", "--", "sh", "-c", `env | grep ^DECKENT_ >"$HOME/env"; touch two`)
	asUser := s.env
	s.env = append(strings.Split(strings.TrimSpace(s.homeFile("env")), "\n"), asUser...)
	s.start("web")
	s.env = asUser
	before := s.Git("rev-parse", "main")
	requests := s.changesOfTrees()
	requests["POST /api/land/undo"] = s.lastLanding()
	for line, request := range requests {
		assert.Contains(t, s.want(409, line, request).at("error"), "is for the user", line)
	}
	assert.Equal(t, "false", s.get("/api/land?tasks=0-1").at("canLand"))
	assert.Equal(t, before, s.Git("rev-parse", "main"))
}
