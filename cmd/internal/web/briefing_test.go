//go:build unix

package web_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const shopDirectives = `# Polish the shop

## Task 1: Add a shipping fee
DO: echo 'FEE = 5' >shipping.py; echo '- Shipping costs 5' >>CHANGELOG; echo 'Express shipping needs a fee too, which I did not add.'

## Task 2: Add gift wrapping
DO: echo 'WRAPPING = 2' >gifts.py; echo '- Gifts can be wrapped' >>CHANGELOG

## Task 3: Add a discount
DO: echo 'RATE = guess()  # noqa' >discount.py; echo 'It is done. ` + markup + `'

## Task 4: Make the tax free
DO: echo 'TAX = broken' >tax.py

## Task 5: Advertise the discount
- Depends on: Task 3

DO: echo 'Everything is cheaper' >banner.txt

## Task 6: Print a receipt
DO: echo 'FOOTER = "Thank you"' >receipt.py
`

func TestOneMorning(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig+"[checks]\ntests = '! grep -rs --include=*.py broken .'\n", "CHANGELOG", "- The shop opens\n", "DIRECTIVES.md", shopDirectives)
	before := s.repo.Git("rev-parse", "main")
	s.deckentNoGo("start")
	terminal := s.briefing("sprint-001")

	p := s.browseTo("/sprints/sprint-001/review")
	p.waitFor("h1", "Polish the shop")
	p.waitFor(briefingRow("Tasks"), "5 passed, 1 failed; 6 unread")
	p.waitFor(briefingRow("Together"), "4 of 5 task(s)", terminal.Together.Summary)
	require.Len(t, terminal.Decide, 2)
	for _, decision := range terminal.Decide {
		p.waitFor(briefingRow("Decide")+"li", decision.ID, decision.Why)
	}
	p.waitFor(briefingRow("Failed"), "001-004", "check tests failed")
	order := []string{"001-003", "001-002", "001-001", "001-005", "001-006", "001-004"}
	assert.Equal(t, order, p.texts(".br-title code"))
	p.waitFor(taskCard("001-003"), "It is done. "+markup, "suppress")
	p.screenshot("briefing")

	p.click(taskCard("001-003")+".rv-concerns a", "discount.py")
	p.click(briefingRow("Decide")+"button", "001-003")
	p.waitAtTask("001-003")
	p.press("x")
	p.waitToLand("001-001", "001-006")
	p.waitFor(panel("Not to land")+"li", "001-005", "it is built on 001-003, which is left out")
	assert.Equal(t, order, s.unreadTasks(), "looking marks nothing")
	for _, id := range order[:5] {
		p.waitAtTask(id)
		p.press("r")
	}
	p.waitAtTask("001-004")
	p.waitFor(taskCard("001-004")+"pre", "TAX = broken")
	p.waitFor(".br-toolbar", "5 of 6 read")
	assert.Equal(t, []string{"001-004"}, s.unreadTasks())

	// Of two that conflict, the user may keep the later. The choice outlasts a reload.
	p.click(taskCard("001-001")+"button", "Leave out")
	p.waitToLand("001-002", "001-006")
	p.reloadPage()
	p.waitToLand("001-002", "001-006")
	p.waitFor(taskCard("001-001") + "[aria-expanded=false]")
	p.click(taskCard("001-001")+"button", "Put back")
	p.waitToLand("001-001", "001-006")

	p.press("L")
	p.landListed()
	assert.Equal(t, "CHANGELOG\nreceipt.py\nshipping.py", s.repo.Git("diff", "--name-only", before, "main"))
	assert.Equal(t, "Print a receipt\nAdd a shipping fee", s.repo.Git("log", "--format=%s", before+"..main"))
	assert.Equal(t, "- The shop opens\n- Shipping costs 5\n", s.repo.Read("CHANGELOG"))

	p.click("button", "Clean 2 landed tasks")
	p.waitFor(panel("Cleaning"), "Cleaned 2 tasks")
	worktrees, err := filepath.Glob(filepath.Join(s.repo.Dir, ".agentdeck/worktrees/task-*"))
	require.NoError(t, err)
	assert.Len(t, worktrees, 4)
	assert.Empty(t, s.repo.Git("branch", "--list", "agentdeck/task-001-001", "agentdeck/task-001-006"))
	p.waitFor(briefingRow("Tasks"), "2 landed")
	p.screenshot("briefing-landed")
}

func TestBriefingOfNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig)
	p := s.browseTo("/review")
	p.waitFor(".empty", "There is nothing to review")

	// A task that ends while the page is open lands only once its work has been asked for.
	s.deckent("run", "Greet\nDO: echo hello >greeting.txt")
	p.waitFor(taskCard("000-001") + "[data-standing=passed]")
	p.waitFor(panel("Not to land"), "000-001")
	p.click(taskCard("000-001")+"button", "Show it as it is now")
	p.waitFor(taskCard("000-001")+"ins", "hello")
	p.waitFor(taskCard("000-001")+".meta", "no check ran")
	p.waitToLand("000-001")
	p.click("button", "Leave out the unread")
	p.waitToLand()

	p.expectErrors("404")
	p.visit(s.board() + "/sprints/sprint-009/review")
	p.waitFor("[role=alert]", "sprint-009")
}
