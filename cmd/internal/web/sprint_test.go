//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The crew's worker waits while the test holds it, and then runs the script
// that bears its task's number, if there is one.
const crewConfig = `agent = "crew"
max_fix_retries = 1
[checks]
tests = "! grep -rs --include=*.txt broken ."
[agents.crew]
command = ["sh", "-ec", '''
n=${DECKENT_TASK_ID#*-}
while [ -e "$HOME/hold-$n" ]; do sleep 0.1; done
if [ -e "$HOME/$n.sh" ]; then . "$HOME/$n.sh"; else echo "$DECKENT_TASK_ID" >"$n.txt"; fi''']
`

// markup would add an element to a page that took it for HTML.
const markup = "<img id=injected src=x>"

func (s *site) holdWorker(number string) (release func()) {
	s.repo.At(s.home).Write("hold-"+number, "")
	return func() { require.NoError(s.t, os.Remove(filepath.Join(s.home, "hold-"+number))) }
}

func (s *site) browseTo(view string) *page {
	p := s.browse()
	p.visit(s.board() + view)
	return p
}

// panel is the selector of the card with that heading.
func panel(title string) string { return "section[aria-label=" + quote(title) + "] " }

const invoiceDirectives = `# Pay by invoice

## Task 1: Store invoices

Add an invoices table and its queries.

## Task 2: Number invoices without gaps

## Task 3: Add the payment page
- Depends on: Task 1, Task 2

## Task 4: Document the new flow
- Scope: docs/
- Depends on: Task 1, Task 3
`

func TestSprintFromDirectivesToLanding(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['plan', 'fix']\n"+crewConfig)
	s.repo.At(s.home).Write("002.sh", `if [ "$DECKENT_ATTEMPT" = 1 ]; then echo broken; else echo fixed; fi >002.txt`)
	release := s.holdWorker("003")
	p := s.browseTo("/sprint")
	p.click(".empty a", "Write the directives")
	p.fill("textarea", invoiceDirectives)
	p.click("button", "Save")
	p.waitFor(panel("Tasks")+"button", "Line 9", "Add the payment page")
	assert.Equal(t, invoiceDirectives, s.repo.Read("DIRECTIVES.md"))
	p.screenshot("directives")

	p.click("input[name=asDraft]")
	p.click("button", "Plan")
	p.waitFor("[data-task='001-004']", "waiting a draft", "after 001-001, 001-003")
	assert.Equal(t, []string{"ID", "Task", "State", "Changes"}, p.texts(panel("Tasks")+"th"))
	assert.ElementsMatch(t, []string{"001-001 001-003", "001-002 001-003", "001-001 001-004", "001-003 001-004"},
		eval[[]string](p, "[...document.querySelectorAll('[data-edge]')].map(e => e.dataset.edge)"))
	left := eval[[]int](p, "[...document.querySelectorAll('.sp-node')].map(e => e.offsetLeft)")
	assert.Equal(t, left[0], left[1])
	assert.IsIncreasing(t, left[1:], "a task stands to the right of what it waits for")
	p.screenshot("sprint-planned")
	p.click("button", "Confirm the plan")
	p.waitFor("[data-task='001-004']", "waiting waits for 001-001, 001-003")

	p.click("button", "Start the sprint")
	p.waitFor("dialog", "4 tasks")
	p.press(kb.Enter)
	p.waitFor(panel("Checkpoint"), "Approve the plan?")
	p.click("button", "Reject")
	p.waitFor(".note", "Paused", "its plan checkpoint was rejected")
	assert.Zero(t, eval[int](p, "document.querySelectorAll('.sp-bar').length"))
	p.click("button", "Resume")
	p.waitStanding("needs you", "it waits at its plan checkpoint")
	p.click("button", "Approve")
	p.waitFor(panel("Checkpoint"), "Approve fixing what failed?")
	p.waitFor("[data-track='001-001'] .sp-bar.good")
	p.screenshot("sprint-checkpoint")
	p.click("button", "Approve")

	p.waitFor("[data-track='001-003'] .sp-bar.accent")
	p.click("button", "Pause")
	p.waitFor(".note", "Paused", "Running workers finish")
	p.screenshot("sprint-paused")
	release()
	p.waitFor("[data-track='001-003'] .sp-bar.good")
	p.waitFor("[data-task='001-004'] [data-state=TODO]", "waiting")
	p.click("button", "Resume")

	p.waitStanding("passed")
	p.waitFor(panel("Landing"), "4 passing tasks", "tests: passed together")
	p.waitFor(panel("Next"), "git deckent land sprint-001")
	p.waitFor(".sp-figures", "4 of 4", "1 to fix a failure")
	p.waitFor("[data-track='001-002'] .sp-bar.bad + .sp-bar.good")
	p.waitFor("[data-track=Checkpoints] [aria-label='fix: approved']")
	p.waitFor(panel("Alerts")+"li", "001-004", "outside its scope")
	p.screenshot("sprint-complete")

	// What the sprint wrote down reaches the other views.
	p.press("gh")
	p.waitFor("tbody tr", "sprint-001", "Pay by invoice")
	p.press("gm")
	p.waitFor(panel("Learned in sprint-001"), "001-004")
	p.press("gd")
	p.click(panel("Open")+"a", "Task 001-004")
	p.waitFor("h1", "Document the new flow")
	p.press("gs")
	p.waitFor(panel("Landing"))
	s.deckent("land", "sprint-001")
	p.waitFor(panel("Landing"), "4 of 4 tasks landed")
	p.waitGone(".command", "land")
}

