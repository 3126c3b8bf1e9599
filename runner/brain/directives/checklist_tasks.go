package directives

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// tasks returns the open boxes as tasks, and names the others.
func (list *checklist) tasks(r *report) []Task {
	items := list.items()
	if tooManyOpen(items, r) {
		return nil
	}
	titles := titlesOf(items)
	written := make([]Task, len(items))
	var finished []line
	for i, box := range list.boxes {
		item := items[i]
		if item.Status != tasklist.Open {
			if first, all := linesWhere(box.body, isOpenBox); first > 0 {
				r.warn(first, "the box above is %s, so the open ones in it are not planned: line(s) %s", item.Why, all)
			}
			continue
		}
		if looksFinished(item.Title, box.body) || slices.ContainsFunc(box.headings, namesFinished) {
			finished = append(finished, line{number: box.line})
		}
		d := readTask(section{number: item.Number, line: item.Line, title: item.Title, body: box.body, lenient: list.hasIDs}, r)
		if d.Title == "" {
			item.Status = tasklist.Done
			item.Why = "empty"
		}
		item.Needs = list.needsOf(box, d, items, titles, r)
		if len(item.Needs) > tasklist.MaxNeeds {
			r.fail(item.Line, "this task states more than %d dependencies", tasklist.MaxNeeds)
			return nil
		}
		item.Place.Free = d.statesDependencies && !list.hasIDs
		written[i] = box.complete(d.Task)
	}
	warnOfFinished(finished, r)
	var notes []tasklist.Note
	for _, l := range list.notes {
		if !l.fenced {
			notes = append(notes, tasklist.Note{Text: l.text, Line: l.number})
		}
	}
	tasklist.ReadNotes(items, notes, r.forList())
	return openTasks(items, written, r)
}

func (list *checklist) items() []*tasklist.Item {
	items := make([]*tasklist.Item, len(list.boxes))
	for i, box := range list.boxes {
		item := &tasklist.Item{
			ID: box.ID, Number: tasklist.NumberOf(cmp.Or(box.ID, box.listNumber)), Line: box.line,
			Title: unbold(box.Title), Status: box.Status, Why: box.Why, Place: box.place,
		}
		if h := readHeading(item.Title); h.valid && box.ID == "" {
			item.Number = h.number
			item.Title = h.title
		}
		for _, l := range box.body {
			if part, found := boxOn(l); found && part.ID != "" {
				item.Parts = append(item.Parts, tasklist.Part{ID: part.ID, Done: part.Status == tasklist.Done})
			}
		}
		items[i] = item
	}
	numberItems(items)
	return items
}

func titlesOf(items []*tasklist.Item) (titles titleIndex) {
	for _, item := range items {
		titles = append(titles, titled{titleKey(item.Title), item.Number})
	}
	slices.SortStableFunc(titles, func(a, b titled) int { return cmp.Compare(a.key, b.key) })
	return titles
}

// needsOf collects the dependencies that a box states, in a label or in a sentence.
func (list *checklist) needsOf(box *checkbox, d draft, items []*tasklist.Item, titles titleIndex, r *report) (needs []tasklist.Need) {
	hasLabel := map[int]bool{}
	for _, ref := range d.references {
		hasLabel[ref.line] = true
		if len(needs) > tasklist.MaxNeeds {
			return needs
		}
		if leading := tasklist.LeadingNeeds(ref.text, ref.line); list.hasIDs && len(leading) > 0 {
			needs = append(needs, leading...)
			continue
		}
		var problems report
		for _, number := range resolve(ref, titles, &problems) {
			id := strconv.Itoa(number)
			if i := slices.IndexFunc(items, func(item *tasklist.Item) bool { return item.Number == number }); i >= 0 {
				id = cmp.Or(items[i].ID, id)
			}
			needs = append(needs, tasklist.Need{ID: id, Line: ref.line})
		}
		if !list.hasIDs {
			r.errors = append(r.errors, problems.errors...)
		} else if len(problems.errors) > 0 {
			r.warn(ref.line, "dependency %q names no task, so it orders nothing", ref.text)
		}
	}
	needs = append(needs, tasklist.StatedNeeds(box.Title, box.line, list.hasIDs)...)
	for _, l := range box.body {
		if !l.fenced && !hasLabel[l.number] && len(needs) <= tasklist.MaxNeeds {
			needs = append(needs, tasklist.StatedNeeds(l.text, l.number, list.hasIDs)...)
		}
	}
	return needs
}

// complete keeps a title short, and tells the worker where in the file its task stood.
func (box *checkbox) complete(task Task) Task {
	if box.ID != "" && tasklist.NumberOf(box.ID) != task.Number {
		task.Title = box.ID + " " + task.Title // the number does not say which box it is
	}
	if short := tasklist.Shorten(task.Title, tasklist.MaxTitle); short != task.Title {
		task.Description = strings.TrimSpace(task.Title + "\n" + task.Description)
		task.Title = short
	}
	if len(box.headings) > 0 {
		task.Description = strings.TrimSpace(task.Description + "\n\nListed under: " + strings.Join(box.headings, " > "))
	}
	return task
}
