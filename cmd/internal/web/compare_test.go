//go:build unix

package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompareRivals(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "[checks]\nwired = 'grep -q limiter api/server.go'\n", shopBefore...)
	s.nextWork("", "api/throttle.go", "package api\n\nconst maxRequests = 50\n")
	s.deckentNoGo("run", "Rate-limit the public API")
	s.nextWork("", shopAfter...)
	s.deckent("retry", "000-001", "--run")
	s.nextWork("", slices.Concat(shopAfter[4:6], []string{"api/server.go", strings.Replace(shopAfter[1], "s.limiter.Wrap(mux)", "limit(mux, 100)", 1)})...)
	s.deckent("retry", "000-001", "--run")

	p := s.openReview()
	p.click("a", "Compare attempts")
	p.waitFor(".cp-attempt[data-best=true]", "000-003", "1 of 1 passed", "git deckent land 000-003")
	assert.Equal(t, []string{"000-003", "000-002", "000-001"}, p.texts(".cp-attempt h2 a"))
	p.waitGone(".command", "land 000-002")
	p.waitFor(".cp-attempt", "Behind 000-003: a larger change")
	p.waitFor(".cp-attempt", "Behind 000-002: its checks", "0 of 1 passed")

	server := fileCard("api/server.go")
	p.waitFor(server+"[data-task='000-003'] ins", "limit(mux, 100)")
	p.waitFor(server+"[data-task='000-002'] ins", "s.limiter.Wrap(mux)")
	p.waitFor(fileCard("api/tokens.go"), "Only in 000-002")
	p.waitFor(fileCard("docs/api.md"), "Same in both")
	p.waitGone(fileCard("api/throttle.go"))
	p.screenshot("compare")

	choose := func(task string) {
		p.until(fmt.Sprintf("(e => (e.value = %q, e.dispatchEvent(new Event('change'))))(%s)", task, element("[aria-label='Second attempt']")))
	}
	choose("000-001")
	p.waitFor(fileCard("api/throttle.go")+"[data-task='000-001'] ins", "maxRequests = 50")
	p.waitFor(server+"[data-task='000-001']", "Left alone")
	choose("000-003")
	p.waitFor(server + ".cp-sides > [data-task='000-001']:first-child")

	p.click(".cp-attempt[data-task='000-002'] a", "Review")
	p.waitFor(".rv-tree", "tokens.go")
}
