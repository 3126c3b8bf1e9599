//go:build unix

package web_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

var verdictPanel = panel("Verdict")

// The check runs every script in tests/.
const scriptsConfig = "[checks]\ntest = 'for t in tests/*.sh; do sh $t || exit 1; done'\n"

// openTask goes to the page of the first task.
func (p *page) openTask() {
	p.t.Helper()
	p.visit(p.site.board() + "/tasks/000-001")
	p.waitFor(verdictPanel)
}

func TestConcernsLeadToTheirFiles(t *testing.T) {
	t.Parallel()
	const odd = "web/<b>a&b #1.js"
	s := newReviewSite(t, "", shopBefore...)
	s.nextWork("seq 200 >api/long.txt; seq 200 >z.txt",
		".github/workflows/ci.yml", "on: push\n", odd, "let a;\n// eslint-disable-next-line\nlet b;\n")
	s.deckent("run", "Quiet the linter")

	p := s.openReview()
	p.waitFor(".rv-concerns", "2 concerns")
	p.waitFor(".rv-concerns li", ".github/workflows/ci.yml", "workflow", "It changes what CI runs")
	p.waitFor(".rv-concerns li", odd+":2", "suppression", "It tells a linter or a coverage tool to look away")
	p.screenshot("review-concerns")

	// The second time the address stays the same, and a filter hides the file.
	p.click(".rv-concerns a", odd)
	p.waitAtTop(odd)
	p.fill("[aria-label='Filter files']", "long")
	p.waitGone(fileCard(odd))
	p.click(".rv-concerns a", odd)
	p.waitAtTop(odd)

	p.click("button", "Done looking")
	p.waitFor(".empty", "Nothing has changed since your last look")
	p.click(".rv-concerns a", odd)
	p.waitAtTop(odd)

	p.openTask()
	p.waitFor(verdictPanel+".rv-concerns", "It changes what CI runs")
	p.click(".rv-concerns a", odd)
	p.waitAtTop(odd)
}

func TestWorkThatNeedsItsTestEdits(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, scriptsConfig, "api/limit.txt", "100\n",
		"tests/limit.sh", "grep -q 100 api/limit.txt || { echo 'the <b>limit</b> is wrong'; seq 50000; exit 1; }\n")
	s.nextWork("", "api/limit.txt", "5\n", "tests/limit.sh", "", "tests/new.txt", "new\n")
	s.deckent("run", "Lower the limit")

	p := s.openReview()
	p.waitFor(".rv-concerns li", "tests/limit.sh", "passes only with its own changes")
	p.waitFor(fileCard("tests/limit.sh")+".badge", "Judges the work")
	order := []string{"tests/limit.sh", "api/limit.txt", "tests/new.txt"}
	assert.Equal(t, order, p.texts(".rv-path"))
	assert.Equal(t, []string{"Judges the work", "limit.sh", "api", "limit.txt", "tests", "new.txt"}, p.texts(".rv-heading, .rv-name"))
	p.waitGone(fileCard("api/limit.txt")+".badge", "Judges the work")
	p.screenshot("review-test-edits")
	p.press("j")
	p.waitFor(".rv-tree [aria-current=true]", "limit.txt")

	// It no longer stands under its folder, and so does not fold with it.
	p.click(".rv-tree [aria-expanded]", "tests")
	p.waitGone(".rv-tree button", "new.txt")
	p.waitFor(".rv-tree button", "limit.sh")

	p.openTask()
	p.waitFor(verdictPanel, "Passes only with its own changes to tests/limit.sh")
	p.waitFor(".base-tests", "With the base's tests", "the <b>limit</b> is wrong", "The whole output is in")
	assert.FileExists(t, p.text(".base-tests small code"))
	assert.NotContains(t, p.text("main"), "debt")
	p.screenshot("task-test-edits")
}

func TestAFailedCheckSaysWhereItsWholeOutputIs(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "[checks]\nloud = 'seq 50000; false'\n", "a.txt", "a\n")
	s.nextWork("", "a.txt", "b\n")
	s.deckentNoGo("run", "Make a noise")
	p := s.browse()
	p.openTask()
	p.waitFor(".step[data-passed=false]", "loud", "The whole output is in")
	assert.FileExists(t, p.text(".step small code"))
}

func TestProofAndDoubts(t *testing.T) {
	t.Parallel()
	s := newSite(t, "lib/limit.txt", "100\n", "tests/limit.sh", "test -s lib/limit.txt\n",
		"deckent.toml", "prove_tests = true\nreviewer = 'critic'\n"+coderConfig+scriptsConfig+criticConfig)
	s.env = append(s.env, "PYTHONPATH="+filepath.Join(s.repo.Dir, "lib"))
	s.nextAnswer("Looks fine to me.")
	s.nextWork("", "lib/limit.txt", "5\n", "tests/limit.sh", "grep -q 5 lib/limit.txt\n")
	s.deckent("run", "Lower the limit")

	p := s.openReview()
	p.waitFor(".rv-warning", "Not reviewed: the answer of critic was malformed")
	p.waitFor(".rv-warning", "PYTHONPATH names")
	p.waitGone(".rv-heading")

	p.openTask()
	for _, text := range []string{"It also passes with the base's tests", "Its tests fail without the change", "Not reviewed: ", "PYTHONPATH names"} {
		p.waitFor(verdictPanel+".step", text)
	}
	p.waitGone(verdictPanel, "Reviewed by")
	p.waitGone(".base-tests")
	p.screenshot("task-doubts")
}

func TestAVerdictIsStaleOnceTheChecksChange(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "a.txt", "b\n")
	s.deckent("run", "Change a")
	s.repo.Write("deckent.toml", coderConfig+"[checks]\nlate = 'true'\n")

	p := s.openReview()
	p.waitFor(".rv-warning", "The checks have changed")
	p.waitGone("main", "The work has changed")
	p.openTask()
	p.waitFor(verdictPanel, "The checks have changed since this verdict", "No checks ran, because there were none at the time.")
	p.waitGone("main", "The work has changed")
	p.waitGone("main", "They are set under")

	p.click("button", "Run checks")
	p.waitFor(".step[data-passed=true]", "late")
	p.waitGone("main", "have changed")

	s.repo.At(s.deckent("path", "000-001")).Write("a.txt", "c\n")
	p.do(chromedp.Reload())
	p.waitFor(verdictPanel, "The work has changed since this verdict")
	p.waitGone("main", "The checks have changed")
}

func TestWhatSetUpChangedIsNamed(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "[worktree]\nsetup = ['echo local >settings.txt']\n", "a.txt", "a\n", "settings.txt", "shared\n")
	s.nextWork("", "a.txt", "b\n")
	s.deckent("run", "Change a")
	p := s.openReview()
	p.waitFor(".rv-warning", "1 file that only the checkout or set-up changed", "settings.txt")
	p.waitFor(fileCard("a.txt") + "ins")
	assert.Equal(t, []string{"a.txt"}, p.texts(".rv-path"))
	p.screenshot("review-prepared")
}
