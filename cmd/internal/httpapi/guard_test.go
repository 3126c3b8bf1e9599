package httpapi

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample is a request for the route, with "1" for each name in its path.
func sample(route Route) string {
	return route.Method + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route.Path, "1")
}

func TestEveryRouteRefusesStrangersAndBadBodies(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DECKENT_API_TOKEN=se cret+&").start("web")
	for _, route := range Routes() {
		line := sample(route)
		for _, origin := range []string{"http://example.test", "http://localhost.example.test", "http://localhost@example.test", "null"} {
			s.want(403, line, "", "Origin", origin)
		}
		s.want(403, line, "", "Host", "example.test:3100")
		s.want(403, line, "", "Sec-Fetch-Site", "cross-site")
		s.want(405, "DELETE"+strings.TrimPrefix(line, route.Method), "")
		if route.body == nil {
			continue
		}
		for _, given := range []string{"", "Bearer", "Bearer wrong", "Basic se cret+&"} {
			assert.Equal(t, "Unauthorized — provide Authorization: Bearer <token>", s.want(401, line, "{}", "Authorization", given).at("error"))
		}
		for _, body := range []string{`{"a":`, `[]`, `null`, `{} {}`} {
			assert.Contains(t, s.want(400, line, body).at("error"), "JSON")
		}
		s.want(415, line, "a=b", "Content-Type", "application/x-www-form-urlencoded")
		s.want(415, line, "{}", "Content-Type", "text/plain")
		s.want(415, line, "{}", "Content-Type", "")
		for _, key := range []string{"command", "cwd", "worktree", "checks"} {
			status := map[bool]int{false: 400, true: 403}[route.Path == "/api/config"]
			assert.Contains(t, s.want(status, line, fmt.Sprintf(`{%q:"true"}`, key)).at("error"), key)
		}
	}
	s.want(413, "POST /api/set-directives", fmt.Sprintf(`{"content":%q}`, strings.Repeat("a", maxBody)))
	for _, body := range []string{
		`{}`, `{"prompt":1}`, `{"prompt":"a","model":"--yolo"}`, `{"prompt":"a","agentId":"/bin/sh"}`,
		`{"prompt":"a","scope":["../out"]}`, `{"prompt":"a","executionMode":"/tmp"}`,
	} {
		s.want(400, "POST /api/tasks", body)
	}
	s.want(400, "POST /api/config", `{"mode":"fastest"}`)
	s.want(403, "POST /api/config", `{"mode":"economic","agents":{"script":{"command":["true"]}}}`)
	assert.Empty(t, s.Git("status", "--porcelain"))
	assert.Equal(t, "0", s.get("/api/tasks?all=1").at("length"))
	s.want(201, "POST /api/tasks", "\uFEFF{\"prompt\":\"Saved on Windows\"}\r\n", "Content-Type", "Application/JSON; charset=utf-8")
}

// A new field must be added here by someone who has made sure that it chooses no command.
func TestBodiesCarryOnlyTextAndNames(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	fields := map[string]bool{}
	for _, methods := range s.api.Paths {
		if body := methods["post"].RequestBody; body != nil {
			for name := range s.inline(body.Content["application/json"].Schema).Properties {
				fields[name] = true
			}
		}
	}
	assert.ElementsMatch(t, strings.Fields(`account action after again agentId answers approve at autoApprove base branch comments content
		discard draft dropPlan executionMode executor force line message mode model name onlyNew path phase plan projectId prompt reason requestId resolve
		scope side sprintId squash target tasks text title tree unattended withChanges`), slices.Collect(maps.Keys(fields)))
}

func TestPageIsServedUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("web")
	page := s.send("GET /", "", "Sec-Fetch-Site", "cross-site") // following a link
	assert.Equal(t, 200, page.StatusCode)
	assert.Contains(t, page.Header.Get("Content-Type"), "text/html")
	policy := page.Header.Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'self';")
	assert.Contains(t, policy, "frame-ancestors 'none'")
	assert.NotContains(t, policy, "unsafe")
	for _, path := range []string{"/../deckent.toml", "/%2e%2e/deckent.toml", "/a/..%2f..%2fdeckent.toml", "/..%5cdeckent.toml"} {
		s.want(403, "GET "+path, "")
	}
	s.want(404, "GET /deckent.toml", "")
	s.want(404, "GET /api/nothing", "")

	preflight := s.send("OPTIONS /api/start", "", "Origin", "http://localhost:5173")
	assert.Equal(t, 204, preflight.StatusCode)
	assert.Equal(t, "http://localhost:5173", preflight.Header.Get("Access-Control-Allow-Origin"))
	assert.Contains(t, preflight.Header.Get("Access-Control-Allow-Headers"), "Authorization")
}

func TestWithoutATokenNothingIsApproved(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	assert.Contains(t, s.homeFile("stderr"), "running without authentication")
	s.want(404, "GET /", "")
	s.want(201, "POST /api/tasks", `{"prompt":"Open to all"}`)
	s.want(401, "POST /api/tasks/0-1/run", `{"autoApprove":true}`)
	s.want(401, "POST /api/start", `{"autoApprove":true}`)
	s.want(401, "POST /api/tasks/0-1/run", `{"unattended":true}`)
	s.want(401, "POST /api/start", `{"unattended":true}`)
	s.want(401, "POST /api/tasks/0-1/human-input", `{"requestId":"000-001-r1","action":"APPROVE"}`, "Authorization", "Bearer ")
	assert.Equal(t, "TODO", s.get("/api/tasks/0-1").at("state"))
}

func TestAProjectChoosesTheTokenOnlyOnceTrusted(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DECKENT_TRUST=")
	s.Commit("Only a token", "deckent.toml", "api_token = 'from-the-clone'\n")
	s.start("web")
	assert.Contains(t, s.homeFile("stderr"), "git deckent trust")
	s.want(401, "POST /api/config", "{}", "Authorization", "Bearer from-the-clone")
	s.want(401, "POST /api/config", "{}", "Authorization", "")
	s.post("/api/config", "{}")

	s.At(s.home).Write(".deckent/config.json", `{"api_token":"my-own"}`)
	assert.Equal(t, "my-own", s.start("web").token)
	assert.NotContains(t, s.deckent("trust"), "from-the-clone")
	assert.Equal(t, "from-the-clone", s.start("web").token)
}

func TestAnUntrustedProjectRunsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "DECKENT_TRUST=").start("web")
	s.want(201, "POST /api/tasks", `{"prompt":"Go"}`)
	assert.Contains(t, s.want(409, "POST /api/tasks/0-1/run", "{}").at("hint"), "git deckent trust")
	assert.Equal(t, "0", s.get("/api/tasks/0-1").at("runs.length"))
}

func TestSettingsHoldNoSecret(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write("deckent.toml", "api_token = 'hush-1'\n[agents.mine]\ncommand = ['env', 'KEY=hush-2', 'true']\n")
	s.At(s.home).Write(".deckent/config.json", `{"notify":"echo hush-3"}`)
	s.start("web")
	for _, got := range []answer{s.get("/api/config"), s.get("/api/settings"), s.post("/api/config", `{"language":"en"}`)} {
		assert.Contains(t, got.text, "api_token")
		assert.NotContains(t, got.text, "hush")
	}
	require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, ".deckent")))
	require.NoError(t, os.Remove(filepath.Join(s.Dir, "deckent.toml")))
	assert.Equal(t, "Config not found", s.want(404, "GET /api/config", "").at("error"))
}
