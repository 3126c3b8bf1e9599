package directives

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// Not everyone ticks a box for work that is finished or given up. These are the other ways, folded.
var (
	finishedHeadings = []string{
		"done", "completed", "finished", "shipped", "cancelled", "canceled", "dropped", "won't do", "won’t do", "wontfix",
		"bitti", "bitenler", "tamamlandi", "tamamlananlar", "yapilanlar",
	}
	finishedTitle = lazyPattern(`(?i)^[*_]*(?:[✅✔☑✓]|~~[^~]+~~[*_.]*$|(?-i:DONE)[*_]*:)|(?:[✅✔☑✓]\x{FE0F}?|[(\[](?:done|completed)[)\]])[*_.]*$`)
)

func namesFinished(heading string) bool {
	return slices.Contains(finishedHeadings, strings.Join(words(heading), " "))
}

// looksFinished reports whether a task's title says so, or it has boxes and all of them are ticked.
func looksFinished(title string, body []line) bool {
	if finishedTitle().MatchString(title) {
		return true
	}
	anyTicked := false
	for _, l := range body {
		box, found := boxOn(l)
		if found && box.Status != tasklist.Done {
			return false
		}
		anyTicked = anyTicked || found
	}
	return anyTicked
}

// warnOfFinished names tasks that are planned all the same, since an open box or a task heading says more than a hint does.
func warnOfFinished(starts []line, r *report) {
	if first, all := linesWhere(starts, func(line) bool { return true }); first > 0 {
		r.warn(first, "these tasks look finished, but are planned; tick or remove those that are: line(s) %s", all)
	}
}

// warnOfFinishedSections is [warnOfFinished] for the tasks under task headings.
func warnOfFinishedSections(sections []section, r *report) {
	var starts []line
	for _, s := range sections {
		if looksFinished(s.title, s.body) {
			starts = append(starts, line{number: s.line})
		}
	}
	warnOfFinished(starts, r)
}

// withoutFinished leaves out and names the finished items of a plain list, which has no box to say otherwise.
func withoutFinished(sections []section, r *report) []section {
	var starts []line
	sections = slices.DeleteFunc(sections, func(s section) bool {
		isFinished := s.underFinished || looksFinished(s.title, s.body)
		if isFinished {
			starts = append(starts, line{number: s.line})
		}
		return isFinished
	})
	if first, all := linesWhere(starts, func(line) bool { return true }); first > 0 {
		r.warn(first, "marked as finished, so not planned: line(s) %s", all)
	}
	return sections
}
