// Package memory keeps what sprints leave behind in .brain/: learnings, debt,
// patterns, a retrospective and logs. The files are the user's too, so each
// change leaves alone what a person added, and what decays is archived.
package memory

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Dir is the folder of the brain's files, in the user's working tree.
const Dir = ".brain"

// The budgets, in lines.
const (
	MemoryMaxLines    = 200
	PatternsMaxLines  = 80
	RetroMaxLines     = 100
	SprintLogMaxLines = 80
	TotalLineBudget   = 600
)

// The thresholds, in sprints.
const (
	MemoryDecaySprints      = 5 // older learnings are archived
	PatternDecaySprints     = 8 // a pattern not seen for so long is resolved
	DebtHighPrioritySprints = 2 // debt open for so long is at least HIGH
	DebtCriticalSprints     = 3 // debt open for so long is CRITICAL
	DebtDecaySprints        = 3 // debt resolved so long ago may be archived
)

const (
	memoryFile    = Dir + "/MEMORY.md"
	decisionsFile = Dir + "/DECISIONS.md"
	debtFile      = Dir + "/DEBT.md"
	patternsFile  = Dir + "/PATTERNS.md"
	retroFile     = Dir + "/RETRO.md"
	sprintsDir    = Dir + "/sprints"
	archiveDir    = Dir + "/archive"

	memoryStarter = "# Memory\n"
	retroStarter  = "# Retrospective\n\nNo sprint has finished yet.\n"
)

// Files is the .brain folder of one working tree.
type Files struct {
	store *state.Store
	home  string
}

// Open returns the brain's files under home, which need not exist yet. The
// store only lends the lock that orders writers.
func Open(store *state.Store, home string) *Files { return &Files{store: store, home: home} }

// Context is what the brain remembers. A missing file is empty.
type Context struct {
	Memory, Retro, Patterns, Decisions, DebtText string
	// Debt holds the open and the resolved debt.
	Debt []Debt
	// Problems has an error for each file that could not be read or parsed.
	Problems []error
}

// Read returns all that can be read.
func (f *Files) Read() Context {
	var c Context
	note := func(err error) {
		if err != nil {
			c.Problems = append(c.Problems, err)
		}
	}
	read := func(name string) string {
		text, err := f.read(name)
		note(err)
		return text
	}
	c.Memory = read(memoryFile)
	c.Retro = read(retroFile)
	c.Decisions = read(decisionsFile)
	c.Patterns = read(patternsFile)
	c.DebtText = read(debtFile)

	_, err := parsePatterns(patternsFile, c.Patterns)
	note(err)
	ledger, err := parseLedger(debtFile, c.DebtText)
	note(err)
	if err == nil {
		for _, row := range ledger.rows() {
			c.Debt = append(c.Debt, row.Debt)
		}
	}
	return c
}

// Exists reports whether there is a .brain folder.
func (f *Files) Exists() bool { return f.exists(Dir) }

// Create writes those of the starter files that are missing.
func (f *Files) Create() error {
	return f.locked(func() (err error) {
		for _, starter := range [][2]string{
			{memoryFile, memoryStarter},
			{decisionsFile, "# Decisions\n"},
			{debtFile, debtHeader},
			{patternsFile, "[]\n"},
			{retroFile, retroStarter},
		} {
			if !f.exists(starter[0]) {
				err = errors.Join(err, f.write(starter[0], starter[1]))
			}
		}
		return err
	})
}

// Lines counts the lines that count towards [TotalLineBudget]: those of the five
// files and of the logs that are not archived.
func (f *Files) Lines() (total int) {
	logs, _ := f.logs(sprintsDir) // what cannot be read counts as no lines
	for _, name := range append(logs, memoryFile, decisionsFile, debtFile, patternsFile, retroFile) {
		total += f.lineCount(name)
	}
	return total
}

func (f *Files) lineCount(name string) int {
	text, _ := f.read(name)
	return len(splitLines(text))
}

// LastSprintNumber is the number of the newest log, archived or not, or 0.
func (f *Files) LastSprintNumber() (last int) {
	for _, dir := range []string{sprintsDir, archiveDir} {
		logs, _ := f.logs(dir)
		for _, name := range logs {
			last = max(last, logNumber(name))
		}
	}
	return last
}

// sprintNumber reads "sprint-006", and gives 0 for anything else.
func sprintNumber(id string) int {
	if number, ok := state.SprintNumber(id); ok {
		return number
	}
	return 0
}

func logNumber(name string) int { return sprintNumber(strings.TrimSuffix(path.Base(name), ".md")) }

func checkSprintID(id string) error {
	if sprintNumber(id) == 0 {
		return state.Refuse("%q is not a sprint's id, such as sprint-006", id)
	}
	return nil
}

// malformed reports a line that keeps a file from being understood.
func malformed(name string, line int, format string, args ...any) error {
	return state.Refuse("%s:%d: %s", name, line, fmt.Sprintf(format, args...)).
		WithHint("correct that line; until then the file is left as it is")
}
