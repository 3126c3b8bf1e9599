//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

const pressIgnored = "that button had just moved or changed"

func TestANewRequestGoesBelowTheOneUnderThePointer(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, `
		when Come first
		run touch `+outside+`/first
		when Come later
		run touch `+outside+`/later`, "README.md", "Listed above.\n")
	below := s.addProject("below")
	below.deckent("run", "--detach", "Come first")
	p := s.browse()
	p.holdClock()
	approve := p.centreOf("button", "Approve")
	p.movePointer(approve)
	p.passTime()

	s.deckent("run", "--detach", "Come later")
	p.waitFor(".request", "/later")
	assert.Equal(t, []string{"Come first", "Come later"}, p.texts(panel("Waiting for you")+"a.item"))
	p.clickAt(approve, 1)
	p.waitGone(".request", "/first")
	p.waitFinished("Come first")
	assert.FileExists(t, outside+"/first")
	assert.NoFileExists(t, outside+"/later")
}

func TestARequestThatSlidesUnderThePointerIsNotApproved(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, `
		when Ask for A
		run touch `+outside+`/a1
		run touch `+outside+`/a2
		when Ask for B
		run touch `+outside+`/b1
		run touch `+outside+`/b2`, "README.md", "A project.\n")
	p := s.browse()
	posts := p.recordPosts()
	p.holdClock()
	s.deckent("run", "--detach", "Ask for A")
	p.waitFor(".request", "/a1")
	s.deckent("run", "--detach", "Ask for B")
	p.waitFor(".request", "/b1")

	t.Log("A resting pointer is misled, however long ago the request above went away")
	approve := p.centreOf("button", "Approve")
	p.movePointer(approve)
	s.deckent("reject", "0-1")
	p.waitFor(".request", "/a2")
	p.waitUnder(approve, ".request", "/b1")
	p.passTime()
	p.clickAt(approve, 1)
	p.waitFor(".messages", pressIgnored)
	assert.Empty(t, posts())
	p.clickAt(approve, 1)
	p.waitFor(".request", "/b2")
	p.waitGone(".messages", pressIgnored)

	t.Log("A pointer that is on its way is misled only for a moment")
	p.waitUnder(approve, ".request", "/a2")
	p.movePointer(point{X: 5, Y: 5})
	p.passTime()
	s.deckent("reject", "0-1")
	p.waitUnder(approve, ".request", "/b2")
	p.movePointer(approve)
	p.clickAt(approve, 1)
	p.waitFor(".messages", pressIgnored)
	assert.Len(t, posts(), 1)
	p.screenshot("inbox-click-ignored")
	assert.FileExists(t, outside+"/b1")
	assert.NoFileExists(t, outside+"/b2")
}

func TestADoubleClickOnCancelDoesNotClean(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent)
	p := s.browseTo("/new")
	p.fill("[name=prompt]", "Not wanted")
	p.click("button", "Create only")
	p.waitState(state.Todo)
	posts := p.recordPosts()
	p.holdClock()
	p.passTime()
	cancel := p.centreOf("button", "Cancel task")
	p.movePointer(cancel)
	p.clickAt(cancel, 1)
	p.waitState(state.Cancelled)

	// However slow the second half is, and wherever Clean has come to be.
	clean := p.centreOf("button:not([aria-disabled=true])", "Clean")
	p.movePointer(clean)
	p.passTime()
	p.clickAt(clean, 2)
	p.waitFor(".messages", pressIgnored)
	assert.Equal(t, []string{"stop"}, posts())

	p.clickAt(clean, 1)
	p.waitState(state.Cleaned)
}

func TestAHeldOrRepeatedKeyPressesOneButton(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	s.deckent("project", "add", testrepo.New(t, "README.md", "Another.\n").Dir, "--name", "other")
	s.deckent("run", "--detach", "--", "sh", "-c", "echo begun; sleep 600")
	p := s.browse()
	p.holdClock()
	focus := func(selector string, texts ...string) {
		p.until("(e => e && (e.focus(), true))(" + element(selector, texts...) + ")")
	}

	t.Log("The press moves the focus to another button")
	p.visit("#/projects")
	focus("[aria-label='Remove other']")
	p.press(kb.Enter)
	p.waitFor("dialog button:focus", "Keep")
	p.press(kb.Enter)
	p.waitFor(".messages", pressIgnored)
	p.passTime()
	p.repeatEnter()
	p.passTime()
	assert.Len(t, p.texts("dialog"), 1)
	p.press(kb.Enter)
	p.waitGone("dialog")

	t.Log("The press gives the button another meaning")
	p.visit(s.board() + "/tasks/000-001")
	p.waitFor(".output", "begun")
	focus(panel("Output")+"button", "Pause")
	p.passTime()
	p.press(kb.Enter)
	p.waitFor("button:focus", "Resume")
	p.press(kb.Enter)
	p.waitFor(".messages", pressIgnored)
	p.waitFor("button:focus", "Resume")
	p.passTime()
	p.press(kb.Enter)
	p.waitFor("button:focus", "Pause")
}
