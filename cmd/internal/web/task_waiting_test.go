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

func TestATaskThatStartsLaterCanHaveUncommittedChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent, "a", "committed\n")
	s.repo.Write("a", "mine\n")
	p := s.browse()
	for _, test := range []struct {
		id             string
		inForm, onPage bool
		want           string
	}{
		{id: "000-001", inForm: true, want: "mine\n"},
		{id: "000-002", onPage: true, want: "mine\n"},
		{id: "000-003", inForm: true, onPage: true, want: "committed\n"},
	} {
		p.visit(s.board() + "/new")
		p.fill("[name=prompt]", "Copy it\ndo: cp a copy")
		if test.inForm {
			p.click("label", includeChanges)
		}
		p.click("button", "Create only")
		p.waitFor(".task-columns label", includeChanges)
		assert.Equal(t, test.inForm, eval[bool](p, "document.querySelector('[name=withChanges]').checked"))
		if test.onPage {
			p.click("label", includeChanges)
		}
		p.screenshot("task-with-changes")
		p.click("button", "Start")
		p.waitStanding("passed")
		assert.NotContains(t, p.text(".task-columns"), includeChanges)
		assert.Equal(t, test.want, s.repo.At(s.deckent("path", test.id)).Read("copy"), test.id)
	}
}