func TestSprintShowsConflictsAndKeepsItsAddress(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "shared.txt", "before\n",
		"DIRECTIVES.md", "# Rename "+markup+"\n## Task 1: One "+markup+"\n## Task 2: Two\n## Task 3: Both\n- Depends on: 1, 2\n")
	s.repo.At(s.home).Write("001.sh", "echo one >shared.txt", "002.sh", "echo two >shared.txt")
	require.EqualError(t, s.command("start").Run(), "exit status 1")
	p := s.browseTo("/sprint")
	p.waitFor("h1", markup)
	p.waitStanding("failed", "its tasks do not pass together")
	p.waitFor(".sp-node", markup)
	p.waitFor("[data-task='001-001'] .meta", "crew")
	p.waitFor(panel("Conflicts"), "001-001 conflicts with 001-002", "shared.txt")
	p.waitFor(panel("Landing") + "[role=alert]")
	p.waitFor(".command", "land sprint-001 --except 001-002")
	assert.NotContains(t, p.texts(".command code"), "git deckent land sprint-001")
	p.waitGone("#injected")
	p.screenshot("sprint-conflict")

	s.repo.Write("DIRECTIVES.md", "# Try again\n## Task 1: Alone\n")
	s.deckent("plan")
	p.waitFor("h1", "Try again")
	p.click(".tabs a", "All sprints")
	p.waitFor("tr", "sprint-001", markup, "3 tasks", "failed its tasks do not pass together")
	assert.Equal(t, []string{"ID", "Sprint", "State", "Started"}, p.texts("th"))
	p.screenshot("sprints")
	p.press("jj" + kb.Enter)
	p.waitFor("h1", markup)
	assert.Equal(t, s.board()+"/sprints/sprint-001", eval[string](p, "location.hash"))
	assert.Equal(t, []string{"Review the sprint"}, p.texts(".page-header .button"), "an earlier sprint cannot be steered")

	// Starting now would run tasks that the page does not show.
	s.repo.Write("DIRECTIVES.md", "## Task 1: Something else\n")
	p.press("gs")
	p.waitFor(".note", "The directives have changed")
	p.waitGone("button", "Start the sprint")
	p.visit(s.board() + "/sprints/sprint-009")
	p.waitFor(".empty", "There is no sprint-009")
}

func TestSprintSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.holdWorker("001")
	s.deckent("start", "--detach")
	s.deckent("start", "--abandon")
	p := s.browseTo("/sprint")
	p.waitStanding("stopped", "abandoned")
	p.click("a", "Plan the next sprint")
	p.fill("textarea", "## Task 1: Twice\n")
	p.click("button", "Save and plan")
	p.waitFor("[data-task='002-001']", "Twice")

	s.repo.Write("deckent.toml", "agent = 'gone'\n[agents.gone]\ncommand = ['no-such-program']\n")
	p.click("button", "Start the sprint")
	p.click("dialog button", "Start")
	p.waitFor("dialog [role=alert]", "gone")
	p.press(kb.Escape)
	p.waitGone("dialog")
	p.waitStanding("waiting", "planned")
}

func TestDirectivesEditorLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig)
	s.repo.Write("DIRECTIVES.md", "## Task 1: First\r\n")
	p := s.browseTo("/sprint/directives")
	const wrong = "## Task 1: First\n\n## Task 2: " + markup + "\n- Depends on: Task 7\n"
	p.fill("textarea", wrong)
	p.click("button", "Save and plan")
	p.click(panel("Problems")+"button", "Line 4", "Stops the planning")
	assert.Equal(t, "- Depends on: Task 7", eval[string](p, "(e => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement)"))
	assert.Equal(t, strings.ReplaceAll(wrong, "\n", "\r\n"), s.repo.Read("DIRECTIVES.md"), "the file keeps its line ends")
	p.waitFor(".badge", "Saved")
	p.waitFor(".sp-editor .bad", "Task 7")
	p.waitGone("#injected")
	p.screenshot("directives-problem")

	p.fill("textarea", "## Task 1: Mine\n")
	p.click(".tabs a", "All sprints")
	p.waitFor(".empty", "No sprint yet")
	p.click(".tabs a", "Directives")
	p.waitFor(".sp-editor", "Mine")

	s.repo.Write("DIRECTIVES.md", "## Task 1: Theirs\n")
	p.click("button", "Save")
	p.waitFor("[role=alert]", "changed on disk", "Theirs")
	assert.Equal(t, "## Task 1: Theirs\n", s.repo.Read("DIRECTIVES.md"))
	p.click("button", "Keep my text")
	p.click("button", "Save")
	p.waitFor(".badge", "Saved")
	assert.Equal(t, "## Task 1: Mine\n", s.repo.Read("DIRECTIVES.md"))

	for _, other := range []string{"\xff\xfe#\x00 \x00A\x00", "## Task 1: Caf\xe9\n"} {
		p.click(".tabs a", "All sprints")
		p.waitFor(".empty")
		s.repo.Write("DIRECTIVES.md", other)
		p.click(".tabs a", "Directives")
		p.waitFor(".sp-sheet", "not saved as UTF-8")
		p.waitGone("textarea")
	}
}
