//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBriefingKeepsTheWorkThatItShowed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	s.deckent("run", "Greet\nDO: echo hello >greeting.txt")
	s.deckent("run", "Part\nDO: echo bye >parting.txt")
	p := s.browseTo("/review")
	p.waitToLand("000-001", "000-002")
	p.press("J")
	p.waitAtTask("000-001")
	p.press("r")
	p.waitAtTask("000-002")

	s.deckent("reply", "000-001", "DO: echo unasked >extra.txt; echo 'I added more.'")
	p.waitChanged("000-001")
	p.waitFor(taskCard("000-001") + "[data-reading='Partly read']")
	p.waitToLand("000-002")
	p.press("K")
	p.waitAtTask("000-001")
	assert.NotContains(t, p.text(taskCard("000-001")), "extra.txt")
	assert.NotContains(t, p.text(taskCard("000-001")), "I added more")
	assert.NotContains(t, p.text(taskCard("000-001")), "Mark read")
	assert.NotContains(t, p.text(taskCard("000-001")), "Since last look")
	p.screenshot("briefing-changed")

	p.click(taskCard("000-001")+"button", "Show it as it is now")
	p.waitFor(taskCard("000-001"), "only what has changed since you read it", "unasked", "I added more")
	p.waitGone(taskCard("000-001") + fileCard("greeting.txt"))
	p.click(taskCard("000-001")+"button", "All changes")
	p.waitFor(taskCard("000-001")+"ins", "hello")
	p.waitToLand("000-001", "000-002")
	assert.Equal(t, []string{"000-001", "000-002"}, s.unreadTasks())
}

func TestBriefingThatIsBehindMarksAndLandsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	s.deckent("run", "Greet\nDO: echo hello >greeting.txt")
	before := s.repo.Git("rev-parse", "main")
	p := s.browse()
	// Once the page is to fall behind, not even a read that is under way gets its answer.
	p.until(`window.fetch = (request => async (url, options) => {
		const response = await request(url, options);
		return window.isBehind && options.method !== "POST" ? new Promise(() => {}) : response;
	})(fetch)`)
	p.visit(s.board() + "/review")
	p.waitFor(landing+"button:not([aria-disabled=true])", "Land…")
	p.press("J")
	p.waitAtTask("000-001")
	p.until("window.isBehind = true")

	s.deckent("reply", "000-001", "DO: echo 'The greeting is rude in Turkish.'")
	p.press("r")
	p.waitFor(taskCard("000-001")+"[role=alert]", "no look was recorded")
	assert.Equal(t, []string{"000-001"}, s.unreadTasks(), "the files are the same, but the account is not")

	s.deckent("reply", "000-001", "DO: echo unasked >extra.txt")
	p.expectErrors("409")
	p.click(landing+"button", "Land…")
	p.waitFor("dialog [role=alert]", "000-001", "changed")
	assert.Equal(t, before, s.repo.Git("rev-parse", "main"))
}

func TestBriefingChecksTogetherOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	const check = `[checks]
one = 'if [ -e a.txt ] && [ -e b.txt ]; then touch "$HOME/together"; while [ -e "$HOME/hold-check" ]; do sleep 0.05; done; echo both are here; exit 1; fi'
`
	s := newSite(t, "deckent.toml", doerConfig+check)
	s.deckent("run", "First\nDO: echo a >a.txt")
	s.deckent("run", "Second\nDO: echo b >b.txt")
	p := s.browseTo("/review")
	p.waitFor(briefingRow("Together"), "2 of 2 task(s) merge", "the checks have not run on this tree")
	p.waitToLand("000-001", "000-002")
	_, err := os.Stat(filepath.Join(s.home, "together"))
	require.ErrorIs(t, err, os.ErrNotExist, "looking runs no check")

	release := s.holdWorker("check")
	p.click("button", "Check them together")
	p.waitFor(briefingRow("Together")+"[data-status=started]", "one")
	p.screenshot("briefing-checking")
	release()
	p.waitFor(briefingRow("Together"), "1 of 2 task(s) pass together", "both are here")
	p.waitFor(briefingRow("Decide"), "000-002", "it fails the checks together with 000-001")
	p.waitToLand("000-001")
	assert.Contains(t, s.briefing().Together.Summary, "1 of 2 task(s) pass together")
}

func TestBriefingShowsWhatAResolutionDropped(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig, "CHANGELOG", "- The shop opens\n")
	s.deckent("run", "Ship\nDO: echo '- Shipping costs 5' >>CHANGELOG")
	s.deckent("run", "Wrap\nDO: echo '- Gifts can be wrapped' >>CHANGELOG\nRESOLVE: printf '%s\\n' '- The shop opens' '- Gifts can be wrapped' >CHANGELOG; echo 'I kept only mine.'")
	s.deckent("review")

	p := s.browseTo("/review")
	p.waitFor(briefingRow("Decide"), "000-002", "it conflicts with 000-001")
	p.waitToLand("000-001")
	p.click(landing+"button", "Resolve the clashes")
	p.waitFor(landing, "Resolved: task 000-002 conflicts with 000-001")
	p.waitFor(briefingRow("Decide"), "000-002", "dropped lines")
	p.waitChanged("000-002")
	p.click("button", "Show the new work of 1 task")
	card := taskCard("000-002")
	p.waitFor(card, "Its work was fitted to that of 000-001", "after a resolution", "I kept only mine.")
	p.waitFor(card+".rv-concerns", "The resolution drops", "Shipping costs 5")
	p.waitFor(card+"del", "Shipping costs 5")
	p.waitToLand("000-001", "000-002")
	p.screenshot("briefing-resolution")

	p.click(briefingRow("Decide")+"button", "000-002")
	p.waitAtTask("000-002")
	p.click(card+"button", "Mark read")
	p.waitFor(".br-toolbar", "2 of 2 read")
	p.landListed()
	assert.Equal(t, "- The shop opens\n- Gifts can be wrapped\n", s.repo.Read("CHANGELOG"))

	p.reloadPage()
	p.click(landing+"button", "Undo…")
	p.click("dialog button", "Take it back")
	p.waitToLand("000-001", "000-002")
	assert.Equal(t, "- The shop opens\n", s.repo.Read("CHANGELOG"))
}
