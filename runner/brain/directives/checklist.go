package directives

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// checkbox is a top-level checkbox, with all that is nested in it.
type checkbox struct {
	tasklist.Box
	line int
	// listNumber is what Markdown's own numbering calls it, as in "3. [ ] title".
	listNumber string
	body       []line
	headings   []string
	place      tasklist.Place
}

// checklist is a file whose tasks are its checkboxes.
type checklist struct {
	boxes []*checkbox
	// hasIDs is set for a list such as spec-kit's or Kiro's, which was not written for us.
	hasIDs bool
	// notes has all other lines, and general those of them that are in no phase.
	notes, general []line
}

func boxOn(l line) (box tasklist.Box, found bool) {
	text, listed := cutBullet(l.trimmed())
	if !listed || l.fenced {
		return box, false
	}
	return tasklist.ReadBox(text)
}

func startsBox(l line) bool {
	_, found := boxOn(l)
	return l.item && found
}

// readChecklist takes the title too, since that may be the heading of the first phase.
func readChecklist(title string, lines []line, r *report) *checklist {
	list := &checklist{}
	var order tasklist.Order
	list.hasIDs, order.Whole = styleOf(lines)
	order.Heading(1, title)
	var headings [7]string
	afterBox := false
	for len(lines) > 0 {
		l := lines[0]
		if startsBox(l) {
			n := itemLength(lines)
			list.add(lines[:n], headings[:], &order)
			list.notes = append(list.notes, line{})
			list.general = append(list.general, line{})
			lines = lines[n:]
			afterBox = true
			continue
		}
		if l.level > 0 {
			clear(headings[l.level:])
			if !namesTasks(l) {
				headings[l.level] = unbold(l.heading())
			}
			order.Heading(l.level, l.heading())
		} else if afterBox && l.item && !list.hasIDs {
			refuseLoneLabel(l, r)
		}
		afterBox = false
		list.notes = append(list.notes, l)
		if !order.InPhase() {
			list.general = append(list.general, l)
		}
		lines = lines[1:]
	}
	return list
}

// styleOf does not take one number for an ID, since a title may begin with "2.0".
func styleOf(lines []line) (hasIDs, ordered bool) {
	boxes := 0
	ids := 0
	specKit := false
	for _, l := range lines {
		box, found := boxOn(l)
		if !found || !l.item {
			continue
		}
		boxes++
		if box.ID != "" {
			ids++
		}
		specKit = specKit || tasklist.IsSpecKit(box.ID)
		ordered = ordered || box.Parallel
	}
	hasIDs = ids >= min(2, boxes)
	return hasIDs, ordered || hasIDs && specKit
}

func (list *checklist) add(item []line, headings []string, order *tasklist.Order) {
	box := &checkbox{line: item[0].number, body: dedent(item[1:])}
	box.Box, _ = boxOn(item[0])
	if box.ID != "" && !list.hasIDs {
		box.ID = ""
		box.Title = box.Text
	}
	// Kiro often leaves 2.1 unindented below 2.
	if n := len(list.boxes); n > 0 && list.boxes[n-1].Status == tasklist.Open && tasklist.IsPartOf(box.ID, list.boxes[n-1].ID) {
		list.boxes[n-1].body = append(list.boxes[n-1].body, item...)
		return
	}
	box.listNumber = bullet().FindStringSubmatch(item[0].trimmed())[1]
	box.headings = slices.DeleteFunc(slices.Clone(headings), func(s string) bool { return s == "" })
	written := cmp.Or(box.ID, box.listNumber)
	box.place = order.Next(box.Parallel, written != "", tasklist.NumberOf(written))
	list.boxes = append(list.boxes, box)
}

// warnOfNotes names the list items that are not tasks, because they have no checkbox.
func warnOfNotes(notes []line, r *report) {
	if first, all := linesWhere(notes, func(l line) bool { return l.item }); first > 0 {
		r.warn(first, "list items without a checkbox are not tasks, and every worker gets them as notes: line(s) %s", all)
	}
}

// warnOfSharedBoxes names the open boxes that are in no task.
func warnOfSharedBoxes(shared []line, r *report) {
	if first, all := linesWhere(shared, isOpenBox); first > 0 {
		r.warn(first, "open checkboxes outside the tasks are not planned, and every worker gets them as notes: line(s) %s", all)
	}
}

// isOpenBox also finds one that could start no task: in a quote, in a heading, or with no bullet.
func isOpenBox(l line) bool {
	text, _ := cutBullet(strings.TrimLeft(l.text, " \t>#"))
	box, found := tasklist.ReadBox(text)
	return found && !l.fenced && box.Status == tasklist.Open && box.Text != ""
}

// linesWhere names the lines that match, as in "3-5, 9". If there is none, first is 0.
func linesWhere(lines []line, matches func(line) bool) (first int, all string) {
	var spans []string
	last := 0
	for _, l := range lines {
		if !matches(l) {
			continue
		}
		if last > 0 && l.number == last+1 {
			start, _, _ := strings.Cut(spans[len(spans)-1], "-")
			spans[len(spans)-1] = start + "-" + strconv.Itoa(l.number)
		} else {
			spans = append(spans, strconv.Itoa(l.number))
		}
		first = cmp.Or(first, l.number)
		last = l.number
	}
	return first, tasklist.Some(spans)
}
