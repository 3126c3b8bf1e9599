package directives

import (
	"slices"
	"strconv"
	"strings"
)

// Headings that say what the lists below them are, folded.
var (
	taskListNames = []string{"tasks", "task list", "todo", "to do", "to-do", "gorevler", "yapilacaklar"}
	ruleWords     = []string{
		"rules", "constraints", "conventions", "guidelines", "notes", "context", "background", "criteria", "non-goals",
		"kurallar", "kurallari", "kisitlar", "notlar", "baglam", "kriterleri",
	}
)

func namesTasks(l line) bool {
	return l.level > 0 && slices.Contains(taskListNames, strings.Join(words(l.heading()), " "))
}

func namesRules(l line) bool {
	w := words(l.heading())
	if len(w) == 0 || len(w) > 3 || isGoalHeading(l) {
		return false
	}
	return slices.Contains(ruleWords, w[len(w)-1]) || strings.Join(w, " ") == "out of scope"
}

// listedSections makes a task of each top-level list item. If the file has a
// "Tasks" section, only its lists count; lists of rules never do.
func listedSections(lines []line, r *report) (sections []section, shared []line) {
	// takes[n] says whether lists count below the latest heading of level n.
	takes := slices.Repeat([]bool{!slices.ContainsFunc(lines, namesTasks)}, 7)
	finished := make([]bool, len(takes))
	position := 0
	for len(lines) > 0 {
		l := lines[0]
		n := 1
		if l.level > 0 {
			take := namesTasks(l) || takes[l.level-1] && !namesRules(l)
			for i := l.level; i < len(takes); i++ {
				takes[i] = take
				finished[i] = finished[l.level-1] || namesFinished(l.heading())
			}
		}
		if l.item && takes[len(takes)-1] {
			n = itemLength(lines)
			position++
			if s, ok := listedSection(lines[:n], r); ok {
				s.position = position
				s.underFinished = finished[len(finished)-1]
				sections = append(sections, s)
			}
			shared = append(shared, line{})
		} else {
			shared = append(shared, l)
		}
		lines = lines[n:]
	}
	numberByPosition(sections)
	return sections, shared
}

// itemLength counts a top-level item's lines: those indented or wrapped below it.
func itemLength(lines []line) int {
	for n := 1; n < len(lines); n++ {
		l := lines[n]
		detached := !l.blank() && l.indent() == 0 && (lines[n-1].blank() || l.ruler)
		inFence := l.fenced && lines[n-1].fenced
		if l.item || l.level > 0 || detached && !inFence {
			return n
		}
	}
	return len(lines)
}

func listedSection(item []line, r *report) (s section, ok bool) {
	first := item[0]
	s = section{line: first.number, body: dedent(item[1:])}
	if refuseLoneLabel(first, r) {
		return s, false
	}
	s.title, _ = cutBullet(first.trimmed())
	s.title = unbold(strings.TrimSpace(s.title))
	if h := readHeading(s.title); h.valid {
		s.number = h.number
		s.title = h.title
	} else if m := bullet().FindStringSubmatch(first.trimmed()); m != nil {
		s.number, _ = strconv.Atoi(m[1]) // a dash gives 0: no written number
	}
	return s, true
}

// refuseLoneLabel reports whether a top-level item is a label, which is an error.
func refuseLoneLabel(l line, r *report) bool {
	lab := readLabel(l)
	if lab.kind == notLabel || lab.kind.isProse() {
		return false
	}
	r.fail(l.number, "%s is in no task: indent it below its task, or add a task heading above it", lab.name)
	return true
}

// numberByPosition counts the items, unless each has a number of its own:
// Markdown lets a list say "1." on every line.
func numberByPosition(sections []section) {
	seen := map[int]bool{0: true}
	for _, s := range sections {
		seen[s.number] = true
	}
	if len(seen) > len(sections) {
		return
	}
	for i := range sections {
		sections[i].number = sections[i].position
	}
}
