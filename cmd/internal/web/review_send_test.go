//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// newCommentedSite serves a repository whose task 000-001 has committed an edit, and has one comment.
func newCommentedSite(t *testing.T) *site {
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("git commit -qam Edit", "a.txt", "b\n")
	s.deckent("run", "Edit")
	s.deckent("comment", "000-001", "a.txt:1", "First")
	return s
}

func TestSendingToACleanedTaskChangesNothing(t *testing.T) {
	t.Parallel()
	s := newCommentedSite(t)
	p := s.openReview()
	p.click("button", "Send 1 comment")
	p.waitFor("dialog li", "First")

	p.stallReads()
	s.deckent("clean", "000-001")
	p.expectErrors("409")
	p.click("button", "Send to the agent")
	p.waitFor("dialog [role=alert]", "has been cleaned")
	var review struct{ SinceLast bool }
	s.get("/api/tasks/000-001/review?since=last", &review)
	assert.False(t, review.SinceLast, "a look was recorded")
	assert.Zero(t, s.firstTaskComments()[0].SentAt)

	p.do(chromedp.Reload())
	p.click("button", "Send 1 comment")
	p.waitFor("dialog .note", "once you have restored this task")
	p.waitFor("dialog :disabled", "Send to the agent")
}

func TestSendSendsOnlyTheCommentsShown(t *testing.T) {
	t.Parallel()
	s := newCommentedSite(t)
	p := s.openReview()
	p.click("button", "Send 1 comment")
	p.fill("dialog textarea", "And hurry.")

	s.deckent("comment", "000-001", "a.txt", "Second")
	p.waitFor("dialog [role=status]", "The comments have changed")
	p.waitFor("dialog :disabled", "Send to the agent")
	assert.Len(t, p.texts("dialog li"), 1)
	p.click("button", "List them again")
	p.waitFor("dialog li", "Second")

	// A page that has not heard of a comment is refused.
	p.stallReads()
	s.deckent("comment", "000-001", "a.txt", "Third")
	p.expectErrors("409")
	p.click("button", "Send to the agent")
	p.waitFor("dialog [role=alert]", "Nothing was sent")
	assert.True(t, s.firstTaskIsUnread())
	assert.NotContains(t, s.repo.At(s.home).Read("prompt"), "First")

	s.nextWork("", "a.txt", "answered\n")
	p.do(chromedp.Reload())
	p.click("button", "Send 3 comments")
	p.waitFor("dialog textarea:focus")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(2)))
	p.waitFor("ins", "answered")
	for _, want := range []string{"First", "Second", "Third", "And hurry."} {
		assert.Contains(t, s.repo.At(s.home).Read("prompt"), want)
	}
}

func TestCommentsSinceTheLastLook(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "a.txt", "b\n", "helper.txt", "useful\n")
	s.deckent("run", "Edit")
	s.deckent("comment", "000-001", "a.txt:1", "Seen before")
	s.deckent("review", "000-001")
	s.nextWork("rm helper.txt; echo c >>a.txt")
	s.deckent("reply", "000-001", "Tidy up")
	p := s.browse()
	p.visit(s.reviewOf("000-001") + "?since=last")

	p.comment("helper.txt", "Comment on removed line 1", "Bring it back")
	s.deckent("comment", "000-001", "helper.txt:1", "From a terminal too")
	for _, comment := range s.firstTaskComments()[1:] {
		assert.Equal(t, "> 1 | useful", comment.Excerpt)
	}

	// Each link leads to the diff that has its file.
	p.click(".tabs a", "Comments")
	p.click("article a", "helper.txt:1")
	p.waitFor(fileCard("helper.txt")+"article", "Bring it back")
	p.click(".tabs a", "Comments")
	p.click("article a", "a.txt:1")
	p.waitFor("[aria-pressed=true]", "All changes")
	p.waitFor(fileCard("a.txt")+".rv-row:has(ins) + .rv-thread", "Seen before")
	assert.NotContains(t, eval[string](p, "location.hash"), "since")
}

func TestReviewOnAPhone(t *testing.T) {
	t.Parallel()
	const path = "services/billing/internal/invoices/rounding.go"
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", append(manyFiles(3, "1"), path, "package invoices\n")...)
	s.deckent("run", "Edit")
	p := s.browse()
	p.do(chromedp.EmulateViewport(390, 844))
	p.visit(s.reviewOf("000-001") + "?file=" + path)
	p.comment(path, "Comment on line 1", "Round half to even.")

	assert.Greater(t, eval[float64](p, element(fileCard(path)+".rv-path")+".getBoundingClientRect().width"), 260.0)
	for _, scroll := range []string{"document.body.scrollHeight", "document.body.scrollHeight / 2"} {
		eval[bool](p, "dispatchEvent(new Event('touchmove')), scrollTo(0, "+scroll+"), true")
		p.until("(box => box.top >= 0 && box.bottom <= innerHeight)(" + element("button", "Send 1 comment") + ".getBoundingClientRect())")
	}
	p.click("button", "Send 1 comment")
	p.waitFor("dialog li", "Round half to even.")
}
