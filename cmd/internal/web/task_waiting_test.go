//go:build unix

package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func TestACommandThatWaitsForApprovalIsNotShownAsRunning(t *testing.T) {
	t.Parallel()
	s := newCodexSite(t, "run touch "+t.TempDir()+"/unwanted", "README.md", "A project.\n")
	s.deckent("run", "--detach", "Ask")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(activityStep, "Asked", "/unwanted", "waiting")
	p.waitFor("button", "Approve")
	assert.NotContains(t, p.text("[aria-label=Activity]"), "running")
	assert.NotContains(t, p.text("main"), "git deckent inbox")

	t.Log("Enter rejects, once there is a reason")
	posts := p.recordPosts()
	p.click("[aria-label='Why not']")
	p.press(kb.Enter)
	assert.Empty(t, posts())
	p.press("Not there" + kb.Enter)
	p.waitFor(activityStep, "Rejected by you", "Not there")
}

func TestALongEditIsDecidedOnItsTasksPage(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("a1B2", 9)
	script := "write .codex/long " + strings.Repeat(`line\n`, 200) + token + "\npatch *** Delete File: .codex/hooks"
	s := newCodexSite(t, script, ".codex/hooks", "lint: on\n")
	s.deckent("run", "--detach", "Write a lot")
	p := s.browse()
	p.waitFor(".need", "edit .codex/long", "Read and decide")
	assert.NotContains(t, p.text("main"), "Approve")
	p.screenshot("inbox-long-edit")
	p.click("a", "Read and decide")
	p.waitFor(".request", "+[REDACTED]", "An approval allows that text too")
	p.click("button", "Approve")

	p.waitFor(".request .edit", "Deletes .codex/hooks", "-lint: on")
	assert.NotContains(t, p.text(".request"), "REDACTED")
	p.screenshot("task-delete")
}

func TestARunThatIsLoadingIsNotCalledEmpty(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	s.work(s.repo, "Print", "echo printed")
	p := s.browse()
	eval[bool](p, `window.gate = Promise.withResolvers(), window.fetch = (request => async (url, options) => {
		if (url.includes("/events")) await gate.promise;
		return request(url, options);
	})(fetch), true`)
	p.visit(s.board() + "/tasks/000-001")
	p.waitFor("[aria-label=Activity]", "Loading")
	assert.NotContains(t, p.text("main"), "Nothing was printed")
	eval[bool](p, "gate.resolve(), true")
	p.waitFor(".output", "printed")
}

func TestAnActionStopsMissingTheServerOnceItIsBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	s.work(s.repo, "Print", "echo printed")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(".output", "printed")
	p.expectErrors("net::ERR_", "503")
	s.stop()
	p.waitFor(".offline")
	p.click("button", "Mark done")
	p.waitFor(".task-columns [role=alert]", "does not answer")
	s.start()
	p.waitGone(".task-columns [role=alert]", "does not answer")
}
