package directives

import (
	"slices"
	"strconv"
	"strings"
)

// section holds the lines of one task before its labels are read.
type section struct {
	number, line int
	position     int // among the items of a plain list
	title        string
	body         []line
	// lenient reads a label with a wrong value as prose, since it may not be meant for us.
	lenient bool
	// underFinished is set for an item of a plain list below a heading such as "Done".
	underFinished bool
}

// taskHeading is what a heading says about being a task.
type taskHeading struct {
	meant  bool // it starts like a task heading
	valid  bool
	number int
	title  string
}

var (
	headingStart  = lazyPattern(`^[^\pL\d]*(\pL+)[*_ \t]*[#\d:]`)
	headingNumber = lazyPattern(`^[^\pL\d~]*\pL+[*_ \t]*#?(\d{1,9})[*_ \t]*([:：.)]|\p{Pd}+|$)`)
)

func readHeading(s string) taskHeading {
	start := headingStart().FindStringSubmatch(s)
	if start == nil || !slices.Contains([]string{"task", "gorev"}, fold(start[1])) {
		return taskHeading{}
	}
	m := headingNumber().FindStringSubmatch(s)
	if m == nil {
		return taskHeading{meant: true}
	}
	separator := m[2]
	rest := s[len(m[0]):]
	// "Task 1.2" and "Task 1-3" are other numberings, not task 1.
	runsOn := separator != ":" && strings.HasSuffix(m[0], m[1]+m[2]) && strings.IndexAny(rest, "0123456789") == 0
	if runsOn {
		return taskHeading{meant: true}
	}
	number, _ := strconv.Atoi(m[1]) // nine digits always fit
	return taskHeading{meant: true, valid: true, number: number, title: unbold(cutClosingBold(m[0], rest))}
}

// cutTitle takes out the first heading, if it is of level 1.
func cutTitle(lines []line) (title string, rest []line) {
	i := slices.IndexFunc(lines, func(l line) bool { return l.level > 0 })
	if i < 0 || lines[i].level != 1 || readHeading(lines[i].heading()).meant || isGoalHeading(lines[i]) {
		return "", lines
	}
	title = unbold(lines[i].heading())
	lines[i] = line{number: lines[i].number}
	return title, lines
}

func startsTask(l line) bool { return (l.level == 2 || l.level == 3) && readHeading(l.heading()).valid }

// headedSections splits lines into the tasks under task headings and the rest.
func headedSections(lines []line, r *report) (sections []section, shared []line) {
	open := 0 // the level of the task being read, or 0 outside one
	for _, l := range lines {
		if l.level == 0 {
			warnOfFalseHeading(l, r)
		} else {
			h := readHeading(l.heading())
			inside := open > 0 && l.level > open
			switch {
			case startsTask(l):
				sections = append(sections, section{number: h.number, line: l.number, title: h.title})
				shared = append(trimEnds(shared), line{})
				open = l.level
				continue
			case h.meant && inside:
				r.warn(l.number, "this heading starts no task; it stays in the task above")
			case h.meant:
				r.fail(l.number, `write a task heading as "## Task 1: title", with a whole number`)
			case open > 0 && !inside && isDescriptionHeading(l):
				r.warn(l.number, "this heading ends the task above, so every worker gets its text: add a # to keep it in the task")
			}
			if !inside {
				open = 0
			}
		}
		if open == 0 {
			shared = append(shared, l)
		} else {
			last := &sections[len(sections)-1]
			last.body = append(last.body, l)
		}
	}
	return sections, shared
}

// warnOfFalseHeading notices "**Task 2: title**" and the like.
func warnOfFalseHeading(l line, r *report) {
	if l.fenced || l.blank() {
		return
	}
	if _, listed := cutBullet(l.trimmed()); !listed && readHeading(l.text).title != "" {
		r.warn(l.number, `this line starts no task: a task heading begins with "## " in the first column`)
	}
}

func isDescriptionHeading(l line) bool {
	if l.level == 0 {
		return false
	}
	name := strings.Join(words(l.heading()), " ")
	return name == "description" || name == "aciklama"
}

// isGoalHeading reports whether l is a heading with a goal in it: "## Goal: ship".
func isGoalHeading(l line) bool {
	w := words(l.heading())
	return len(w) > 1 && (w[0] == "goal" || w[0] == "hedef")
}

func statesGoal(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool {
		if l.level > 0 {
			return isGoalHeading(l)
		}
		return strings.TrimFunc(l.text, isMark) != ""
	})
}
