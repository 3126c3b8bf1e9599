package memory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state"
)

// SprintLog is what a sprint's log says.
type SprintLog struct {
	ID             string `json:"id"`
	Title          string `json:"title,omitempty"`
	TotalTasks     int    `json:"totalTasks"`
	CompletedTasks int    `json:"completedTasks"`
	TechDebtTasks  int    `json:"techDebtTasks"`
	NoGoTasks      int    `json:"noGoTasks"`
	// CoveragePercent is nil if coverage was not measured.
	CoveragePercent *float64     `json:"coveragePercent"`
	DurationMs      int64        `json:"durationMs"`
	Tasks           []LoggedTask `json:"tasks"`
	// File is the log's path in the working tree.
	File     string `json:"file"`
	Archived bool   `json:"archived"`
}

// LoggedTask is a task as a log names it.
type LoggedTask struct {
	ID      state.TaskID  `json:"id"`
	Title   string        `json:"title"`
	Verdict state.Verdict `json:"verdict"`
	// Worker is the agent, and the model after a slash, if the task ran.
	Worker string `json:"worker,omitempty"`
}

// Coverage is the coverage in words.
func (l SprintLog) Coverage() string {
	if l.CoveragePercent == nil {
		return notMeasured
	}
	return fmt.Sprintf("%.1f%%", *l.CoveragePercent)
}

// NeverRan counts those of NoGoTasks that had no worker. It is 0 for a log that names no worker at all.
func (l SprintLog) NeverRan() (count int) {
	if !slices.ContainsFunc(l.Tasks, func(task LoggedTask) bool { return task.Worker != "" }) {
		return 0
	}
	for _, task := range l.Tasks {
		if task.Verdict == state.VerdictNoGo && task.Worker == "" {
			count++
		}
	}
	return min(count, l.NoGoTasks)
}

// WriteSprintLog writes sprints/sprint-NNN.md, keeping all that a person added to it.
func (f *Files) WriteSprintLog(o Outcome) error { return f.writeLog(sprintsDir, o) }

func (f *Files) writeLog(dir string, o Outcome) error {
	var tasks, workers []string
	byWorker := map[string][]string{}
	for _, task := range o.Tasks {
		id := markdown.Escape(string(task.ID))
		tasks = append(tasks, fmt.Sprintf("%s: %s (%s)", id, markdown.Escape(clip(task.Title, 200)), cmp.Or(task.Verdict, state.VerdictNoGo)))
		if worker := markdown.Escape(strings.TrimSuffix(task.Agent+"/"+task.Model, "/")); task.Ran && task.Agent != "" {
			byWorker[worker] = append(byWorker[worker], id)
		}
	}
	for _, worker := range slices.Sorted(maps.Keys(byWorker)) {
		workers = append(workers, worker+": "+strings.Join(byWorker[worker], ", "))
	}
	return f.recordOutcome(o, func() error {
		name := path.Join(dir, o.SprintID+".md")
		own := f.ownLines(o.SprintID + "-log")
		return f.edit(name, func(text string) (string, error) {
			if blank(text) {
				text = strings.TrimSpace("# "+o.SprintID+"\n\n"+goalLine(o.Title)) + "\n"
			}
			// The lists get 60 of SprintLogMaxLines, and the rest takes 20.
			text = own.setSection(text, "Metrics", alignTables(metricsTable(o.Metrics)))
			text = own.setSection(text, "Tasks", list(tasks, 52))
			if len(workers) > 0 {
				text = own.setSection(text, "Workers", list(workers, 8))
			}
			return text, own.archiveGuessed(name)
		})
	})
}

const goalLabel = "Goal: "

func goalLine(title string) string {
	if blank(title) {
		return ""
	}
	return goalLabel + markdown.Escape(clip(title, 200))
}

// History reads the logs, archived ones too, oldest first. It returns those
// that it could read along with an error for those that it could not.
func (f *Files) History() ([]SprintLog, error) {
	names := map[int]string{}
	var problems error
	for _, dir := range []string{archiveDir, sprintsDir} {
		found, err := f.logs(dir)
		problems = errors.Join(problems, err)
		for _, name := range found {
			names[logNumber(name)] = name
		}
	}
	history := []SprintLog{}
	for _, number := range slices.Sorted(maps.Keys(names)) {
		var log SprintLog
		text, err := f.read(names[number])
		if err == nil {
			log, err = parseLog(names[number], text)
		}
		problems = errors.Join(problems, err)
		if err == nil {
			history = append(history, log)
		}
	}
	return history, problems
}

