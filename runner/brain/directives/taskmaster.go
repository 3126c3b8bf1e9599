package directives

import (
	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// readJSON reads one tag of a file of Task Master's. Any other JSON is a goal for an agent to plan.
func (doc *Document) readJSON(wantedTag string, r *report) {
	all, tag := tasklist.ReadTaskMaster(doc.Text, wantedTag, r.forList())
	if tag == "" {
		doc.Rules = doc.Text
		doc.WhyEmpty = `the file is JSON, but has no list named "tasks", as Task Master's has`
		return
	}
	doc.Digest = digestOf(tag + "\n" + doc.Text)
	items := make([]*tasklist.Item, len(all))
	for i, task := range all {
		items[i] = &task.Item
	}
	numberItems(items)
	if tooManyOpen(items, r) {
		return
	}
	written := make([]Task, len(all))
	for i, task := range all {
		written[i] = Task{
			Number: task.Number, Line: task.Line, Title: task.Title, Description: task.Description,
			Priority: priority(fold(task.Priority)), Criteria: task.TestStrategy,
		}
		switch {
		case task.Status != tasklist.Open:
		case task.Title == "":
			r.fail(task.Line, `this task of the JSON has no "title"`)
		case task.Priority != "" && written[i].Priority == "":
			r.warn(task.Line, "the priority %q is not critical, high, medium or low, so it sets nothing", task.Priority)
		}
	}
	doc.setListed(openTasks(items, written, r))
}
