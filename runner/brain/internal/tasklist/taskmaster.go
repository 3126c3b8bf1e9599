package tasklist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// MasterTask is a task of Task Master's, with its subtasks in its description.
type MasterTask struct {
	Item
	Description, Priority, TestStrategy string
}

// record is a task or a subtask as Task Master stores it.
type record struct {
	ID           id       `json:"id"`
	Title        string   `json:"title"`
	Description  prose    `json:"description"`
	Details      prose    `json:"details"`
	TestStrategy prose    `json:"testStrategy"`
	Status       string   `json:"status"`
	Priority     string   `json:"priority"`
	Dependencies []id     `json:"dependencies"`
	Subtasks     []record `json:"subtasks"`
}

// id is written as a number or as a string.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(i)) == nil {
		return nil
	}
	var number json.Number
	err := json.Unmarshal(data, &number)
	*i = id(strings.TrimSuffix(number.String(), ".0"))
	return err
}

// prose is a text, or a list of lines.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*p = prose(strings.Join(lines, "\n"))
		return nil
	}
	return json.Unmarshal(data, (*string)(p))
}

// status counts a task under review as done, since its work exists.
func (t record) status() (status Status, why string) {
	name := strings.ToLower(strings.TrimSpace(t.Status))
	switch strings.NewReplacer("_", "-", " ", "-").Replace(name) {
	case "", "pending", "todo", "open", "not-started", "in-progress":
		return Open, ""
	case "done", "completed", "complete", "review":
		return Done, fmt.Sprintf("marked %q", name)
	}
	return OnHold, fmt.Sprintf("marked %q", name)
}

func (t record) task(line int, r Report) *MasterTask {
	task := &MasterTask{
		Item:     Item{ID: string(t.ID), Number: NumberOf(string(t.ID)), Line: line, Title: strings.Join(strings.Fields(t.Title), " ")},
		Priority: t.Priority, TestStrategy: strings.TrimSpace(string(t.TestStrategy)),
	}
	task.Status, task.Why = t.status()
	for _, needed := range t.Dependencies {
		task.Needs = append(task.Needs, Need{ID: string(needed), Line: line})
	}
	var steps, leftOut, stillOpen []string
	for _, sub := range t.Subtasks {
		name := t.nameOf(sub.ID)
		status, _ := sub.status()
		task.Parts = append(task.Parts, Part{ID: name, Done: status == Done})
		switch status {
		case Done:
			steps = append(steps, fmt.Sprintf("- [x] %s %s", name, sub.Title))
		case OnHold:
			leftOut = append(leftOut, fmt.Sprintf("%s (%s)", name, sub.Status))
		case Open:
			stillOpen = append(stillOpen, name)
			steps = append(steps, t.step(sub))
			for _, needed := range sub.Dependencies {
				task.Needs = append(task.Needs, Need{ID: t.nameOf(needed), Line: line, Loose: true})
			}
		}
	}
	if task.Status == Open && len(leftOut) > 0 {
		r.warn(line, "task %s goes without these subtasks: %s", task.name(), Some(leftOut))
	} else if task.Status == Done && len(stillOpen) > 0 {
		r.warn(line, "task %s is %s, so its open subtasks are not planned: %s", task.name(), task.Why, Some(stillOpen))
	}
	if len(steps) > 0 {
		steps = slices.Insert(steps, 0, "Subtasks, of which the ticked ones are done already:")
	}
	task.Description = paragraphs(string(t.Description), string(t.Details), strings.Join(steps, "\n"))
	task.Title = cmp.Or(task.Title, Shorten(strings.Join(strings.Fields(string(t.Description)), " "), MaxTitle))
	return task
}

// MaxTitle is how many characters of an item's text make its title.
const MaxTitle = 100

// nameOf gives a subtask's whole ID. A plain number means one of the same task.
func (t record) nameOf(sub id) string {
	if strings.Contains(string(sub), ".") {
		return string(sub)
	}
	return fmt.Sprintf("%s.%s", t.ID, sub)
}

// step writes an open subtask as an item of a list.
func (t record) step(sub record) string {
	var after []string
	for _, needed := range sub.Dependencies {
		after = append(after, t.nameOf(needed))
	}
	text := paragraphs(
		fmt.Sprintf("- [ ] %s %s", t.nameOf(sub.ID), sub.Title), string(sub.Description), string(sub.Details),
		labelled("Test", string(sub.TestStrategy)), labelled("After", strings.Join(after, ", ")))
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n")
}

func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + ": " + text
}

func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
