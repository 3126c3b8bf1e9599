package directives

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// maxGoal is how many characters of a goal are kept.
const maxGoal = 200

var (
	// goalLabel matches "Goal" on its own, or with the goal after a colon or a dash.
	goalLabel = lazyPattern(`(?i)^[^\pL\pN]*(?:sprint\s+)?(?:goals?|objective|hedef(?:i|ler)?|amaç)[*_]*(?:\s*:|\s+[—–-]|\s*$)(?:[*_]+(?:\s|$))?\s*(.*)$`)
	// fileName matches what a title says of the file rather than of the sprint.
	fileName = lazyPattern(`(?i)^(?:directives|d[iİ]rekt[iİ]fler)(?:\.md)?(?:\s*$|\s*[:—–-]\s*)`)
)

// statedGoal returns what follows a "Goal" heading or label, outside the tasks.
func statedGoal(lines []line) string {
	for i, l := range lines {
		text := l.trimmed()
		if l.level > 0 {
			text = l.heading()
		}
		m := goalLabel().FindStringSubmatch(unbold(text))
		if m == nil || l.fenced {
			continue
		}
		rest := lines[i+1:]
		if end := slices.IndexFunc(rest, func(next line) bool { return next.level > 0 }); end >= 0 {
			rest = rest[:end]
		}
		switch {
		case m[1] == "":
			return firstParagraph(rest)
		case l.level > 0 || l.item:
			return m[1]
		}
		return firstParagraph(append([]line{{text: m[1]}}, rest...))
	}
	return ""
}

// firstParagraph joins the first lines of text that stand together.
func firstParagraph(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		if l.blank() || l.ruler || l.fenced || l.level > 0 {
			if text.Len() > 0 {
				break
			}
			continue
		}
		rest, listed := cutBullet(l.trimmed())
		if listed && text.Len() > 0 && !strings.HasSuffix(text.String(), ":") {
			text.WriteString(";")
		}
		text.WriteString(" " + rest)
	}
	return strings.TrimSpace(text.String())
}

func goalInTitle(title string) string { return fileName().ReplaceAllString(title, "") }

func shortGoal(goal string) string { return tasklist.Shorten(goal, maxGoal) }
