package tasklist

import (
	"strconv"
	"strings"
)

// MaxNeeds is how many dependencies a task may state, and how many sentences about
// them the notes may have. Without it, a file full of ranges would use up the memory.
const MaxNeeds = 2000

// The pieces of a sentence that states a dependency.
const (
	number    = `\d{1,6}[a-z]?(?:\.\d{1,4})*\b`
	namedID   = `(?:\bT-?|\btasks? #?)` + number
	anyID     = `(?:T-?|tasks? #?)?` + number
	upTo      = `\s*(?:\p{Pd}|\.\.+|\bto\b|\bthrough\b)\s*`
	moreIDs   = `(?:(?:\s*(?:,\s*and\b|[,&+/]|\band\b)\s*|` + upTo + `)` + anyID + `)*`
	namedIDs  = namedID + moreIDs
	dependsOn = `depends? on|depends|dependent on|dependency|dependencies|deps|blocked by`
)

var (
	oneID      = lazyPattern(`(?i)(` + upTo + `)?(?:tasks? #?)?((?:T-?)?` + number + `)`)
	leadingIDs = lazyPattern(`(?i)^` + anyID + moreIDs)
	// A bare number counts only where the phrase ends with it: not in "depends on 2 services".
	inTask = lazyPattern(`(?i)(\bnot |n't |\bno |` + namedID + ` )?\b(?:(` + dependsOn + `)|after|requires|needs):?\s+` +
		`(?:(` + namedIDs + `)|(` + anyID + moreIDs + `)(?:\s*[);]|\.?\s*$))`)
	inNote = lazyPattern(`(?i)(` + namedIDs + `)(?:\s*\([^()]*\))?:?\s+(?:(blocks?|before)|depends? on|(?:is |are )?blocked by|requires?):?\s+(` + namedIDs + `)`)
)

func withoutEmphasis(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("*_`[]", r) {
			return -1
		}
		return r
	}, text)
}

// needsOf reads a run of IDs. A range may have gaps, so the IDs inside one are loose.
func needsOf(ids string, line int, loose bool) (needs []Need) {
	const widest = 999
	for _, m := range oneID().FindAllStringSubmatch(ids, widest) {
		if m[1] != "" && len(needs) > 0 {
			first := NumberOf(needs[len(needs)-1].ID)
			for n := first + 1; first > 0 && n < NumberOf(m[2]) && len(needs) < widest; n++ {
				needs = append(needs, Need{ID: strconv.Itoa(n), Line: line, Loose: true})
			}
		}
		needs = append(needs, Need{ID: m[2], Line: line, Loose: loose})
	}
	return needs
}

// LeadingNeeds reads the IDs with which the value of a Dependencies label begins.
func LeadingNeeds(value string, line int) []Need {
	return needsOf(leadingIDs().FindString(withoutEmphasis(value)), line, false)
}

// StatedNeeds finds phrases such as "depends on T012, T013" in a line of a task.
// Bare numbers count only if the list's items have IDs.
func StatedNeeds(text string, line int, hasIDs bool) (needs []Need) {
	for _, m := range inTask().FindAllStringSubmatch(withoutEmphasis(text), -1) {
		isPlain := m[2] != ""
		switch {
		case len(needs) > MaxNeeds:
			return needs
		case m[1] != "": // it is denied, or is about another task
		case m[3] != "":
			needs = append(needs, needsOf(m[3], line, !isPlain)...)
		case isPlain && hasIDs:
			needs = append(needs, needsOf(m[4], line, false)...)
		}
	}
	return needs
}

// Note is a line outside the tasks.
type Note struct {
	Text string
	Line int
}

// ReadNotes gives the items the dependencies that notes state, as in "T008 blocks T009".
func ReadNotes(items []*Item, notes []Note, r Report) {
	known := indexOf(items)
	sentences := 0
	for _, note := range notes {
		for _, m := range inNote().FindAllStringSubmatch(withoutEmphasis(note.Text), -1) {
			sentences++
			if sentences > MaxNeeds {
				r.fail(note.Line, "the notes state more than %d dependencies: split the tasks over several sprints", MaxNeeds)
				return
			}
			later := needsOf(m[1], note.Line, true)
			earlier := needsOf(m[3], note.Line, true)
			if m[2] != "" {
				later, earlier = earlier, later
			}
			for _, one := range later {
				if found := known[key(one.ID)]; len(found) == 1 && len(found[0].item.Needs) < MaxNeeds {
					found[0].item.Needs = append(found[0].item.Needs, earlier...)
				}
			}
		}
	}
}
