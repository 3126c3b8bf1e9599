//go:build unix

package web_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// shellAgent is an agent that does what the last line of its prompt's task says.
const shellAgent = `agent = "shell"
[agents.shell]
protocol = "command"
command = ["sh", "-c", "sed -n 's/^do: //p' | tail -1 | sh"]
`

// work runs a shell script as a task in the given repository, to whatever end.
func (s *site) work(repo testrepo.Repo, title, script string) {
	cmd := s.command("run", "--title", title, "--", "sh", "-c", script)
	cmd.Dir = repo.Dir
	out, _ := cmd.CombinedOutput()
	s.t.Logf("%s", out)
}

func TestNeedsOfAllProjectsAreCountedAndAnnounced(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "[checks]\ntest = 'true'\n")
	other := testrepo.New(t, "README.md", "Billing.\n")
	s.deckent("project", "add", other.Dir, "--name", "billing")
	s.work(s.repo, "Rate-limit the login endpoint", "seq 40 >limit.go")
	p := s.browse()
	p.until(`document.title === "(1) AgentDeck Focus"`)
	// A headless browser has no desktop, so the test takes its place.
	eval[bool](p, `window.notes = []
		window.Notification = class { static permission = "granted"; constructor(title, {body}) { this.text = title + ": " + body; notes.push(this) } }
		document.hasFocus = () => false, true`)

	s.work(other, "Round invoices to the cent", "echo no such table >&2; exit 3")
	p.waitFor("[aria-label=Failed] li", "Round invoices", "billing", "failed sh failed: exit status 3")
	p.until(`document.title === "(2) AgentDeck Focus"`)
	assert.Equal(t, []string{"A task failed: billing: Round invoices to the cent"}, eval[[]string](p, "notes.map(note => note.text)"))

	s.work(s.repo, "Explain the retry policy in the manual", "seq 12 >retry.md")
	s.deckent("ready", "0-2")
	s.deckent("run", "--detach", "--title", "Move sessions from cookies to signed tokens", "--", "sleep", "600")
	p.waitFor("[aria-label=Working] li", "Move sessions", "working")
	p.screenshot("inbox")
	p.visit(s.board())
	p.waitFor("[aria-label=Closed] li", "Explain the retry policy", "passed marked ready")
	p.waitFor("[aria-label='Needs you'] li", "Rate-limit the login endpoint", "passed")
	assert.Equal(t, []string{"working", "passed", "passed"}, p.texts(".task-card .badge"), "one state to a card")
	p.screenshot("board")
	p.visit("#/projects")
	p.waitFor("li", "billing", "1 for you")
	p.screenshot("projects")

	eval[bool](p, "notes[0].onclick(), true")
	p.waitFor(".note", "no such table")
	p.screenshot("task-failed")
	p.click("button", "Mark done")
	p.until(`document.title === "(1) AgentDeck Focus"`)
}

func TestProjectsAreAddedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	other := testrepo.New(t, "README.md", "Another.\n")
	p := s.browse()
	p.screenshot("inbox-empty")
	p.expectErrors("400", "409")
	p.visit("#/projects")
	plain := t.TempDir()
	p.fill("[name=path]", plain)
	p.press(kb.Enter)
	p.waitFor("[role=alert]", filepath.Base(plain))
	assert.Equal(t, plain, eval[string](p, "document.querySelector('[name=path]').value"))

	p.fill("[name=path]", " "+other.Dir+" ")
	p.fill("[name=name]", "other")
	p.press(kb.Enter)
	p.click("a.item", "other")
	p.waitFor(".empty", "No tasks here")
	p.screenshot("board-empty")
	board := eval[string](p, "location.hash")
	p.visit("#/projects")
	p.click("[aria-label='Remove other']")
	p.screenshot("projects-remove")
	p.click("dialog button", "Remove project")
	p.waitGone("a.item", "other")
	assert.Equal(t, "Another.\n", other.Read("README.md"))
	p.visit(board)
	p.waitFor(".empty", "There is nothing at this address")
}

