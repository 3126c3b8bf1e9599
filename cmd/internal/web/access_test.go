//go:build unix

package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

const (
	lacksToken  = "This page lacks the server's token"
	openTheLink = "Open the new link that 'git deckent web' printed"
)

// storeToken loads the page again with another token in the browser's storage.
func (p *page) storeToken(token string) {
	eval[bool](p, "localStorage.setItem('agentdeck.token', "+quote(token)+"), true")
	p.do(chromedp.Reload())
}

func TestAnUntrustedProjectSaysWhyNothingStarts(t *testing.T) {
	t.Parallel()
	s := prepareSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("run", "Finished")
	s.deckent("plan")
	s.env = slices.DeleteFunc(s.env, func(entry string) bool { return entry == "DECKENT_TRUST=1" })
	s.start()

	p := s.browseTo("/sprint")
	p.waitFor(".note", "accept this project's commands", "git deckent trust")
	p.waitFor(panel("Next"), "git deckent trust")
	p.waitGone("button", "Start the sprint")
	p.visit(s.board() + "/tasks/000-001")
	p.waitFor("h1", "Finished")
	p.waitFor(".note", "accept this project's commands", "git deckent trust")
	p.waitFor(panel("Next"), "git deckent trust")
	p.waitGone("button", "Run checks")
	p.waitGone("button", "Send reply")
	p.screenshot("task-untrusted")

	// No start is tried: its refusal would be an error in the console.
	p.press("n")
	p.fill("[name=prompt]", "Not yet")
	p.click("button", "Create and start")
	p.waitStanding("waiting", "not started")
	p.waitFor(".note", "accept this project's commands", "git deckent trust")
	p.waitGone("button", "Start")
	p.visit(s.board() + "/tasks/000-001")
	p.waitFor("h1", "Finished")

	s.deckent("trust")
	p.comeBack()
	p.waitFor("button", "Send reply")
	p.waitGone(".note", "git deckent trust")
}

func TestOnlyATerminalContinuesTheUsersOwnCommand(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a.txt", "a\n")
	s.work(s.repo, "My own command", "echo b >a.txt")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(".note", "only a terminal can continue it", "git deckent reply 000-001")
	p.waitGone("button", "Send reply")

	p.click("a", "Review changes")
	p.comment("a.txt", "Comment on line 1", "Why b?")
	p.click("button", "Send 1 comment")
	p.waitFor("dialog .note", "only a terminal can continue it", "--comments")
	p.waitFor("dialog :disabled", "Send to the agent")
}

func TestAStaleTokenWorksAsNone(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['plan']\n"+crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("start", "--detach")
	p := s.browseTo("/sprint")
	p.waitFor("button", "Approve")
	for _, token := range []string{"", "of an earlier server", "no header holds ✗"} {
		p.storeToken(token)
		p.waitFor(".note", lacksToken, openTheLink)
		p.waitFor(panel("Next"), "git deckent checkpoint approve")
		p.waitGone("button", "Approve")
	}
	p.screenshot("sprint-no-token")
	p.click("button", "Pause") // which needs none
	p.waitStanding("needs you", "paused")
}

func TestApprovingInAdvanceIsOfferedOnlyWithTheToken(t *testing.T) {
	t.Parallel()
	const inAdvance = "Approve every request in advance"
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.click("button", "Start the sprint")
	p.waitFor("dialog label", inAdvance)
	p.visit(s.board() + "/new")
	p.waitFor("h1", "New task")
	p.waitFor("label", inAdvance)

	p.storeToken("of an earlier server")
	p.waitFor("button", "Create and start")
	p.waitGone("label", inAdvance)
	p.visit(s.board() + "/sprint")
	p.click("button", "Start the sprint")
	p.waitFor("dialog", "1 task")
	p.waitGone("label", inAdvance)
}

func TestAConfiguredTokenIsNeededForEveryButton(t *testing.T) {
	t.Parallel()
	s := prepareSite(t, "README.md", "A project.\n")
	s.env = append(s.env, "DECKENT_API_TOKEN=configured")
	s.deckent("new", "By hand")
	s.start()
	p := s.browseTo("/tasks/000-001")
	p.waitFor("button", "Mark done")
	p.storeToken("wrong")
	p.waitFor(".note", lacksToken, openTheLink)
	p.waitGone(".page-header button")

	// The link works in the open page too.
	p.visit("#token=configured")
	p.waitFor("button", "Mark done")
	p.waitGone(".note", lacksToken)
	assert.Equal(t, s.board()+"/tasks/000-001", eval[string](p, "location.hash"))
}

// asAnotherUser puts a proxy before the server, which refuses every call without
// the token, as the server does for another user of the machine. It counts them.
func (s *site) asAnotherUser() (refused *atomic.Int32) {
	refused = new(atomic.Int32)
	token := strings.TrimPrefix(s.url.Fragment, "token=")
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: s.url.Host})
		assert.NotContains(s.t, r.In.RequestURI, token)
		if strings.HasPrefix(r.In.URL.Path, "/api/") && r.In.Header.Get("Authorization") != "Bearer "+token {
			refused.Add(1)
			// This route always needs the token, so the refusal is the server's own.
			r.Out.Method = http.MethodPost
			r.Out.URL.Path = "/api/sprints/latest/checkpoint"
		}
	}})
	s.t.Cleanup(proxy.Close)
	s.link = proxy.URL + "/#" + s.url.Fragment
	return refused
}

func TestEveryRequestCarriesTheToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	refused := s.asAnotherUser()
	p := s.browse()
	p.waitFor(".empty", "Nothing needs you")
	s.work(s.repo, "Greet", "echo Hello from the run | tee hello.txt")
	p.click("a.item", "Greet") // it came by the stream of changes
	p.waitFor(".output", "Hello from the run")
	p.click("a", "Review changes")
	p.waitFor("ins", "Hello from the run")
	assert.Zero(t, refused.Load())

	p.expectErrors("401")
	p.storeToken("of an earlier server")
	p.waitFor("main [role=alert]", lacksToken, openTheLink)
	p.waitGone(".offline")
	p.visit("#" + s.url.Fragment)
	p.waitFor("ins", "Hello from the run")
	p.waitGone(".note", lacksToken)
}
