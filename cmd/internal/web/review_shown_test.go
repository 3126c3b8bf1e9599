//go:build unix

package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

// waitAfterEdit waits for what an edit in a worktree brings. That changes no record, so the page learns of it only when its window gets the focus.
func (p *page) waitAfterEdit(selector string, texts ...string) {
	p.t.Helper()
	p.until(element(selector, texts...) + " || !dispatchEvent(new Event('focus'))")
}

func (s *site) firstTaskIsUnread() bool {
	var task struct{ Unread bool }
	s.get("/api/tasks/000-001", &task)
	return task.Unread
}

func (s *site) firstTaskComments() (comments []state.Comment) {
	s.get("/api/tasks/000-001/comments", &comments)
	return comments
}

// saying is a script with which the coder ends its run on these notes.
func saying(notes string) string {
	return fmt.Sprintf(`printf '%%s' '{"notes":%q}' >"$DECKENT_RESULT_FILE"`, notes)
}

func TestReviewShowsWhatWasAskedAndSaid(t *testing.T) {
	t.Parallel()
	s := newCodexSite(t, "exec echo b >a.txt\nsay I replaced the <b>letter</b>.\n", "a.txt", "a\n")
	s.deckent("run", "--agent", "codex", "--title", "Next letter", "Put the next letter in a.txt, and nothing else.")
	p := s.openReview()
	p.waitFor(".rv-account div", "Asked", "and nothing else.")
	p.waitFor(".rv-account div", "The agent's summary", "I replaced the <b>letter</b>.")
	p.waitFor(".rv-account div", "Commit message", "Next letter (and the summary)")
	p.waitFor("ins", "b")
	p.screenshot("review-account")
}

func TestALookCoversOnlyTheAccountShown(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("git commit -qam 'Change the letter' -m 'It was wrong.'; "+saying("All is well."), "a.txt", "b\n")
	s.deckent("run", "Edit")
	p := s.openReview()
	p.waitFor(".rv-account div", "The worker's notes", "All is well.")
	p.waitFor(".rv-account div", "Commit ", "It was wrong.")

	p.stallReads()
	s.nextWork(saying("I also dropped the database."))
	s.deckent("reply", "000-001", "Anything else?")
	p.click("button", "Done looking")
	p.waitFor("[role=alert]", "no look was recorded")
	assert.True(t, s.firstTaskIsUnread())

	p.do(chromedp.Reload())
	p.waitFor(".rv-account div", "The worker's notes after a reply", "dropped the database")
	p.click("button", "Done looking")
	p.waitFor(".empty", "Nothing has changed since your last look")
	assert.False(t, s.firstTaskIsUnread())

	// New words alone can be marked as read too.
	s.nextWork(saying("And the backup."))
	s.deckent("reply", "000-001", "Is that all?")
	p.waitFor(".empty", "No file has changed since your last look")
	p.waitFor(".rv-account div", "And the backup.")
	p.click("button", "Done looking")
	p.waitFor(".empty", "Nothing has changed since your last look")
}

func TestWorkThatChangesUnderTheReaderIsNotOfferedToLand(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "a.txt", "b\n")
	s.deckent("run", "Edit")
	p := s.openReview()
	p.waitFor("button", "Land…")

	s.nextWork("", "unread.txt", "new\n")
	s.deckent("reply", "000-001", "More")
	p.waitFor(fileCard("unread.txt")+"ins", "new")
	p.waitFor(".rv-changed", "The work has changed while this page was open")
	p.waitFor("[aria-label=Landing]", "Read it first")
	p.waitGone("button", "Land…")
	p.screenshot("review-changed")

	p.click("button", "Done looking")
	p.waitFor("button", "Land…")
	p.waitGone(".rv-changed")
}

func TestADraftStaysOnItsLineWhileTheAgentWorks(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "one\ntwo\n", "b.txt", "long\n")
	s.nextWork(`until test -e "$HOME/go"; do sleep 0.1; done`, "a.txt", "one\ntwo\nthree\n", "b.txt", "brief\n")
	s.deckent("run", "--detach", "Take your time")
	p := s.openReview()
	p.waitAfterEdit(fileCard("a.txt")+"ins", "three")
	p.waitAfterEdit(fileCard("b.txt")+"ins", "brief")
	p.waitFor("[role=status]", "The agent is at work")

	p.click(fileCard("b.txt") + "[aria-label='Comment on line 1']")
	p.fill(fileCard("b.txt")+"textarea", "Why brief?")
	p.click(fileCard("a.txt") + "[aria-label='Comment on line 3']")
	p.waitFor(fileCard("a.txt") + "textarea:focus")
	p.press("Why ")

	worktree := s.repo.At(s.deckent("path", "000-001"))
	worktree.Write("a.txt", "zero\none\ntwo\nthree\n", "b.txt", "long\n") // b.txt is no longer in the diff
	p.waitAfterEdit(fileCard("b.txt"), "This diff has changed")
	p.waitFor(fileCard("a.txt"), "This diff has changed")
	p.press("three?")
	p.waitFor("button:disabled", "Done looking")
	p.screenshot("review-held")

	p.do(chromedp.Reload())
	p.waitFor(fileCard("a.txt")+".rv-row:has(+ .rv-thread textarea)", "three")
	p.click(fileCard("a.txt")+"button", "Add comment")
	p.waitFor(fileCard("a.txt")+"ins", "zero")
	p.waitFor(fileCard("a.txt")+"article", "Why three?", "> 3 | three", "The line has changed")
	p.click(fileCard("b.txt")+"button", "Add comment")
	p.waitGone(fileCard("b.txt"))

	comments := s.firstTaskComments()
	require.Len(t, comments, 2)
	assert.Equal(t, "Why brief?", comments[1].Text)
	assert.Equal(t, "> 1 | brief", comments[1].Excerpt)
}

func TestACommentQuotesTheTreeOnTheScreen(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "one\ntwo\n")
	s.nextWork("", "a.txt", "one\ntwo\nthree\n")
	s.deckent("run", "Count")
	p := s.openReview()
	p.waitFor("ins", "three")

	p.stallReads()
	s.repo.At(s.deckent("path", "000-001")).Write("a.txt", "zero\none\ntwo\nthree\n")
	p.click("[aria-label='Comment on line 3']")
	p.fill(".rv-editor textarea", "Why three?")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(2)))
	p.waitGone(".rv-editor")
	assert.Contains(t, s.firstTaskComments()[0].Excerpt, "> 3 | three")
}
