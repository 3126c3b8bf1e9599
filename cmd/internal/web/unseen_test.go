//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestATapOnAButtonThatHasJustAppearedIsIgnored(t *testing.T) {
	t.Parallel()
	s := newCodexSite(t, "run touch "+t.TempDir()+"/unread", "README.md", "A project.\n")
	p := s.browse()
	p.waitFor(".empty", "Nothing needs you")
	posts := p.recordPosts()
	p.holdClock()
	p.passTime()
	s.deckent("run", "--detach", "Ask")
	approve := p.centreOf("button", "Approve")
	p.tapAt(approve)
	p.waitFor(".messages", pressIgnored)
	assert.Empty(t, posts())

	p.passTime()
	p.tapAt(approve)
	p.waitGone(".request")
	assert.Equal(t, []string{"human-input"}, posts())
}

func TestARestingPointerIsNotMisledByAViewThatTheUserChose(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	s.deckent("run", "--detach", "--title", "First", "--", "sleep", "600")
	s.deckent("run", "--detach", "--title", "Second", "--", "sleep", "600")
	p := s.browseTo("/tasks/000-001")
	p.holdClock()
	stop := p.centreOf("button", "Stop")
	p.movePointer(stop)
	p.visit(s.board() + "/tasks/000-002")
	p.waitUnder(stop, ".page-header", "Second")
	p.waitFor(activityStep, "Started")
	p.passTime()
	p.clickAt(stop, 1)
	p.waitState(state.Cancelled)
}

func TestTypingIntoAFieldThatHasGoneIsNoShortcut(t *testing.T) {
	t.Parallel()
	s := newCodexSite(t, "run touch "+t.TempDir()+"/unwanted", "README.md", "A project.\n")
	s.deckent("run", "--detach", "Ask")
	p := s.browseTo("/tasks/000-001")
	p.holdClock()
	p.fill("[aria-label='Why not']", "I ")
	p.press("said")
	s.deckent("reject", "0-1")
	p.waitGone(".request")
	p.press(" no")
	assert.Equal(t, s.board()+"/tasks/000-001", eval[string](p, "location.hash"))

	p.passTime()
	p.press("n")
	p.waitFor("h1", "New task")
}

func TestDiscardDoesNotCoverWorkThatCameAfterItsQuestion(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent)
	s.deckent("run", "Write\ndo: echo 1 >seen")
	p := s.browseTo("/tasks/000-001")
	p.click("button", "Discard and clean")
	p.waitFor("dialog button", "Set the changes aside")
	s.deckent("reply", "0-1", "do: echo 2 >unseen")
	p.waitFor("dialog", "has run again", "Nothing was cleaned")
	assert.Equal(t, []string{"Close"}, p.texts("dialog button"))

	p.click("dialog button", "Close")
	p.waitFor(".page-header", "2 files")
	p.click("button", "Discard and clean")
	p.click("dialog button", "Set the changes aside")
	p.waitState(state.Cleaned)
}
