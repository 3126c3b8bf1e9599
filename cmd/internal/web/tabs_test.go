//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

// streamIsHeld is true once one tab reads the server's changes for all.
const streamIsHeld = "(await navigator.locks.query()).held.length === 1"

func TestAnOldTabAsksForTheNewLinkAndRecovers(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, "run touch "+outside+"/approved", "README.md", "A project.\n")
	s.deckent("run", "--detach", "Ask once")
	p := s.browseTo("/tasks/000-001")
	p.waitFor("button", "Approve")
	eval[bool](p, "window.sameDocument = true")

	p.restart()
	p.waitFor(".messages", lacksToken, openTheLink)
	p.waitGone("button", "Approve")
	p.visit("#/projects") // which has no button that needs the token
	p.waitFor("h1", "Projects")
	p.waitFor(".messages", lacksToken, openTheLink)
	p.screenshot("old-tab")
	p.visit(s.board() + "/tasks/000-001")
	p.waitFor(".request .note", lacksToken)

	s.openTab(p.ctx)
	p.waitGone(".note", lacksToken)
	p.click("button", "Approve")
	p.press("gi")
	p.waitFinished("Ask once")
	assert.FileExists(t, outside+"/approved")
	assert.True(t, eval[bool](p, "window.sameDocument"))
}

func TestAnApprovalWithAnOldTokenAsksForTheNewLink(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['plan']\n"+crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("start", "--detach")
	p := s.browseTo("/sprint")
	p.waitFor("button", "Approve")
	p.stallReads()
	p.expectErrors("net::ERR_", "503", "401")
	s.stop()
	p.waitFor(".offline")
	s.start()
	p.click("button", "Approve")
	p.waitFor("main [role=alert]", lacksToken, openTheLink)
	assert.NotContains(t, p.text("body"), "Bearer")

	p.visit("#" + s.url.Fragment)
	p.waitGone("main [role=alert]", lacksToken)
}

func TestTwoTabsDecideARequestOnce(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, "run touch "+outside+"/first\nrun touch "+outside+"/second", "README.md", "A project.\n")
	one := s.browse()
	other := s.openTab(one.ctx)
	s.deckent("run", "--detach", "Ask twice")
	one.waitFor(".request", "/first")
	other.waitFor(".request", "/first")

	other.stallReads()
	one.click("button", "Reject")
	one.waitFor(".request", "/second")
	other.expectErrors("409")
	other.click("button", "Approve")
	other.waitFor(".request [role=alert]")
	assert.Contains(t, other.text(".request"), "/first")

	one.click("button", "Reject")
	one.waitFinished("Ask twice")
	assert.NoFileExists(t, outside+"/first")
	assert.NoFileExists(t, outside+"/second")
}

func TestChangesReachEveryTabAndOutlastTheFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	window := s.browse()
	// Closing the tab that began the browser would end it, so that one only leaves the page.
	window.do(chromedp.Navigate("about:blank"))
	first := s.openTab(window.ctx)
	first.until(streamIsHeld)
	second := s.openTab(window.ctx)
	s.work(s.repo, "Seen in both", "echo a >a.txt")
	first.waitFor("a.item", "Seen in both")
	second.waitFor("a.item", "Seen in both")

	// A setting is no record, so the server does not tell of it.
	first.visit(s.board() + "/settings")
	first.fill("[data-key=projectName] input", "Renamed")
	first.press("\r")
	second.waitFor("li", "Seen in both", "Renamed")

	assert.NoError(t, chromedp.Cancel(first.ctx))
	s.work(s.repo, "Seen in the one left", "echo b >b.txt")
	second.waitFor("a.item", "Seen in the one left")
	second.waitGone(".offline")
}
