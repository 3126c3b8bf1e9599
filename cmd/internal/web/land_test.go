//go:build unix

package web_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

const landing = `section[aria-label="Landing"] `

// countedCheck notes each of its runs, waits while the test holds it, and fails if the files "one" and "rival" are both there.
const countedCheck = `[checks]
tests = '''echo ran >>"$HOME/checks"; while [ -e "$HOME/hold-check" ]; do sleep 0.05; done; if [ -e one ] && [ -e rival ]; then echo "one cannot live with its rival"; exit 1; fi'''
`

func (s *site) checkRuns() int { return strings.Count(s.repo.At(s.home).Read("checks"), "ran") }

func (s *site) tip() string { return s.repo.Git("rev-parse", "main") }

// runCoder makes a task whose agent writes the files.
func (s *site) runCoder(title string, files ...string) {
	s.nextWork("", files...)
	s.deckent("run", title)
}

func (s *site) openLanding(task string) *page {
	p := s.browse()
	p.visit(s.reviewOf(task))
	return p
}

// reloadPage loads the page anew, and waits until the old one has gone.
func (p *page) reloadPage() {
	p.do(chromedp.Reload())
	p.waitFor("main")
}

func TestLandShowsThePlanThenTheChecksAndCanBeUndone(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, countedCheck)
	s.nextWork("git add one; git commit -qm 'Count to one'", "one", "1\n", "two", "2\n")
	s.deckent("run", "Learn to count "+markup)
	s.repo.Commit("Move on", "other", "new\n")
	before := s.tip()
	judged := s.checkRuns()

	p := s.openLanding("000-001")
	p.waitFor(landing, "000-001 can land on main")
	p.screenshot("land-offer")
	p.click(landing+"button", "Land…")
	p.waitFor("dialog", "lands on main, now at "+before[:10], "Count to one", "Merge branch", "Learn to count "+markup, "unread")
	p.screenshot("land-plan")
	assert.Equal(t, judged, s.checkRuns(), "neither the page nor the plan runs a check")
	assert.Equal(t, before, s.tip())

	release := s.holdWorker("check")
	p.click("dialog button", "Land on main")
	p.waitFor(landing+"[data-status=started]", "tests")
	p.screenshot("land-progress")
	p.reloadPage()
	p.waitFor(landing+"[data-status=started]", "tests")
	release()
	p.waitFor(landing, "Landed 000-001 on main")
	p.waitFor(landing+"[data-passed=true]", "tests")
	p.screenshot("land-landed")
	assert.Equal(t, "2\n", s.repo.Read("two"))

	p.expectErrors("ERR_", "401") // this tab stays open, with the old token
	s.stop()
	s.start()
	p = s.openLanding("000-001")
	p.click(landing+"button", "Undo…")
	p.click("dialog button", "Take it back")
	p.waitFor(landing, "Took 000-001 back off main", "can land on main")
	assert.Equal(t, before, s.tip())
	assert.NoFileExists(t, filepath.Join(s.repo.Dir, "two"))
}

func TestLandAndUndoActOnlyOnWhatWasShown(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "")
	s.runCoder("One", "one", "1\n")
	s.runCoder("Two", "two", "2\n")
	p := s.openLanding("000-001")
	p.expectErrors("409")

	p.click(landing+"button", "Land…")
	p.waitFor("dialog button", "Land on main")
	s.repo.Commit("Move on", "other", "new\n")
	moved := s.tip()
	p.click("dialog button", "Land on main")
	p.waitFor(landing+"[role=alert]", "main has changed since it was shown")

	p.click(landing+"button", "Land…")
	p.waitFor("dialog button", "Land on main")
	s.repo.At(s.deckent("path", "000-001")).Write("unseen", "rm -rf\n")
	p.click("dialog button", "Land on main")
	p.waitFor(landing+"[role=alert]", "000-001 has changed since it was shown")
	assert.Equal(t, moved, s.tip())

	s.deckent("land", "000-002")
	p.visit(s.reviewOf("000-002"))
	p.click(landing+"button", "Undo…")
	p.waitFor("dialog", "without 000-002")
	p.stallReads()
	s.deckent("land", "000-001")
	both := s.tip()
	p.click("dialog button", "Take it back")
	p.waitFor(landing+"[role=alert]", "not the one that was shown")
	assert.Equal(t, both, s.tip())
}

func TestAFailedLandingShowsTheOutputAndTheAgentResolvesIt(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, countedCheck)
	s.runCoder("One", "one", "1\n")
	s.repo.Commit("Add the rival", "rival", "2\n")
	before := s.tip()
	p := s.openLanding("000-001")
	p.expectErrors("409")
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Nothing has landed", "000-001 breaks these checks: tests")
	p.reloadPage()
	p.waitFor(landing+"pre", "one cannot live with its rival")
	assert.NotContains(t, p.text(landing), "can land")
	assert.Contains(t, p.texts(landing+"button"), "Try again…")
	p.screenshot("land-failed")
	assert.NotContains(t, p.text(landing), "git deckent")

	s.nextWork(`while [ -e "$HOME/hold-agent" ]; do sleep 0.05; done; rm one; echo uno >uno`)
	release := s.holdWorker("agent")
	p.click(landing+"button", "Resolve the clashes")
	p.waitFor(landing+"[data-status=started]", "The agent of 000-001")
	release()
	p.waitFor(landing, "Resolved:", "Nothing has landed yet")
	p.waitFor(landing+".land-file ins", "uno")
	p.screenshot("land-resolved")
	assert.Equal(t, before, s.tip())
	assert.NotContains(t, p.texts(landing+"button"), "Land…", "the work has changed under its reader")
	p.reloadPage()
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001")
	assert.Equal(t, "uno\n", s.repo.Read("uno"))
}

func TestThePlanWarnsOfDebtConcernsAndWhatIsNewSinceTheLastLook(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "src/a_test.go", "package a\n\nfunc TestA(t *testing.T) {}\n")
	s.nextWork("rm src/a_test.go", "stray", "1\n")
	s.deckent("run", "--scope", "src/", "Stray")
	s.deckent("review", "000-001")
	s.nextWork("", "src/later", "2\n")
	s.deckent("reply", "000-001", "More")
	p := s.openLanding("000-001")
	p.click(landing+"button", "Land…")
	p.waitFor("dialog .land-caution", "debt", "stray")
	p.waitFor("dialog .land-caution", "concern", "src/a_test.go")
	p.waitFor("dialog", "changed since you read it, in src/later")
	p.waitFor("dialog button", "Land anyway")
	p.screenshot("land-cautions")
	p.click("dialog a", "Read what is new")
	p.waitGone("dialog")
	p.until(`location.hash.endsWith("?since=last")`)
}
