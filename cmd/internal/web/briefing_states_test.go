//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBriefingOfASprintThatHasNotEnded(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Quick\n\n## Task 2: Slow\n")
	release := s.holdWorker("002")
	s.deckent("start", "--detach")

	p := s.browseTo("/sprints/latest/review")
	p.waitFor(briefingRow("Warning"), "sprint-001 has not ended")
	p.waitFor(briefingRow("Others"), "001-002", "working")
	p.waitFor(briefingRow("Passed"), "001-001")
	p.reloadPage() // so that it opens with the quick task's work
	p.waitFor(panel("Not to land"), "001-001", "001-002")

	release()
	p.waitGone(briefingRow("Warning"))
	p.waitFor(taskCard("001-002")+".br-changed", "new work")
	p.waitToLand("001-001")
}

func TestBriefingCountsARealAgentsTokens(t *testing.T) {
	t.Parallel()
	s := newCodexSite(t, "write greeting.txt hello\nsay I wrote the greeting.", "deckent.toml", "agent = 'codex'\n")
	s.deckent("run", "--auto-approve", "Greet")
	p := s.browseTo("/review")
	p.waitFor(briefingRow("Cost"), "200 tokens in, 40 out")
	p.waitFor(taskCard("000-001"), "by codex", "I wrote the greeting.", "hello")
}

func TestBriefingMarksNoDiffThatADraftHoldsBack(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	s.deckent("run", "Greet\nDO: echo hello >greeting.txt")
	p := s.browseTo("/review")
	p.click(taskCard("000-001") + "button.rv-gutter")
	p.fill(".rv-editor textarea", "Too curt")

	s.deckent("reply", "000-001", "DO: echo howdy >greeting.txt")
	p.waitChanged("000-001")
	p.click("button", "Show it as it is now")
	p.waitFor(taskCard("000-001"), "It stays as it was until you add or cancel your comment")
	p.waitAtTask("000-001")
	p.press("r")
	p.waitFor(taskCard("000-001")+"[role=alert]", "not all shown")
	assert.Equal(t, []string{"000-001"}, s.unreadTasks())

	p.waitFor(panel("To land"), "keeps an old diff of 000-001")
	p.waitFor(landing, "Read it first")
	assert.NotContains(t, p.texts(landing+"button"), "Land…")

	p.click(".rv-editor button", "Cancel")
	p.waitFor(landing+"button", "Land…")
	p.waitFor(taskCard("000-001")+"ins", "howdy")
	p.click("button", "Mark read")
	p.waitFor(".br-toolbar", "1 of 1 read")
	assert.Empty(t, s.unreadTasks())
}
