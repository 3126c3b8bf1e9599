//go:build unix

package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// waitOut gives work on many tasks more time than waitLimit, for as long as the page shows it as under way.
func (p *page) waitOut(selector string, texts ...string) {
	deadline := time.Now().Add(4 * waitLimit)
	for eval[bool](p, "Boolean("+element(selector, texts...)+")") && time.Now().Before(deadline) {
		time.Sleep(200 * time.Millisecond)
	}
}

func TestFiftyTasksAreReadAndLanded(t *testing.T) {
	t.Parallel()
	var directives strings.Builder
	var ids []string
	for number := 1; number <= 50; number++ {
		fmt.Fprintf(&directives, "## Task %d: Add the limit %[1]d\nDO: seq %[1]d 60 >limit%[1]d.txt; echo 'Added it.'\n\n", number)
		ids = append(ids, fmt.Sprintf("001-%03d", number))
	}
	s := prepareSite(t, "deckent.toml", doerConfig, "DIRECTIVES.md", directives.String())
	before := s.repo.Git("rev-parse", "main")
	s.deckent("start")
	s.start()

	p := s.browseTo("/review")
	p.waitFor(briefingRow("Tasks"), "50 passed; 50 unread")
	p.press("J")
	p.waitAtTask(ids[0])
	assert.Less(t, len(p.texts(".br-body")), 5, "only the tasks near the window are drawn")
	assert.Less(t, eval[int](p, "performance.getEntriesByType('resource').filter(e => e.name.includes('/diff?')).length"), 5)
	for _, id := range ids[:5] {
		p.waitAtTask(id)
		p.press("r")
	}
	p.waitFor(".br-toolbar", "5 of 50 read")

	// The reader skims on from three places, to the last task.
	for _, first := range []int{5, 20, 47} {
		p.click(briefingRow("Passed")+"button", ids[first])
		p.waitAtTask(ids[first])
		for _, id := range ids[first+1 : first+3] {
			p.press("J")
			p.waitAtTask(id)
		}
		p.until("document.querySelectorAll('.br-body').length < 10") // what was read past is no longer drawn
	}

	p.click(briefingRow("Passed")+"button", "001-037")
	p.waitAtTask("001-037")
	p.press("xL")
	p.waitOut(".br-land[inert]")
	p.waitToLand(slices.Delete(slices.Clone(ids), 36, 37)...)
	assert.Equal(t, ids[5:], s.unreadTasks(), "only the reader marks a task")

	p.click(landing+"button", "Land…")
	p.waitFor("dialog .land-plan > *")
	p.waitOut("dialog button", "Planning…")
	p.click("dialog button", "Land on main")
	p.waitGone("dialog")
	p.waitOut(landing, "Checking and landing")
	p.waitFor(landing, "Landed 49 tasks")
	landed := strings.Fields(s.repo.Git("diff", "--name-only", before, "main"))
	assert.Len(t, landed, 49)
	assert.NotContains(t, landed, "limit37.txt")
}
