package directives_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

const specKit = `# Tasks: Orders

## Format

- **[P]**: may run beside others
- **[Story]**: which story it serves

## Phase 1: Setup

- [X] T001 Make the folders
- [ ] T002 Add the table in db/orders.sql

## Phase 2: Listing

**Goal**: A customer sees their orders

### Tests

- [ ] T003 [P] [US1] Test the list
- [ ] T004 [P] [US1] Test the detail

### Code

- [ ] T005 [P] [US1] Add the model
- [ ] T006 [P] [US1] Add the query (depends on T001, T005)
- [ ] T007 [P] [US1] Add the style
- [ ] T008 [US1] Add the page

## Dependencies

- Setup comes first
`

const kiro = `# Implementation Plan

- [x] 1. Set up
  - [ ]* 1.1 Test the set-up
- [-] 2. Store orders
  - [x] 2.1 Add the table
  - [ ] 2.2 Add the query, which depends on 2.1
    - _Requirements: 1.1, 9.9_
- [ ] 3. Show orders
- [ ] 3.1 Add the list
  - Priority: P1
- [ ]* 3.2 Test the list
- [ ]* 4. Polish
  - Dependencies: a date library
  - Effort: two days
`

// orderOf writes each task's number with those that it waits for, as in "1 2<1 3<1,2".
func orderOf(doc *directives.Document) string {
	var all []string
	for _, task := range doc.Tasks {
		needs := strings.ReplaceAll(strings.Trim(fmt.Sprint(task.DependsOn), "[]"), " ", ",")
		all = append(all, strings.TrimSuffix(fmt.Sprintf("%d<%s", task.Number, needs), "<"))
	}
	return strings.Join(all, " ")
}

func warningsOf(doc *directives.Document) (all []string) {
	for _, warning := range doc.Warnings {
		all = append(all, warning.String())
	}
	return all
}

func TestSpecKit(t *testing.T) {
	doc := parse(t, specKit)
	assert.True(t, doc.Listed)
	assert.Equal(t, "2 3<2 4<2 5<3,4 6<5 7<3,4 8<6,7", orderOf(doc))
	assert.Equal(t, directives.Task{
		Number: 3, Line: 19, Title: "[US1] Test the list", Description: "Listed under: Phase 2: Listing > Tests", DependsOn: []int{2},
	}, doc.Tasks[1])
	assert.Equal(t, "Tasks: Orders", doc.Goal, "a phase's goal is not the sprint's")
	assert.Contains(t, doc.Rules, "A customer sees their orders")
	assert.NotContains(t, doc.Rules, "T00")
	assert.Equal(t, []string{
		"line 5: list items without a checkbox are not tasks, and every worker gets them as notes: line(s) 5-6, 31",
		"line 10: ticked off, so not planned: T001",
	}, warningsOf(doc))

	for name, typed := range map[string]*strings.Replacer{
		"stars":       strings.NewReplacer("\n- ", "\n* "),
		"windows":     strings.NewReplacer("\n", "\r\n", "# Tasks", "\ufeff# Tasks"),
		"lower case":  strings.NewReplacer("T00", "t00", "[P] [", "[p] [", "Phase", "phase", "[X]", "[x]"),
		"bold ids":    strings.NewReplacer("] T003", "] **T003**", "] T004 [P] [US1] Test the detail", "] **T004 [P] [US1] Test the detail**"),
		"other marks": strings.NewReplacer("[ ] T002", "[] T002:", "[X]", "[✓]", "T003 [P] [US1]", "[T003] [US1] [P]"),
	} {
		other := parse(t, typed.Replace(specKit))
		assert.Equal(t, orderOf(doc), orderOf(other), name)
		for i, task := range other.Tasks {
			assert.True(t, strings.EqualFold(doc.Tasks[i].Title, task.Title), "%s: %s", name, task.Title)
		}
	}
}

func TestKiro(t *testing.T) {
	doc := parse(t, kiro)
	assert.Equal(t, "2 3<2 4<3", orderOf(doc))
	assert.Equal(t, "- [x] 2.1 Add the table\n- [ ] 2.2 Add the query, which depends on 2.1\n  - _Requirements: 1.1, 9.9_", doc.Tasks[0].Description)
	assert.Equal(t, "- [ ] 3.1 Add the list\n  - Priority: P1\n- [ ]* 3.2 Test the list", doc.Tasks[1].Description)
	assert.Equal(t, "- Dependencies: a date library\n- Effort: two days", doc.Tasks[2].Description)
	assert.Equal(t, []string{
		"line 3: ticked off, so not planned: 1",
		"line 4: the box above is ticked off, so the open ones in it are not planned: line(s) 4",
		`line 14: dependency "a date library" names no task, so it orders nothing`,
		`line 15: this is read as prose, because as a label it is wrong: Effort must be low, normal or high, not "two days"`,
	}, warningsOf(doc))
}

