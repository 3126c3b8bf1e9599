package directives

import (
	"slices"
	"strings"
)

type labelKind int

const (
	notLabel labelKind = iota
	modelLabel
	effortLabel
	priorityLabel
	providerLabel
	executorLabel
	agentLabel
	filesLabel
	scopeLabel
	readsLabel
	dependsLabel
	skillsLabel
	checksLabel
	criteriaLabel
	noGoLabel
)

// labelKinds is keyed by folded name.
var labelKinds = map[string]labelKind{
	"model": modelLabel, "provider": providerLabel, "agent": agentLabel,
	"executor": executorLabel, "yurutucu": executorLabel,
	"effort": effortLabel, "efor": effortLabel,
	"priority": priorityLabel, "oncelik": priorityLabel,
	"files": filesLabel, "file": filesLabel, "dosya": filesLabel, "dosyalar": filesLabel,
	"scope": scopeLabel, "kapsam": scopeLabel, "reads": readsLabel,
	"dependencies": dependsLabel, "dependency": dependsLabel, "depends on": dependsLabel, "depends-on": dependsLabel,
	"bagimliliklar": dependsLabel, "bagimlilik": dependsLabel,
	"skills": skillsLabel, "skill": skillsLabel, "checks": checksLabel,
	"test": criteriaLabel, "tests": criteriaLabel, "kanit": criteriaLabel,
	"no-go": noGoLabel, "no go": noGoLabel, "no_go": noGoLabel, "nogo": noGoLabel,
}

func (k labelKind) isProse() bool { return k == criteriaLabel || k == noGoLabel }

// label is a "Key: value" line. Any short key has a name, but only ours a kind.
type label struct {
	kind        labelKind
	name, value string
}

var (
	keyAndColon = lazyPattern("^[*_`]{0,3}(\\pL[\\pL_ \\p{Pd}]{0,23}?)[*_` \t]*[:：]")
	keyAndSign  = lazyPattern(`^[*_]*(\pL+)[*_]*(?: ?= ?| \p{Pd} )\S+$`)
)

func readLabel(l line) label {
	if l.fenced || l.level > 0 {
		return label{}
	}
	s, _ := cutBullet(l.trimmed())
	if !strings.ContainsAny(s, ":：") {
		return label{}
	}
	m := keyAndColon().FindStringSubmatch(s)
	if m == nil {
		return label{}
	}
	kind := labelKinds[strings.Join(strings.Fields(fold(m[1])), " ")]
	return label{kind: kind, name: m[1], value: cutClosingBold(m[0], s[len(m[0]):])}
}

// entry is a line of a task, with the lines that continue it.
type entry struct {
	label
	lines []line
	taken bool // it is one of the labels that come first or last
}

func (e entry) line() int { return e.lines[0].number }

// values returns the label's value and each line that continues it.
func (e entry) values() []string {
	values := []string{e.value}
	for _, l := range e.lines[1:] {
		s, _ := cutBullet(l.trimmed())
		values = append(values, s)
	}
	return slices.DeleteFunc(values, func(s string) bool { return s == "" })
}

// readEntries groups a task's lines and decides which labels count.
func readEntries(body []line) []entry {
	var entries []entry
	afterProse := false
	for len(body) > 0 {
		e := entry{label: readLabel(body[0])}
		n := entryLength(e.label, body, afterProse)
		e.lines = body[:n]
		body = body[n:]
		if isDescriptionHeading(e.lines[0]) {
			e.lines = []line{{}}
		}
		afterProse = afterProse || e.kind == notLabel && !e.lines[0].blank()
		entries = append(entries, e)
	}
	takeLabels(entries)
	slices.Reverse(entries)
	takeLabels(entries)
	slices.Reverse(entries)
	return entries
}

// takeLabels marks the labels that entries begin with. A key that is not ours
// may stand between two of them.
func takeLabels(entries []entry) {
	started := false
	for i, e := range entries {
		switch {
		case e.lines[0].blank() || e.lines[0].ruler:
		case e.kind != notLabel:
			entries[i].taken = true
			started = true
		case !started || e.name == "" || e.value == "":
			return
		}
	}
}

// entryLength counts the first line and those that belong to it.
func entryLength(lab label, lines []line, afterProse bool) int {
	first := lines[0]
	_, bulleted := cutBullet(first.trimmed())
	if first.fenced || lab.kind == notLabel && !bulleted {
		return 1
	}
	indent := first.indent()
	n := 1
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		if l.blank() {
			continue
		}
		_, listed := cutBullet(l.trimmed())
		nested := l.indent() >= indent+2
		isLabel := readLabel(l).kind != notLabel
		var belongs bool
		switch {
		case l.level > 0 || l.ruler:
		case lab.kind == notLabel:
			belongs = nested
		case nested:
			belongs = lab.kind.isProse() || !isLabel && !l.fenced
		case isLabel:
		case l.fenced:
			belongs = lab.kind.isProse() && (lab.value == "" || afterProse)
		case listed: // the list below "**Files:**"
			belongs = !bulleted && lab.value == "" && (n == 1 || i == n || lab.kind.isProse())
		default: // a wrapped line
			belongs = i == n && (lab.kind.isProse() && afterProse || strings.HasSuffix(lines[i-1].text, ","))
		}
		if !belongs {
			break
		}
		n = i + 1
	}
	return n
}

// warnOfStrayLabels points at the lines of prose that look like labels.
func warnOfStrayLabels(lines []line, r *report) {
	for _, l := range lines {
		s, _ := cutBullet(l.trimmed())
		if lab := readLabel(l); lab.kind != notLabel {
			r.warn(l.number, "%s is read as prose here: to make it a label, put it first or last in the task", lab.name)
		} else if m := keyAndSign().FindStringSubmatch(s); m != nil && !l.fenced && labelKinds[fold(m[1])] != notLabel {
			r.warn(l.number, "%s is read as prose here: a label needs a colon", m[1])
		}
	}
}

// warnOfSharedLabels points at labels that look like defaults for every task.
func warnOfSharedLabels(shared []line, r *report) {
	for _, l := range shared {
		if lab := readLabel(l); lab.kind != notLabel && !lab.kind.isProse() {
			r.warn(l.number, "%s is outside the tasks, so it sets nothing and is read as a shared rule", lab.name)
		}
	}
}
