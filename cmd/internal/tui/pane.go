package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

// tab is what the pane shows.
type tab int

const (
	tabOutput tab = iota
	tabDiff
	tabAlerts
	tabBriefing
	tabHelp
)

// atEnd is the position of a pane that follows its last line.
const atEnd = math.MaxInt

// pane is the part of the screen below the list.
type pane struct {
	tab      tab
	zoomed   bool
	top      int // its first line, or atEnd
	log      logPage
	diff     diffPage
	briefing briefingPage
}

// window is the pane's content, and the part of it that is on the screen.
type window struct {
	content     []string
	first, room int
}

// lastFirst is the first line when the window is at the very end.
func (w window) lastFirst() int { return max(len(w.content)-w.room, 0) }

// end is the line after the last one on the screen.
func (w window) end() int { return min(w.first+w.room, len(w.content)) }

// position says which lines are on the screen, unless all are.
func (w window) position(s show.Style) string {
	if len(w.content) <= w.room {
		return ""
	}
	return s.Text("%d-%d of %d", w.first+1, w.end(), len(w.content))
}

func paneWidth(screenWidth int) int { return screenWidth - 2 }

func (p *pane) open(t tab) {
	p.tab = t
	p.top = 0
	p.diff.choosing = false
	if t == tabOutput {
		p.top = atEnd
	}
}

// press reports whether the key is one of the pane's.
func (p *pane) press(key string, shown window) bool {
	switch key {
	case "o":
		p.open(tabOutput)
	case "d":
		p.open(tabDiff)
	case "!":
		p.open(tabAlerts)
	case "B":
		p.open(tabBriefing)
	case "?":
		p.open(tabHelp)
	case "tab":
		p.open((p.tab + 1) % tabHelp)
	case "esc":
		p.zoomed = false
		p.open(tabOutput)
	case "z":
		p.zoomed = !p.zoomed
	case "pgdown", "space":
		p.scroll(shown, max(shown.room-1, 1))
	case "pgup", "b":
		p.scroll(shown, -max(shown.room-1, 1))
	case "J":
		p.scroll(shown, 1)
	case "K":
		p.scroll(shown, -1)
	case "g", "home":
		p.top = 0
	case "G", "end":
		p.top = atEnd
	default:
		return false
	}
	return true
}

func (p *pane) scroll(shown window, by int) {
	p.top = max(shown.first+by, 0)
	if p.top >= shown.lastFirst() {
		p.top = atEnd
	}
}

// read brings the pages up to date. It asks git only while the diff is shown.
func (p *pane) read(background *jobs, s show.Style, task *ops.Task, width int) {
	p.log.read(background, s, task)
	if p.tab == tabDiff {
		p.diff.read(background, s, task, p.log.edits, width)
	}
}

func (p *pane) content(s show.Style, r row, alerts []string, width int) []string {
	switch {
	case p.tab == tabHelp:
		return wrap(width, keyHelp(s)...)
	case p.tab == tabAlerts && len(alerts) == 0:
		return []string{s.Dim(s.Text("no alerts"))}
	case p.tab == tabAlerts:
		return wrap(width, alerts...)
	case p.tab == tabBriefing:
		return p.briefing.fit(width)
	case r.task == nil:
		return ending(s, r, width)
	case p.tab == tabDiff:
		return p.diff.fit(width)
	}
	return slices.Concat(p.log.fit(width), ending(s, r, width))
}

// ending follows the output: what the row asks of the user, or how it ended.
func ending(s show.Style, r row, width int) []string {
	var block string
	switch request := r.request(); {
	case r.id == "":
		return wrap(width, "", s.Text("There is no task yet. In another terminal, type one of these:"), "",
			"  "+s.Cyan("git deckent run PROMPT")+"   "+s.Text("one task"),
			"  "+s.Cyan("git deckent start")+"        "+s.Text("the tasks of DIRECTIVES.md"))
	case r.task == nil:
		block = s.Text("%s waits at its %s checkpoint", r.id, r.phase)
	case request != nil:
		block = show.Request(s, *request)
	case r.task.State.Active():
		return nil
	default:
		block = s.Bold(term.Safe(r.task.Title)) + "\n" + string(show.Headline(s, r.task)) + "\n" + show.Findings(s, r.task)
		block += show.OnForge(s, r.task) + s.Text("%v", r.task.Advice)
		if r.task.Published != nil { // no key does these
			block = strings.TrimRight(block, "\n") + "\n" + show.Steps(s, r.task.Next)
		}
	}
	bar := s.Dim("│ ")
	if r.group == groupAsking {
		bar = s.Yellow("┃ ")
	}
	lines := wrap(width-2, strings.TrimRight(block, "\n"))
	for i := range lines {
		lines[i] = bar + lines[i]
	}
	return lines
}
