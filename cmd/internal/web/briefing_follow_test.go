//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMarkPutsOffTheNextBriefingUntilTheLanding(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	s.deckent("run", "Greet\nDO: echo hello >greeting.txt")
	s.deckent("run", "Part\nDO: echo bye >parting.txt")
	p := s.browseTo("/review")
	p.waitToLand("000-001", "000-002")
	p.press("J")
	p.waitAtTask("000-001")
	// With the clock held, every change counts as the mark's own. The pause after it never ends.
	p.holdClock()
	p.until(`window.setTimeout = (start => (work, ms) => start(work, ms >= 5000 ? 1e9 : ms))(setTimeout)`)
	p.until(`window.fetch = (request => (url, options) => {
		if (url.includes("/seen")) window.isMarked = true;
		if (url.includes("/api/briefing") && window.isMarked) window.briefings = (window.briefings ?? 0) + 1;
		return request(url, options);
	})(fetch)`)
	p.press("r")
	p.waitAtTask("000-002")
	p.waitFor(".br-toolbar", "1 of 2 read")

	s.deckent("reply", "000-001", "DO: echo unasked >extra.txt")
	s.deckent("reply", "000-001", "DO: echo more >extra.txt")
	assert.LessOrEqual(t, eval[int](p, "window.briefings ?? 0"), 1, "one may have been due from before the mark")

	p.press("L")
	p.waitChanged("000-001")
}