func TestOrderOfCheckboxes(t *testing.T) {
	for _, tt := range []struct{ name, text, order string }{
		{"a plain list has none", "## Bugs\n- [ ] a\n- [ ] b\n## Notes\n- [ ] c", "1 2 3"},
		{"one number is no id", "- [ ] a\n- [ ] 2.0 release\n- [ ] 3 buttons", "1 2 3"},
		{"numbers", "1. [ ] a\n2. [x] b\n3. [ ] c", "1 3<1"},
		{"two numbered lists", "## A\n1. [ ] a\n2. [ ] b\n## B\n1. [ ] c\n2. [ ] d", "1 2<1 3 4<3"},
		{"numbers with no parent", "## 1. A\n- [ ] 1.1 a\n### More\n- [ ] 1.2 b\n## 2. B\n- [ ] 2.1 c", "1 2<1 3<2"},
		{"phases", "# Phase 1\n- [ ] a\n- [ ] b\n# Phase 2\n- [x] c\n# Phase 3\n## UI\n- [ ] d\n# Backlog\n- [ ] e", "1 2 4<1,2 5"},
		{"marks alone", "- [ ] a\n- [ ] [P] b\n- [ ] [P] c\n- [ ] d", "1 2<1 3<1 4<2,3"},
		{"a label replaces the order", "1. [ ] a\n2. [ ] b\n   - Depends on: none\n3. [ ] c", "1 2 3<1,2"},
		{"what is stated wins", "- [ ] T001 a (depends on T002)\n- [ ] T002 b\n- [ ] T003 c", "1<2 2 3<1,2"},
		{"a range with a gap", "- [ ] T001 [P] a\n- [ ] T002 [P] b\n- [ ] T005 [P] c\n- [ ] T006 [P] d, blocked by T001–T005", "1 2 5 6<1,2,5"},
		{"loose words", "- [ ] T001 [P] a, after T009\n- [ ] T002 [P] b, after T001", "1 2<1"},
		{"denied, or no id", "- [ ] T001 [P] a\n- [ ] T002 [P] does not depend on T001, and depends on 1 service", "1 2"},
		{"a note", "- [ ] T001 [P] a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n\n## Order\nT001 blocks T002. **T003** depends on T002", "1 2<1 3<2"},
		{"by title, and on a ticked one", "- [x] Old\n- [ ] Cart\n- [ ] Pay\n  - Depends on: Old, Cart", "2 3<2"},
		{"in a sentence", "- [ ] a\n- [ ] b (depends on task 1)", "1 2<1"},
		{"on a subtask", "- [ ] 1. [P] a\n  - [ ] 1.1 b\n- [ ] 2. [P] c\n  - Depends on: 1.1", "1 2<1"},
		{"on one that is on hold", "- [?] a\n- [ ] b\n  - Depends on: 1\n- [ ] c\n  - Depends on: 2\n- [ ] d\n- [ ] ~~e~~", "4"},
		{"not boxes", "- [x](https://example.com)\n- [ ] a\n\n```\n- [ ] b\n```\n<!-- - [ ] c -->", "1"},
		{"under any heading", "## Task 1.1: x\n- [ ] a", "1"},
		{"task headings win", "## Task 7: x\n- [ ] T001 a\n- [ ] T002 b", "7"},
	} {
		t.Run(tt.name, func(t *testing.T) { assert.Equal(t, tt.order, orderOf(parse(t, tt.text))) })
	}
}

