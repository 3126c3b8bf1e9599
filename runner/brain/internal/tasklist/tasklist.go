// Package tasklist knows the lists of tasks that other tools write: the checkboxes
// of spec-kit, Kiro and a TODO.md, and Task Master's JSON. It decides which of
// their items are planned, and what each has to wait for.
package tasklist

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Status says whether an item is still to be done.
type Status int

// The statuses.
const (
	Open Status = iota
	// Done is left out, and whatever depends on it may run.
	Done
	// OnHold is left out, and so is whatever states that it depends on it.
	OnHold
)

// Item is one entry of a list.
type Item struct {
	// ID is as it was written, such as T012 or 2.1. It may be empty.
	ID string
	// Number is what the plan calls the task.
	Number, Line int
	Title        string
	Status       Status
	// Why says what keeps an item that is not open from being planned, as in "ticked off".
	Why   string
	Parts []Part
	Needs []Need
	Place Place
	// DependsOn has the numbers of the open items that must come first.
	DependsOn []int
}

// Part is a subtask. It is done along with its item.
type Part struct {
	ID   string
	Done bool
}

// Need is a dependency that the list states.
type Need struct {
	ID   string
	Line int
	// Loose is for words that may mean something else, such as "after T003". They never cause an error.
	Loose bool
}

// Report takes the errors and the warnings about a line.
type Report struct {
	Fail, Warn func(line int, format string, args ...any)
}

func (r Report) fail(line int, format string, args ...any) { r.Fail(line, format, args...) }
func (r Report) warn(line int, format string, args ...any) { r.Warn(line, format, args...) }

func (item *Item) name() string {
	if item.ID != "" {
		return item.ID
	}
	return fmt.Sprintf("%q", Shorten(item.Title, 40))
}

// NameLeftOut gives one warning for each reason for which items are not planned.
func NameLeftOut(items []*Item, r Report) {
	names := map[string][]string{}
	for _, item := range items {
		names[item.Why] = append(names[item.Why], item.name())
	}
	for _, item := range items {
		if item.Status != Open && names[item.Why] != nil {
			r.warn(item.Line, "%s, so not planned: %s", item.Why, Some(names[item.Why]))
			delete(names, item.Why)
		}
	}
}

// Some joins names, and counts those for which a warning has no room.
func Some(names []string) string {
	const most = 40
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Shorten cuts a text down to a number of characters.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// lazyPattern compiles on first use, so that other commands start without the cost.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
