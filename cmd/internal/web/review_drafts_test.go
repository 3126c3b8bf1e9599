//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADraftOfAnEarlierReleaseOpens(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "one\n")
	s.nextWork("", "a.txt", "one\ntwo\n")
	s.deckent("run", "Count")
	p := s.openReview()
	eval[bool](p, `localStorage.setItem("agentdeck.review.drafts", JSON.stringify(
		[["a.txt\x002", "Why two?"], ["later.txt\x000", "Not yet"]].map(([place, text]) => [location.hash.split("/")[2] + " 000-001 " + place, text]))), true`)

	p.do(chromedp.Reload())
	p.waitFor(fileCard("a.txt")+".rv-row:has(+ .rv-thread textarea)", "two")
	p.click("button", "Add comment")
	p.waitFor("article", "Why two?")
	p.waitGone(".rv-editor")
	comments := s.firstTaskComments()
	require.Len(t, comments, 1)
	assert.Contains(t, comments[0].Excerpt, "> 2 | two")

	// One draft waited for its file, and the other does not come back.
	s.repo.At(s.deckent("path", "000-001")).Write("later.txt", "now\n")
	p.do(chromedp.Reload())
	p.until(element(fileCard("later.txt")+"textarea") + `?.value === "Not yet"`)
	p.waitFor(fileCard("a.txt")+"article", "Why two?")
	assert.Len(t, p.texts(".rv-editor"), 1)
}

func TestAForgottenDraftIsNamed(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", append(manyFiles(45, "1"), "z.txt", "last\n")...)
	s.deckent("run", "Write")
	s.deckent("comment", "000-001", "z.txt", "Finished\u2060")
	p := s.openReview()
	p.visit(s.reviewOf("000-001") + "?file=z.txt") // the page is open, and follows its address
	p.click(fileCard("z.txt") + "[aria-label='Comment on line 1']")
	p.fill(".rv-editor textarea", "Unfinished")
	s.repo.At(s.deckent("path", "000-001")).Write("z.txt", "unseen\n")

	p.visit(s.board() + "/review")
	p.waitFor(".br-task .rv-held", "z.txt:1")
	p.click("button", "Mark read")
	p.waitFor("[role=alert]", "the new work is not all shown")
	assert.True(t, s.firstTaskIsUnread())

	p.visit(s.reviewOf("000-001"))
	p.waitFor("button:disabled", "Done looking")
	p.click("button", "Send 1 comment")
	p.waitFor("dialog", "Finished‹U+2060›", "Half written, and so not sent: z.txt:1", "The work stays unread")
	p.click("button", "Not yet")

	p.click(".rv-held a", "z.txt:1")
	p.until(inSight(element(".rv-editor")))
	p.click("button", "Cancel")
	p.waitFor("ins", "unseen")
	p.waitGone(".rv-held")
}
