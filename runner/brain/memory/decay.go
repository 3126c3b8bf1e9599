package memory

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// keptLogs is how many of the newest logs never decay.
const keptLogs = 2

// DecayResult is what a decay moved to the archive.
type DecayResult struct {
	LinesBefore         int      `json:"linesBefore"`
	LinesAfter          int      `json:"linesAfter"`
	ArchivedSprints     []string `json:"archivedSprints"`
	RemovedDebtCount    int      `json:"removedDebtCount"`
	RemovedPatternCount int      `json:"removedPatternCount"`
	RemovedMemoryCount  int      `json:"removedMemoryCount"`
}

// Decay archives resolved patterns, long resolved debt, old logs and then old
// learnings, until the budgets are met or only a person's text is left to take.
// Force takes the first three steps even within budget. Learnings older than
// [MemoryDecaySprints] always go. Ages count from sprintID or, if that is
// empty, from the newest log. A step that fails does not stop the others.
func (f *Files) Decay(sprintID string, force bool) (DecayResult, error) {
	result := DecayResult{ArchivedSprints: []string{}}
	now := sprintNumber(sprintID)
	if now == 0 {
		now = f.LastSprintNumber()
	}
	err := f.locked(func() error {
		var errs [5]error
		due := func() bool { return force || f.Lines() > TotalLineBudget }
		result.LinesBefore = f.Lines()
		if due() || f.lineCount(patternsFile) > PatternsMaxLines {
			result.RemovedPatternCount, errs[0] = f.archivePatterns()
		}
		if due() {
			result.RemovedDebtCount, _, errs[1] = f.archiveDebt(func(d Debt) bool {
				// A person who resolves a row may not say when.
				return now-max(sprintNumber(d.ResolvedInSprintID), sprintNumber(d.OriginSprintID)) >= DebtDecaySprints
			})
		}
		if due() {
			result.ArchivedSprints, errs[2] = f.archiveLogs()
		}
		errs[3] = f.trimRetro()
		result.RemovedMemoryCount, errs[4] = f.archiveLearnings(now)
		result.LinesAfter = f.Lines()
		return errors.Join(errs[:]...)
	})
	return result, err
}

func (f *Files) archiveLogs() ([]string, error) {
	archived := []string{}
	names, problems := f.logs(sprintsDir)
	for _, name := range names[:max(0, len(names)-keptLogs)] {
		text, err := f.read(name)
		if err == nil {
			err = f.archive(path.Base(name), text)
		}
		if err == nil {
			err = f.withRealPath(sprintsDir, func(root *os.Root, dir string) error { return root.Remove(path.Join(dir, path.Base(name))) })
		}
		problems = errors.Join(problems, err)
		if err == nil {
			archived = append(archived, state.SprintID(logNumber(name)))
		}
	}
	return archived, problems
}

// trimRetro cuts a retrospective that is too long, after archiving it. One with
// a section that a person added is left for the next sprint to archive.
func (f *Files) trimRetro() error {
	return f.edit(retroFile, func(old string) (string, error) {
		lines := splitLines(old)
		if len(lines) <= RetroMaxLines {
			return old, nil
		}
		for i, s := range sections(lines) {
			if ours := slices.Contains(retroSections, s.title) || i == 0 && strings.HasSuffix(s.title, " Retrospective"); !ours {
				return old, nil
			}
		}
		if !strings.HasPrefix(old, "# Sprint ") {
			return old, nil
		}
		rest := withLineEndsOf(old, "\nThe whole text is in archive/"+retroArchive+".\n")
		return strings.Join(lines[:RetroMaxLines-2], "") + rest, f.archive(retroArchive, old)
	})
}

var retroSections = []string{"Summary", "Problems", "Tasks that fell short", "Violations", "Metrics"}

// archiveLearnings takes the oldest sections first, and the newest only for its age.
func (f *Files) archiveLearnings(now int) (archived int, err error) {
	room := min(MemoryMaxLines, TotalLineBudget-f.Lines()+f.lineCount(memoryFile))
	err = f.edit(memoryFile, func(old string) (string, error) {
		for lines := splitLines(old); ; archived++ {
			parts := findLearnings(lines)
			if len(parts) == 0 {
				return strings.Join(lines, ""), nil
			}
			oldest := slices.MinFunc(parts, func(a, b learnings) int { return a.sprint - b.sprint })
			if now-oldest.sprint <= MemoryDecaySprints && (len(lines) <= room || len(parts) == 1) {
				return strings.Join(lines, ""), nil
			}
			if err := f.archive("MEMORY-ARCHIVE.md", strings.Join(lines[oldest.start:oldest.end], "")); err != nil {
				return "", err
			}
			if oldest.end < len(lines) && blank(lines[oldest.end]) {
				oldest.end++
			} else if oldest.end == len(lines) && oldest.start > 0 && blank(lines[oldest.start-1]) {
				oldest.start-- // or the file would end in an empty line
			}
			lines = slices.Delete(lines, oldest.start, oldest.end)
		}
	})
	if err != nil {
		return 0, err
	}
	return archived, nil
}
