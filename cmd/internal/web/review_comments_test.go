//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (p *page) comment(path, button, text string) {
	p.t.Helper()
	p.click(fileCard(path) + "[aria-label=" + quote(button) + "]")
	p.fill(".rv-editor textarea", text)
	p.click("button", "Add comment")
	p.waitFor(fileCard(path)+"article", text, "Not sent yet")
	p.waitGone(".rv-editor")
}

func TestCommentsReachTheWorker(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	p := s.openReview()
	server := fileCard("api/server.go")

	p.comment("api/server.go", "Comment on line 20", "Leave the health check out of the limit, or the load balancer will trip it.")
	p.waitFor(server+".rv-row:has(+ .rv-thread)", "s.limiter.Wrap(mux)")
	p.waitFor(fileCard("api/throttle.go")+"del", "maxRequests")
	p.screenshot("review")
	p.comment("api/throttle.go", "Comment on removed line 3", "Keep <b>this</b> limit.")
	p.comment("api/server.go", "Comment on the whole file", "Never mind.")
	p.click(server+"article button", "Remove")
	p.waitGone("article", "Never mind.")

	// A comment on a removed line quotes it, and a draft outlives the page.
	p.click(server + "[aria-label='Comment on removed line 19']")
	p.waitFor("textarea:focus")
	p.press("why?")
	p.do(chromedp.Reload())
	p.until("/^About the removed line `return http.*why\\?$/.test(document.querySelector('.rv-editor textarea')?.value)")
	p.screenshot("review-draft")
	p.click("button", "Cancel")

	s.nextWork("sed s/Wrap/WrapPublic/ api/server.go >edited; mv edited api/server.go")
	p.click("button", "Send 2 comments")
	p.fill("dialog textarea", "Then run the tests.")
	p.screenshot("review-send")
	p.click("button", "Send to the agent")
	p.waitFor(server+"ins", "WrapPublic")
	prompt := s.repo.At(s.home).Read("prompt")
	for _, want := range []string{"api/server.go:20", "s.limiter.Wrap(mux)", "Leave the health check out", "maxRequests", "Keep <b>this</b> limit.", "Then run the tests."} {
		assert.Contains(t, prompt, want)
	}
	assert.NotContains(t, prompt, "Never mind.")
	p.waitFor(server+"article", "Sent", "The line has changed", "s.limiter.Wrap(mux)")
	p.waitGone("button", "Send")

	// Sending counts as a look.
	p.click("button", "Since last look")
	p.waitFor(server+"del", "s.limiter.Wrap(mux)")
	assert.Equal(t, []string{"api/server.go"}, p.texts(".rv-path"))
	p.click(".tabs a", "Comments")
	p.waitFor("article", "api/throttle.go:3", "Keep <b>this</b> limit.")
	p.screenshot("review-comments")
}

func TestCommentsAreKeptWhenTheyCannotGo(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork(`touch "$HOME/edited"; until test -e "$HOME/go"; do sleep 0.1; done`, "a.txt", "b\n")
	s.deckent("run", "--detach", "Take your time")
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(s.home, "edited"))
		return err == nil
	}, waitLimit, 20*time.Millisecond)
	p := s.openReview()
	p.waitFor("[role=status]", "The agent is at work")
	p.waitGone("button", "Land…")
	p.comment("a.txt", "Comment on line 1", "Early")
	p.click("button", "Send 1 comment")
	p.waitFor("dialog :disabled", "Send to the agent")
	s.repo.At(s.home).Write("go", "")
	p.waitFor("dialog button:enabled", "Send to the agent")
	p.click("button", "Not yet")

	p.expectErrors("net::ERR_", "503")
	s.stop()
	p.click("[aria-label='Comment on line 1']")
	p.fill(".rv-editor textarea", "Offline")
	p.click("button", "Add comment")
	p.waitFor(".rv-editor [role=alert]", "does not answer")
	s.start()
	p.click("button", "Add comment")
	p.waitFor("article", "Offline")
}
