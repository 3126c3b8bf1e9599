package memory

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
)

// learnings is one sprint's part of MEMORY.md: the heading at line start, and
// the list under it, from body up to end. What follows that list is a person's.
type learnings struct{ sprint, start, body, end int }

func isItem(line string) bool { return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") }

func findLearnings(lines []string) (found []learnings) {
	for _, s := range sections(lines) {
		words := strings.Fields(strings.ToLower(s.title))
		if len(words) != 3 || words[0] != "sprint" || words[2] != "learnings" || sprintNumber(words[1]) == 0 {
			continue
		}
		part := learnings{sprint: sprintNumber(words[1]), start: s.start, body: s.body, end: s.body}
		i := s.body
		for i < s.end && blank(lines[i]) {
			i++
		}
		for ; i < s.end && !blank(lines[i]) && (isItem(lines[i]) || lines[i][0] == ' '); i++ {
			part.end = i + 1
		}
		found = append(found, part)
	}
	return found
}

// withLearnings adds the sprint's section to MEMORY.md. In one that is there
// already, it replaces what we said of the tasks and keeps the rest.
func withLearnings(text string, o Outcome) string {
	items := splitLines(withLineEndsOf(text, "- "+o.tally()+"\n"+list(o.problems(), 5)+list(o.shortfalls(), 24)))
	lines := splitLines(text)
	for _, part := range findLearnings(lines) {
		if part.sprint != sprintNumber(o.SprintID) {
			continue
		}
		ours := regexp.MustCompile(`^- (All \d+ task\(s\) failed|\d+ of \d+ task\(s\) passed|\d+-\d+ (` + failed + "|" + neverRan + "|" + leftDebt + "|" + editedTests + `)( after \d+ attempts)? \()`)
		kept := slices.DeleteFunc(slices.Clone(lines[part.body:part.end]), func(old string) bool {
			repeated := slices.ContainsFunc(items, func(item string) bool { return strings.TrimSpace(old) == strings.TrimSpace(item) })
			return blank(old) || ours.MatchString(old) || repeated
		})
		heading := terminated(strings.Join(lines[:part.body], ""), lineEnd(text))
		return heading + lineEnd(text) + strings.Join(slices.Concat(items, kept, lines[part.end:]), "")
	}
	if text == "" {
		text = memoryStarter
	}
	return appendBlock(text, withLineEndsOf(text, "## Sprint "+o.SprintID+" Learnings\n\n")+strings.Join(items, ""))
}

// The bounds of what Relevant returns.
const (
	relevantLines = 8
	newestLines   = 5
	relevantWidth = 400
)

// Relevant picks the few lines of MEMORY.md that share a path or uncommon words
// with a task's text, and the first lines of the newest sprint, in their order.
func Relevant(memory, task string) string {
	lines := splitLines(memory)
	for _, s := range sections(lines) {
		lines[s.start] = ""
	}
	var picked []int
	if parts := findLearnings(splitLines(memory)); len(parts) > 0 {
		newest := slices.MaxFunc(parts, func(a, b learnings) int { return a.sprint - b.sprint })
		for i := newest.start; i < newest.end && len(picked) < newestLines; i++ {
			if !blank(lines[i]) {
				picked = append(picked, i)
			}
		}
	}

	wanted := terms(task)
	scores := make([]int, len(lines))
	var matches []int
	for i, line := range slices.Backward(lines) { // of equals, the later is the newer
		for term, weight := range terms(markdown.Unescape(line)) {
			if wanted[term] > 0 {
				scores[i] += weight
			}
		}
		if scores[i] > 0 && !slices.Contains(picked, i) {
			matches = append(matches, i)
		}
	}
	slices.SortStableFunc(matches, func(a, b int) int { return scores[b] - scores[a] })
	picked = append(picked, matches[:min(len(matches), relevantLines)]...)
	slices.Sort(picked)

	var out []string
	for _, i := range picked {
		out = append(out, clip(markdown.Unescape(strings.TrimSpace(lines[i])), relevantWidth))
	}
	return strings.Join(out, "\n")
}

// commonWords would match nearly any task, many of them by being in every line that we write.
const commonWords = " about after also attempts been before check checks debt does done each every fail failed file files from have" +
	" into left make must never only outside passed reason recorded scope should sprint task tasks test tests than that" +
	" their them then there these they this were what when which will with "

// terms gives the words and paths of a text their weights.
func terms(text string) map[string]int {
	found := map[string]int{}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, token := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return separates(r) && !strings.ContainsRune("/._-", r) }) {
		token = strings.Trim(token, "./-")
		if strings.ContainsAny(token, "/.") {
			found[token] = 3
		}
		for _, word := range strings.FieldsFunc(token, separates) {
			if len(word) >= 4 && !strings.Contains(commonWords, " "+word+" ") {
				found[word] = 1
			}
		}
	}
	return found
}