// upToVerdict leaves out what a person has added to a task's line.
var upToVerdict = lazy.Compile(`^.*\((DONE|GO_WITH_TECH_DEBT|NO_GO)\)`)

var endOfWorker = lazy.Compile(`: \d+-\d+`)

func parseLog(name, text string) (SprintLog, error) {
	log := SprintLog{ID: state.SprintID(logNumber(name)), Tasks: []LoggedTask{}, File: name, Archived: path.Dir(name) == archiveDir}
	lines := splitLines(text)
	counted := false
	lineOf := map[string]int{} // a row that a person has edited follows the one that is up to date
	counts := map[string]*int{"total tasks": &log.TotalTasks, "completed": &log.CompletedTasks, "tech debt": &log.TechDebtTasks, "no-go": &log.NoGoTasks}
	for i, line := range lines {
		if title, ok := strings.CutPrefix(line, goalLabel); ok && log.Title == "" {
			log.Title = markdown.Unescape(strings.TrimSpace(title))
		}
		row := parseRow(line)
		if len(row.cells) < 2 {
			continue
		}
		metric := strings.ToLower(row.word(0))
		value := strings.ToLower(strings.Join(strings.Fields(row.word(1)), ""))
		if lineOf[metric] > 0 {
			continue
		}
		lineOf[metric] = i + 1
		var err error
		switch {
		case counts[metric] != nil:
			*counts[metric], err = strconv.Atoi(value)
			counted = true
		case metric == "coverage" && strings.ContainsAny(value, "0123456789"):
			var percent float64
			percent, err = strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
			if !math.IsInf(percent, 0) {
				log.CoveragePercent = &percent
			}
		case metric == "duration":
			var took time.Duration
			took, err = time.ParseDuration(value)
			log.DurationMs = took.Milliseconds()
		}
		if err != nil || isImpossible(log) {
			return log, malformed(name, i+1, "%q is not a value for %s", row.word(1), row.word(0))
		}
	}
	if !counted {
		return log, malformed(name, 1, "the log has no table of metrics")
	}
	if log.CompletedTasks+log.NoGoTasks > log.TotalTasks || log.TechDebtTasks > log.TotalTasks {
		return log, malformed(name, max(lineOf["total tasks"], 1), "the table counts more tasks than its Total Tasks of %d", log.TotalTasks)
	}

	workers := map[string]string{}
	for _, item := range itemsUnder(lines, "Workers") {
		if end := endOfWorker().FindStringIndex(item); end != nil {
			for _, id := range strings.Fields(strings.ReplaceAll(item[end[0]+2:], ",", " ")) {
				workers[id] = cmp.Or(workers[id], item[:end[0]])
			}
		}
	}
	for _, item := range itemsUnder(lines, "Tasks") {
		id, rest, _ := strings.Cut(item, ":")
		rest = cmp.Or(upToVerdict().FindString(rest), rest)
		isKnown := slices.ContainsFunc(log.Tasks, func(task LoggedTask) bool { return string(task.ID) == id })
		if at := strings.LastIndex(rest, "("); at >= 0 && strings.HasSuffix(rest, ")") && !isKnown {
			verdict := state.Verdict(strings.ToUpper(rest[at+1 : len(rest)-1]))
			log.Tasks = append(log.Tasks, LoggedTask{state.TaskID(id), strings.TrimSpace(rest[:at]), verdict, workers[id]})
		}
	}
	return log, nil
}

func isImpossible(log SprintLog) bool {
	if coverage := log.CoveragePercent; coverage != nil && (*coverage < 0 || *coverage > 100) {
		return true
	}
	return min(log.TotalTasks, log.CompletedTasks, log.TechDebtTasks, log.NoGoTasks) < 0 || log.DurationMs < 0
}

// itemsUnder reads back what list wrote under a heading.
func itemsUnder(lines []string, title string) (items []string) {
	s, _ := findSection(lines, title)
	for _, line := range lines[s.body:s.end] {
		line = strings.TrimSpace(line)
		if isItem(line) {
			for item := range strings.SplitSeq(line[2:], itemSeparator) {
				items = append(items, markdown.Unescape(item))
			}
		}
	}
	return items
}