func TestFinishedWorkIsNeverPlannedInSilence(t *testing.T) {
	const leftOut, planned = "marked as finished, so not planned: line(s) ", "these tasks look finished, but are planned; tick or remove those that are: line(s) "
	for _, tt := range []struct{ text, order, warning string }{
		{"- ~~a~~\n- ✅ b\n- c (Done)\n- DONE: d\n- ~~e~~ f\n- Done button\n## Done ✓\n### May\n- g\n## Next\n- h", "5 6 8", "line 1: " + leftOut + "1-4, 9"},
		{"- Back\n  - [x] a\n- Front\n  - [x] b\n  - [ ] c", "2", "line 1: " + leftOut + "1"},
		{"- ~~a~~", "", "line 1: " + leftOut + "1"},
		{"- [ ] a (done)\n- [ ] b\n  - [x] c\n- [ ] d\n## Won't do\n- [ ] e", "1 2 3 4", "line 1: " + planned + "1-2, 6"},
		{"## Task 1: a\n- [x] b\n## Task 2: c ✅\n## Task 3: d\n- [x] e\n- [ ] f", "1 2 3", "line 1: " + planned + "1, 3"},
		{"- [ ] a\n\n> - [ ] b\n### [ ] c\n[ ] d", "1", "line 3: open checkboxes outside the tasks are not planned, and every worker gets them as notes: line(s) 3-5"},
	} {
		doc := parse(t, tt.text)
		assert.Equal(t, tt.order, orderOf(doc), tt.text)
		assert.Equal(t, []string{tt.warning}, warningsOf(doc), tt.text)
	}
}

func TestWrongCheckboxes(t *testing.T) {
	for text, want := range map[string]string{
		"- [ ] T001 a\n- [ ] T002 b (depends on T009)":                   "line 2: task T002 depends on task T009, which is not in the file",
		"- [ ] T001 a (depends on T002)\n- [ ] T002 b (depends on T001)": "line 2: circular dependency: task 1 -> task 2 -> task 1",
		"- [ ] T001 a\n- [ ] T001 b\n- [ ] T002 c (depends on T001)":     "line 3: dependency T001 could be the task on line 1 or on line 2",
		"- [ ] a\n  - Depends on: 4":                                     `line 2: task "a" depends on task 4, which is not in the file`,
		"- [ ] a\n  - Effort: huge":                                      "line 2: Effort must be",
		"- [ ] a\n- Files: a.go":                                         "line 2: Files is in no task",
		"- [ ] T001 a" + strings.Repeat(", depends on T002-T900", 3):     "line 1: this task states more than 2000",
		strings.Repeat("- [ ] a\n", 1000):                                "line 1000: more than 999 tasks",
	} {
		_, err := directives.Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestWhatACheckboxKeeps(t *testing.T) {
	long := strings.Repeat("word ", 30) + "end"
	doc := parse(t, "- [ ] T001 "+long+"\n- [ ] T001a b")
	assert.Len(t, []rune(doc.Tasks[0].Title), 100)
	assert.Equal(t, long, doc.Tasks[0].Description)
	assert.Equal(t, "T001a b", doc.Tasks[1].Title)

	doc = parse(t, "## Task 1: a\n- [ ] inside\n## Later\n- [ ] outside")
	assert.Equal(t, "- [ ] inside", doc.Tasks[0].Description)
	assert.Equal(t, []string{"line 4: open checkboxes outside the tasks are not planned, and every worker gets them as notes: line(s) 4"}, warningsOf(doc))

	doc = parse(t, "Ship it.\n\n- [x] a\n\n## Why\n- It is slow")
	assert.True(t, doc.Blank, "a finished list is no goal for an agent")
}

// The oracle is the rule itself, pair by pair: a box comes after each open one above it, unless only [P] boxes lie between them.
func TestOrderHasEveryPairAndNoSpareEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom([]string{"[ ] T%03d", "[ ] T%03d [P]", "[x] T%03d", "[x] T%03d [P]"}), 2, 12).Draw(t, "boxes")
		var text strings.Builder
		for i, kind := range kinds {
			fmt.Fprintf(&text, "- "+kind+" work\n", i+1)
		}
		doc, err := directives.Parse([]byte(text.String()))
		require.NoError(t, err)
		before := map[int][]int{}
		for i, task := range doc.Tasks {
			for _, needed := range task.DependsOn {
				before[task.Number] = append(before[task.Number], before[needed]...)
			}
			for _, needed := range task.DependsOn {
				require.NotContains(t, before[task.Number], needed)
			}
			before[task.Number] = append(before[task.Number], task.DependsOn...)
			for _, above := range doc.Tasks[:i] {
				inTurn := slices.ContainsFunc(kinds[above.Number-1:task.Number], func(kind string) bool { return !strings.HasSuffix(kind, "[P]") })
				require.Equal(t, inTurn, slices.Contains(before[task.Number], above.Number))
			}
		}
	})
}