func TestATaskIsJudgedFixedCleanedAndRestored(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent+"[checks]\nvet = 'true'\ntest = 'grep 42 answer.txt || { echo want 42, got $(cat answer.txt); false; }'\n")
	p := s.browse()
	p.waitFor("h1")
	p.press("n")
	p.fill("[name=prompt]", "Work out the answer\ndo: echo 41 >answer.txt")
	p.press(kb.Tab)
	p.visit("#/projects")
	p.waitFor("h1", "Projects")
	p.press("n") // the prompt is still there
	p.waitFor("option, select", "shell")
	p.screenshot("new-task")
	p.click("button", "Create only")
	p.waitState(state.Todo)
	assert.Equal(t, "Work out the answer", p.text("h1"))
	p.screenshot("task-todo")
	p.click("button", "Start")
	p.waitStanding("failed", "test")
	p.waitFor(panel("Next"), "git deckent review 000-001")
	p.waitGone(".command", "land")
	p.waitFor("[aria-label=Verdict] pre", "want 42, got 41")
	p.screenshot("task-no-go")

	p.fill("[name=text]", "do: echo 42 >answer.txt")
	p.click("button", "Send reply")
	p.waitStanding("passed")
	p.waitFor("select", "Run 2 of 2")
	p.waitFor(".command", "git deckent land 000-001")
	p.screenshot("task-passed")

	worktree := s.repo.At(p.shownTask().Path)
	worktree.Write("answer.txt", "42, by hand\n")
	p.comeBack()
	p.waitStanding("needs you", "it has changed since its verdict")
	p.waitFor(panel("Next"), "git deckent verify 000-001")
	p.waitGone(".command", "land")
	p.click("button", "Run checks")
	p.waitStanding("passed")

	p.expectErrors("404")
	p.click("button", "Discard and clean")
	p.click("button", "Set the changes aside")
	p.waitState(state.Cleaned)
	assert.NoDirExists(t, worktree.Dir)
	p.visit(s.board())
	p.click("button", "Show cleaned")
	p.click("a.item", "Work out the answer")
	p.click("button", "Restore")
	p.waitState(state.Review)
	assert.Equal(t, "42, by hand\n", worktree.Read("answer.txt"))

	p.visit(s.board() + "/tasks/000-009")
	p.waitFor(".empty", "There is no task 000-009")
}

func TestCleanAsksAboutWorkThatThePageHasNotSeen(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	s.deckent("new", "By hand")
	p := s.browseTo("/tasks/000-001")
	p.waitStanding("open")
	p.until("performance.getEntriesByType('resource').some(entry => entry.name.includes('/api/tasks/000-001'))")
	p.stallReads()
	worktree := s.repo.At(s.deckent("path", "000-001"))
	worktree.Write("late.txt", "Not committed.\n")

	p.expectErrors("409")
	p.click("button", "Clean worktree")
	p.waitFor("dialog .prose", "uncommitted")
	assert.FileExists(t, filepath.Join(worktree.Dir, "late.txt"))
	p.click("dialog button", "Set the changes aside")
	require.Eventually(t, func() bool { return p.shownTask().State == state.Cleaned }, waitLimit, waitLimit/1000)
	assert.NoDirExists(t, worktree.Dir)
}

func TestDurationsReadAlike(t *testing.T) {
	t.Parallel()
	p := newSite(t).browse()
	assert.Equal(t, []string{"0s", "85ms", "45s", "59s", "1m", "3m 30s", "1h", "2h 5m"},
		eval[[]string](p, "import('./lib/format.js').then(({duration}) => [0, 85, 45e3, 59_900, 60e3, 210e3, 3600e3, 7530e3].map(duration))"))
}

func TestOutputIsFollowedPausedAndCopied(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	gates := s.repo.At(t.TempDir())
	s.deckent("run", "--detach", "--", "sh", "-c",
		`for part in one two three; do until [ -e "$0/$part" ]; do sleep 0.1; done; seq 20000; echo end of $part; done; sleep 600`, gates.Dir)
	p := s.browse()
	p.visit(s.board() + "/tasks/000-001")
	const atEnd = "(e => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector('.output'))"

	gates.Write("one", "")
	p.waitFor(".output", "end of one")
	p.until(atEnd)

	p.click("button", "Pause")
	gates.Write("two", "")
	p.waitFor("[role=status]", "with more to show")
	assert.True(t, strings.HasSuffix(p.text(".output"), "end of one\n"))
	p.click("button", "Resume")
	p.waitFor(".output", "end of two")
	p.until(atEnd)

	// The stream resumes after a restart, with nothing lost or doubled.
	eval[int](p, "document.querySelector('.output').scrollTop = 0")
	p.waitFor("[aria-pressed=false]", "Follow")
	p.restart()
	gates.Write("three", "")
	p.waitFor(".output", "end of three")
	assert.False(t, eval[bool](p, atEnd))
	p.click("button", "Follow")
	p.until(atEnd)

	eval[bool](p, "navigator.clipboard.writeText = async text => { window.copied = text }, true")
	p.click("[aria-label=Output] button", "Copy")
	p.waitFor("button", "Copied")
	assert.Equal(t, 3*20001, strings.Count(eval[string](p, "copied"), "\n"))
}

func TestTheThemeIsRemembered(t *testing.T) {
	t.Parallel()
	p := newSite(t, "README.md", "A project.\n").browse()
	const background = "getComputedStyle(document.body).backgroundColor"
	light := eval[string](p, background)
	p.click("button", "Theme: system")
	p.waitFor("button", "Theme: dark")
	p.do(chromedp.Reload())
	p.waitFor("button", "Theme: dark")
	assert.NotEqual(t, light, eval[string](p, background))
	p.press("?")
	p.waitFor("dialog", "Keyboard shortcuts")
	p.screenshot("shortcuts")
	p.press(kb.Escape)
	p.waitGone("dialog")
}
