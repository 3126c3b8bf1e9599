//go:build unix

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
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
	p.waitFor(".cp-attempt", "Behind 000-003: its change is larger, tests aside")
	p.waitFor(".cp-attempt", "Behind 000-002: less is known to pass", "0 of 1 passed")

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
	p.do(chromedp.Reload())
	p.waitFor(server + ".cp-sides > [data-task='000-001']:first-child + [data-task='000-003']")

	p.click(".cp-attempt[data-task='000-002'] a", "Review")
	p.waitFor(".rv-tree", "tokens.go")
}

func TestCompareByEvidence(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, scriptsConfig, "limit.txt", "100\n", "tests/limit.sh", "grep -q 100 limit.txt\n")
	const (
		raised  = "1000\n"
		proving = "grep -q 1000 limit.txt\n"
	)
	s.nextWork("", "limit.txt", "5\n", "tests/limit.sh", "")
	s.deckent("run", "Raise the limit")
	for _, work := range [][]string{
		{"tests/new.sh", "true\n"},
		{"limit.txt", raised},
		{"limit.txt", raised, "tests/new.sh", "true\n"},
		{"limit.txt", raised, "tests/new.sh", proving, ".github/workflows/ci.yml", "on: push\n"},
		{"limit.txt", raised, "tests/new.sh", proving},
	} {
		s.nextWork("", work...)
		s.deckent("retry", "000-001", "--run")
	}

	p := s.browse()
	p.visit(s.board() + "/tasks/000-001/compare")
	attempt := func(task string) string { return ".cp-attempt[data-task='" + task + "'] " }
	p.waitFor(attempt("000-006"), "Ranked first", "Its tests fail without the change", "Code alone")
	p.waitFor(attempt("000-005"), "Behind 000-006: it raises more concerns", "It changes what CI runs")
	p.waitFor(attempt("000-004"), "Behind 000-005: it has no test that fails without its change", "Its tests prove nothing")
	p.waitFor(attempt("000-003"), "Behind 000-004: it adds no test")
	p.waitFor(attempt("000-002"), "Behind 000-003: it changed only tests")
	p.waitFor(attempt("000-001"), "Behind 000-002: it weakened a check", "passes only with its own changes")
	p.screenshot("compare-evidence")

	p.click(attempt("000-005") + ".rv-concerns a")
	p.waitFor(".rv-tree [aria-current=true]", "ci.yml")
}

func TestCompareFollowsARenamedFile(t *testing.T) {
	t.Parallel()
	const rest = "two\nthree\nfour\nfive\nsix\nseven\neight\n"
	s := newReviewSite(t, "", "old.txt", "one\n"+rest, "run.sh", "true\n")
	s.nextWork("", "old.txt", "kept\n"+rest, "run.sh", "date\n")
	s.deckent("run", "Reword it")
	s.nextWork("rm old.txt; chmod +x run.sh", "new.txt", "moved\n"+rest, "run.sh", "date\n")
	s.deckent("retry", "000-001", "--run")

	p := s.browseTo("/tasks/000-001/compare")
	p.waitFor(fileCard("old.txt")+"[data-task='000-001'] ins", "kept")
	assert.NotContains(t, p.text("main"), "Left alone")
	p.waitFor(fileCard("old.txt")+"[data-task='000-002'] ins", "moved")
	p.waitFor(fileCard("old.txt")+"[data-task='000-002'] .cp-side", "renamed to new.txt")
	p.waitGone(fileCard("new.txt"))
	p.waitFor(fileCard("run.sh")+"header", "Differs")
	p.screenshot("compare-renamed")
}

func TestCompareAFileWhoseNameIsNotUTF8(t *testing.T) {
	t.Parallel()
	if os.WriteFile(filepath.Join(t.TempDir(), "\xe9"), nil, 0o666) != nil {
		t.Skip("this disk takes only UTF-8 names")
	}
	s := newReviewSite(t, "")
	s.nextWork("", "caf\xe9.txt", "acute\n")
	s.deckent("run", "--attempts", "2", "Name it")
	p := s.browseTo("/tasks/000-001/compare")
	p.waitFor(".rv-file", "caf‹0xE9›.txt", "Same in both", "acute")
}
