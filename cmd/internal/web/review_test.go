//go:build unix

package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestReviewShowsTheWork(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	p := s.openReview()
	server := fileCard("api/server.go")

	p.waitFor(server+"ins", "limiter *Limiter")
	assert.Equal(t, []string{"api", "server.go", "throttle.go", "tokens.go", "docs", "api.md", "web", "client.ts"}, p.texts(".rv-tree .rv-name"))
	assert.Contains(t, p.texts(server+"ins .hljs-keyword"), "return")
	assert.Contains(t, strings.Join(p.texts(server+"ins .rv-word"), ""), "limiter.Wrap(")
	assert.NotContains(t, strings.Join(p.texts(server+".rv-word"), ""), "TimeoutHandler")
	p.waitFor("button", "Land…")

	p.waitGone(server+".rv-code", "package api")
	p.click(server+".rv-hunk", "7 unchanged lines")
	p.waitFor(server+".rv-code", "package api")

	p.waitGone(".rv-row:has(del):has(ins)")
	p.click("button", "Split")
	p.waitFor(server+".rv-row:has(del):has(ins)", "(mux,", "(s.limiter.Wrap(mux),")
	p.do(chromedp.Reload())
	p.waitFor(server + ".rv-row:has(del):has(ins)")
	p.screenshot("review-split")

	p.click(".rv-tree button", "api")
	p.waitGone(".rv-tree button", "server.go")
	p.fill("[type=search]", "CLIENT")
	p.waitFor(".rv-file ins", "retries = 3")
	assert.Equal(t, []string{"web/client.ts"}, p.texts(".rv-path"))
	p.fill("[type=search]", "nowhere")
	p.waitFor(".empty", "No changed file")

	p.click(".tabs a", "Commits")
	p.waitFor(".rv-commits li", "Limit requests by key")
	p.waitFor(".meta", "Some work is uncommitted")
	p.screenshot("review-commits")
	p.click(".tabs a", "Checks")
	p.waitFor(panel("Verdict")+"[data-passed=true]", "grep -q minute")
	p.click("button", "Mark merge ready")
	p.waitState(state.MergeReady)
	p.waitStanding("passed", "marked ready")
}

func TestReviewWarnsOfWhatItLacks(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "[checks]\ntest = 'echo \"expected <b>2</b>\"; test ! -e stray.txt'\n", "src/a.txt", "a\n")
	s.nextWork("", "src/a.txt", "b\n", "stray.txt", "x\n", "src/.gitignore", "secret.txt\n", "src/secret.txt", "x\n")
	s.deckentNoGo("run", "--scope", "src/", "Stray")
	p := s.openReview()

	p.waitFor(".rv-warning", "1 file outside the task's scope", "stray.txt")
	p.waitFor(".rv-warning", "hidden by a new ignore rule", "src/secret.txt")
	p.waitFor(fileCard("stray.txt")+"header", "Outside the scope")
	p.waitGone(fileCard("src/a.txt")+"header", "Outside the scope")
	p.waitGone("button", "Land…")
	p.screenshot("review-warnings")
	p.click(".tabs a", "1 failed")
	p.waitFor(panel("Verdict")+"[data-passed=false] pre", "expected <b>2</b>")
	p.screenshot("review-checks")

	s.repo.At(s.deckent("path", "000-001")).Write("src/a.txt", "c\n")
	p.do(chromedp.Reload())
	p.waitFor(".rv-warning", "changed since it was judged")
	p.click(".page-header button", "Run checks")
	p.waitGone(".rv-warning", "changed since it was judged")
}

