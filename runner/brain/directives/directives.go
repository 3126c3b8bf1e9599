// Package directives reads DIRECTIVES.md, the Markdown file in which a person
// writes the goal, the tasks and the shared rules of a sprint. It also reads a
// list of checkboxes, and Task Master's JSON.
//
// It works on bytes alone. Whether a model, skill, persona or check exists is
// for the caller to decide.
package directives

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
)

// MaxBytes is the size of the largest file that is parsed.
const MaxBytes = 4 << 20

const (
	maxLines = 100_000 // each takes far more memory than its bytes
	maxTasks = 999     // a task ID has three digits for the task
)

// Document is a parsed DIRECTIVES.md.
type Document struct {
	Title    string    // the level 1 heading on top, if any
	Goal     string    // in one line: what the file gives as its goal, or else its title
	Rules    string    // everything outside the tasks, as Markdown
	Tasks    []Task    // in written order
	Headed   bool      // the tasks came from task headings, not from a plain list
	Listed   bool      // the tasks came from checkboxes, or from Task Master's JSON
	Warnings []Problem // in line order
	Digest   string    // SHA-256 of Text, and of the tag that was read, in hex
	Text     string    // the decoded file, with \n line ends
	WhyEmpty string    // why there is no task; empty when there is one
	Blank    bool      // there is no task, and no goal that a model could plan
}

// Task is one task as it was written. What its author left out stays empty.
type Task struct {
	Number, Line       int
	Title, Description string

	Model    string // a tier in lower case, or any other name as written
	Effort   string // low, normal or high
	Priority string // CRITICAL, HIGH, NORMAL or LOW

	Directories []string // each ends in "/"; the whole repository is "./"
	FilesWrite  []string // files and glob patterns
	FilesRead   []string // files, glob patterns and folders
	DependsOn   []int    // ascending task numbers: all known, with no cycle

	Provider               string   // in lower case
	Executor               string   // in lower case
	Persona                string   // in lower case; "none" refuses one, and "auto" is empty
	Skills, ExcludedSkills []string // in lower case

	Criteria string   // prose from Test and Kanıt, never a command to run
	NoGo     string   // prose from NO-GO
	Checks   []string // names as written
}

// Parse reads a DIRECTIVES.md saved as UTF-8, or as UTF-16 with a byte order
// mark. A file with no task is valid. Any error is an [*Error].
func Parse(data []byte) (*Document, error) { return ParseTag(data, "") }

// ParseTag is [Parse], but prefers that tag if the file is Task Master's JSON.
func ParseTag(data []byte, tag string) (*Document, error) {
	var r report
	text := decode(data, &r)
	if err := r.err(); err != nil {
		return nil, err
	}
	doc := &Document{Text: text, Digest: digestOf(text)}
	if tasklist.IsJSON(text) {
		doc.readJSON(tag, &r)
	} else {
		doc.readMarkdown(&r)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	doc.Warnings = byLine(r.warnings)
	return doc, nil
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (doc *Document) readMarkdown(r *report) {
	var lines []line
	doc.Title, lines = cutTitle(readLines(doc.Text, r))
	if !slices.ContainsFunc(lines, startsTask) && slices.ContainsFunc(lines, startsBox) {
		doc.readBoxes(lines, r)
		return
	}
	sections, shared := headedSections(lines, r)
	headed := len(sections) > 0
	doc.Goal = statedGoal(shared)
	if headed {
		warnOfFinishedSections(sections, r)
	} else {
		sections, shared = listedSections(shared, r)
		anyListed := len(sections) > 0
		sections = withoutFinished(sections, r)
		if anyListed && len(sections) == 0 && !statesGoal(shared) {
			doc.setListed(nil)
			return
		}
	}
	if len(sections) > maxTasks {
		r.failTooMany(sections[maxTasks].line)
		return
	}

	doc.Tasks = readTasks(sections, r)
	doc.Rules = markdown(shared)
	if len(doc.Tasks) == 0 {
		doc.Goal = cmp.Or(doc.Goal, firstParagraph(shared))
	}
	doc.Goal = shortGoal(cmp.Or(doc.Goal, goalInTitle(doc.Title)))
	if len(doc.Tasks) > 0 {
		doc.Headed = headed
		warnOfSharedLabels(shared, r)
		warnOfSharedBoxes(shared, r)
	} else {
		doc.Blank = !statesGoal(shared)
		doc.WhyEmpty = whyEmpty(doc)
	}
}

func (doc *Document) readBoxes(lines []line, r *report) {
	list := readChecklist(doc.Title, lines, r)
	doc.Goal = shortGoal(cmp.Or(statedGoal(list.general), goalInTitle(doc.Title)))
	doc.Rules = markdown(list.notes)
	doc.setListed(list.tasks(r))
	warnOfNotes(list.notes, r)
	warnOfSharedBoxes(list.notes, r)
	if !list.hasIDs {
		warnOfSharedLabels(list.notes, r)
	}
}

// setListed takes a list that has nothing left to do for blank, so that no agent plans it again.
func (doc *Document) setListed(tasks []Task) {
	doc.Tasks = tasks
	doc.Listed = len(tasks) > 0
	if !doc.Listed {
		doc.Blank = true
		doc.WhyEmpty = "none of the tasks that it lists is open"
	}
}

func whyEmpty(doc *Document) string {
	switch {
	case !doc.Blank:
		return `the file has no "## Task 1: title" heading and no list of open tasks`
	case isTemplate(doc.Text):
		return "the file is still the untouched template"
	case doc.Title == "" && doc.Rules == "":
		return "the file is empty"
	default:
		return "the file has headings but no goal and no task"
	}
}
