//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
)

// The doer runs the last "DO: " line of its prompt, or the "RESOLVE: " line if it is to resolve a conflict.
const doerConfig = `agent = "doer"
max_fix_retries = 0
[agents.doer]
command = ["sh", "-ec", '''
prompt=$(cat)
case $prompt in *"these files conflict"*) mark=RESOLVE ;; *) mark=DO ;; esac
eval "$(printf '%s\n' "$prompt" | sed -n "s/^$mark: //p" | tail -n 1)"''']
`

func taskCard(id string) string { return ".br-task[data-part=" + quote(id) + "] " }

func briefingRow(label string) string { return ".br-summary [data-row=" + quote(label) + "] " }

// briefed is what the terminal's review says of the tasks.
type briefed struct {
	Together struct{ Summary string }
	Decide   []struct{ ID, Why string }
	Tasks    []struct {
		ID     string
		Unread bool
	}
}

func (s *site) briefing(names ...string) briefed {
	var reply struct{ Briefing briefed }
	require.NoError(s.t, json.Unmarshal([]byte(s.deckent(append([]string{"review", "--json"}, names...)...)), &reply))
	return reply.Briefing
}

// unreadTasks asks the terminal, which marks nothing with --json.
func (s *site) unreadTasks() (ids []string) {
	for _, task := range s.briefing().Tasks {
		if task.Unread {
			ids = append(ids, task.ID)
		}
	}
	return ids
}

// waitAtTask waits until the task is at the top of the window, with all of its diffs drawn.
func (p *page) waitAtTask(id string) {
	p.t.Helper()
	const isDrawn = "e.querySelector('.rv-file') && !e.querySelector('.rv-file:not(:has(.rv-line)), [aria-busy=true]')"
	p.until(fmt.Sprintf("(e => e?.dataset.current === 'true' && Math.abs(e.getBoundingClientRect().top - 52) < 2 && %s)(%s)", isDrawn, element(taskCard(id))))
}

// waitChanged waits until the page knows of the task's new work and of its verdict, and shows neither yet.
func (p *page) waitChanged(id string) {
	p.t.Helper()
	p.waitFor(taskCard(id)+"> header:has([data-standing=passed]) .br-changed", "has changed")
}

// waitToLand waits until the page offers to land these tasks, and no other.
func (p *page) waitToLand(ids ...string) {
	p.t.Helper()
	listed := "[...document.querySelectorAll(" + quote(panel("To land")+"li") + ")].map(e => e.dataset.task).sort().join()"
	p.until("document.querySelector('.br-land:not([inert])') && " + listed + " === " + quote(strings.Join(ids, ",")))
}

// landListed lands what the page offers, after the plan.
func (p *page) landListed() {
	p.t.Helper()
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing+"button", "Undo…")
}