func TestReviewOfOddFiles(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="alert(1)">`
	moved := strings.Repeat("the same line\n", 10)
	s := newReviewSite(t, "", "old.txt", moved, "dos.txt", "one\r\ntwo\r\n", "run.sh", "true\n")
	s.nextWork("mv old.txt new.txt; chmod +x run.sh; git add -A; git commit -qm '"+markup+"'",
		markup+" & #?.html", markup+"\n", "bidi.js", "ok = 1 // \u202eeslaf\x1b[31m", "dos.txt", "one\r\n😀 two\r\n",
		"empty", "", "logo.png", "\x00\x01", "long.txt", strings.Repeat("word", 300)+"\n", "yarn.lock", "pinned\n")
	s.deckent("run", "--title", markup, "Odd files")
	p := s.openReview()

	for _, file := range [][2]string{
		{markup + " & #?.html", markup},
		{"bidi.js", "‹U+202E›eslaf‹U+001B›[31mno newline"},
		{"dos.txt", "😀 two"},
		{"empty", "The file is empty"},
		{"logo.png", "Binary file"},
		{"long.txt", "wordword"},
		{"new.txt", "Renamed, with the same content"},
		{"run.sh", "mode changed"},
		{"yarn.lock", "usually generated"},
	} {
		p.click(".rv-tree button", file[0])
		p.waitFor(fileCard(file[0])+"> div", file[1])
	}
	p.click("button", "Show the diff")
	p.waitFor("ins", "pinned")
	p.click(".rv-tree button", "dos.txt")
	p.waitFor(fileCard("dos.txt")+".rv-code", "one")
	assert.NotContains(t, p.text(fileCard("dos.txt")), "‹U+000D›")
	p.screenshot("review-odd")

	p.waitFor("h1", markup)
	assert.Empty(t, p.texts("main img"))
	p.click(".tabs a", "Commits")
	p.waitFor(".rv-commits", markup)
}

func TestReviewEmptyStates(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.deckent("new", "By hand")
	p := s.openReview()
	p.waitFor(".empty", "This task has changed nothing")
	p.waitGone("button", "Land…")
	p.screenshot("review-empty")
	for tab, text := range map[string]string{"Commits": "No commits", "Checks": "No checks have run", "Comments": "No comments yet"} {
		p.click(".tabs a", tab)
		p.waitFor(".empty", text)
	}

	p.expectErrors("404", "409")
	p.visit(s.board() + "/tasks/000-001/compare")
	p.waitFor(".empty", "This task has no rival")
	p.visit(s.reviewOf("000-009"))
	p.waitFor("[role=alert]", "000-009")
}

func TestViewedMarksAndTheLastLook(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n", "b.txt", "b\n")
	s.nextWork("", "a.txt", "a\nfirst\n", "b.txt", "b\nfirst\n")
	s.deckent("run", "Edit both")
	p := s.openReview()
	p.click("button", "Since last look")
	p.waitFor(".note", "There is no earlier look")
	p.click("button", "All changes")
	p.waitGone(".note", "There is no earlier look")

	p.click(fileCard("a.txt") + ".rv-mark input")
	p.click(fileCard("b.txt") + ".rv-mark input")
	p.waitFor(".rv-progress", "2 of 2 viewed")
	p.do(chromedp.Reload())
	p.waitFor(".rv-progress", "2 of 2 viewed")
	p.waitGone(".rv-line")
	p.click("button", "Done looking")
	p.waitFor(".empty", "Nothing has changed since your last look")

	s.nextWork("", "b.txt", "b\nfirst\nsecond\n")
	s.deckent("reply", "000-001", "More")
	p.waitFor("ins", "second")
	assert.Equal(t, []string{"b.txt"}, p.texts(".rv-path"))
	assert.Equal(t, []string{"second"}, p.texts("ins"))

	p.click("button", "All changes")
	p.waitFor(".rv-progress", "1 of 2 viewed")
	p.waitFor(fileCard("b.txt"), "Changed since viewed", "first", "second")
	p.waitFor(fileCard("a.txt") + ":checked")

	// What the page has not shown cannot count as looked at.
	p.stallReads()
	s.repo.At(s.deckent("path", "000-001")).Write("a.txt", "unread\n")
	p.click("button", "Done looking")
	p.waitFor("[role=alert]", "no look was recorded")
}

// manyFiles returns files of 30 lines, of which edit changes two.
func manyFiles(count int, edit string) (files []string) {
	for i := range count {
		var text strings.Builder
		for line := range 30 {
			value := "0"
			if line%20 == 5 {
				value = edit
			}
			fmt.Fprintf(&text, "const file%dLine%d = %s\n", i, line, value)
		}
		files = append(files, fmt.Sprintf("pkg%02d/file%04d.go", i/50, i), text.String())
	}
	return files
}

func TestLargeReviewByKeyboard(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", manyFiles(200, "0")...)
	s.nextWork("", manyFiles(200, "1")...)
	s.deckent("run", "Edit everything")
	p := s.browse()
	p.visit(s.reviewOf("000-001") + "?file=pkg03/file0159.go")
	p.waitAtTop("pkg03/file0159.go")
	assert.Less(t, len(p.texts(".rv-diff")), 20, "only what is near is drawn")

	p.press("j")
	p.waitAtTop("pkg03/file0160.go")
	p.press("v")
	p.waitAtTop("pkg03/file0161.go")
	p.waitFor(".rv-tree .rv-viewed", "file0160.go")
	p.press("j")
	p.waitAtTop("pkg03/file0162.go")
	p.press("k")
	p.waitAtTop("pkg03/file0161.go")
	p.do(chromedp.Reload())
	p.waitAtTop("pkg03/file0161.go")
	p.press("s")
	p.waitFor(".rv-split")

	p.press("c" + kb.ArrowDown + kb.ArrowDown + kb.Enter)
	p.waitFor("textarea:focus")
	p.press("just keys")
	p.waitFor(".rv-editor .primary:enabled")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(2)))
	p.waitFor(fileCard("pkg03/file0161.go")+"article", "Line 7", "just keys")
	p.waitFor(".rv-gutter:focus")

	eval[bool](p, "scrollTo(0, 0), true")
	p.waitFor(".rv-tree [aria-current=true]", "file0000.go")
	p.press("/")
	p.press("pkg02")
	p.waitFor(fileCard("pkg02/file0100.go") + ".rv-line")
	p.waitGone("ins", "file149Line")
	p.do(chromedp.KeyEvent("f", chromedp.KeyModifiers(2)))
	p.waitFor("ins", "file149Line")
}
