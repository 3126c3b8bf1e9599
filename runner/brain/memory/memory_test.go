package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func newFiles(t *testing.T) *Files {
	store, err := state.OpenStore(t.TempDir())
	require.NoError(t, err)
	return Open(store, t.TempDir())
}

func put(t *testing.T, f *Files, name, text string) {
	t.Helper()
	require.NoError(t, f.write(name, text))
}

func get(t *testing.T, f *Files, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(f.home, name))
	require.NoError(t, err)
	return string(data)
}

func outcome(sprint int, verdicts ...state.Verdict) Outcome {
	o := Outcome{SprintID: state.SprintID(sprint), At: time.Unix(0, 0), Metrics: state.Metrics{TotalTasks: len(verdicts)}}
	for i, verdict := range verdicts {
		o.Tasks = append(o.Tasks, TaskOutcome{
			ID: state.NewTaskID(sprint, i+1), Title: "Work", Verdict: verdict, Ran: true, Verified: true, Reasons: []string{"why"}, Agent: "codex",
		})
	}
	return o
}

func finish(t *testing.T, f *Files, o Outcome) DebtCounts {
	t.Helper()
	counts, err := f.SettleDebt(o)
	require.NoError(t, err)
	require.NoError(t, f.WriteRetrospective(o))
	require.NoError(t, f.WriteSprintLog(o))
	require.NoError(t, f.RecordPatterns(o))
	return counts
}

func TestCreateKeepsWhatExists(t *testing.T) {
	f := newFiles(t)
	assert.False(t, f.Exists())
	put(t, f, memoryFile, "mine")
	require.NoError(t, f.Create())
	assert.True(t, f.Exists())
	assert.Equal(t, Context{Memory: "mine", Retro: retroStarter, Patterns: "[]\n", Decisions: "# Decisions\n", DebtText: debtHeader}, f.Read())
	assert.Equal(t, 8, f.Lines())
}

func TestFinishingTwiceCountsOnce(t *testing.T) {
	f := newFiles(t)
	finish(t, f, outcome(1, state.VerdictTechDebt, state.VerdictTechDebt))
	o := outcome(2, state.VerdictDone, state.VerdictTechDebt, state.VerdictNoGo)
	o.Tasks[0].DebtID = "debt-001-001"
	o.Violations = []state.Violation{{Type: state.StaleLock}}
	want := DebtCounts{New: 1, Resolved: 1, Open: 2}
	assert.Equal(t, want, finish(t, f, o))
	before := f.Read()
	log := get(t, f, sprintsDir+"/sprint-002.md")
	assert.Equal(t, want, finish(t, f, o))
	assert.Equal(t, before, f.Read())
	assert.Equal(t, log, get(t, f, sprintsDir+"/sprint-002.md"))

	_, _, err := f.ArchiveDebt()
	require.NoError(t, err)
	assert.Equal(t, want, finish(t, f, o))
}

func TestRetrospectiveNamesWhatFellShort(t *testing.T) {
	o := outcome(3, state.VerdictNoGo, state.VerdictNoGo, state.VerdictTechDebt)
	o.Tasks[1].Ran = false
	o.Tasks[2].Verified = false
	o.Problems = []string{"the combined tree fails"}
	for _, want := range []string{
		"003-001 failed (Work: why)", "003-002 never ran", "003-003 left debt", "unverified, as no check ran: 003-003.",
		"| Coverage      | not measured |", "- the combined tree fails",
	} {
		assert.Contains(t, retrospective(o), want)
	}
	o = outcome(3, state.VerdictNoGo)
	o.Metrics.CoveredTasks = 1
	assert.Contains(t, retrospective(o), "All 1 task(s) failed.")
	assert.Contains(t, retrospective(o), "| Coverage      | 0.0%  |")
}

func TestLargeSprintKeepsBudgetsAndIDs(t *testing.T) {
	for _, size := range []int{50, 52, 400} {
		f := newFiles(t)
		o := outcome(1, make([]state.Verdict, size)...)
		o.Title = "Much"
		for i := range o.Tasks {
			o.Tasks[i].Title = "a | b\n(c)"
			o.Tasks[i].Model = fmt.Sprint(i % 8)
			o.Problems = append(o.Problems, fmt.Sprint(i))
			o.Violations = append(o.Violations, state.Violation{Detail: fmt.Sprint(i)})
		}
		finish(t, f, o)
		assert.LessOrEqual(t, f.lineCount(retroFile), RetroMaxLines)
		assert.LessOrEqual(t, f.lineCount(sprintsDir+"/sprint-001.md"), SprintLogMaxLines)
		history, err := f.History()
		require.NoError(t, err)
		c := f.Read()
		for i, task := range o.Tasks {
			assert.Contains(t, c.Retro, task.ID)
			assert.Contains(t, c.Memory, task.ID)
			assert.Equal(t, LoggedTask{task.ID, "a | b (c)", state.VerdictNoGo, "codex/" + task.Model}, history[0].Tasks[i])
		}
	}
}

func TestPatterns(t *testing.T) {
	f := newFiles(t)
	record := func(sprint int, details ...string) pattern {
		o := outcome(sprint)
		for i, detail := range details {
			o.Violations = append(o.Violations, state.Violation{Type: state.StaleLock, Detail: detail, Timestamp: time.Unix(int64(i), 0)})
		}
		require.NoError(t, f.RecordPatterns(o))
		patterns, err := parsePatterns(patternsFile, f.Read().Patterns)
		require.NoError(t, err)
		return patterns[0]
	}
	put(t, f, patternsFile, `[{"pattern":"stale_lock","occurrences":1,"note":"mine"}]`)
	assert.Equal(t, 3, record(1, "a", "a", "b").Occurrences)
	assert.False(t, record(8).Resolved)
	assert.True(t, record(9).Resolved)
	assert.False(t, record(10, "a").Resolved)
	assert.Contains(t, f.Read().Patterns, `"note":"mine"`)

	put(t, f, patternsFile, "[\n{oops}]")
	require.ErrorContains(t, f.RecordPatterns(outcome(11)), "PATTERNS.md:2:")
	assert.Equal(t, "[\n{oops}]", get(t, f, patternsFile))
}

func TestRelevant(t *testing.T) {
	memory := "# Memory\n\n## Sprint sprint-001 Learnings\n- broke src/auth/login.go\n- task failed in billing\n\n## Sprint sprint-002 Learnings\n- newest\n"
	assert.Equal(t, "- broke src/auth/login.go\n- newest", Relevant(memory, "This task failed: edit src/auth/login.go."))
	assert.Len(t, splitLines(Relevant(strings.Repeat("- parser\n", 99), "the parser")), relevantLines)
	assert.Empty(t, Relevant("", "anything"))
}

func TestNoWriteLeavesTheWorkingTree(t *testing.T) {
	f := newFiles(t)
	outside := t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(f.home, Dir)))
	require.ErrorContains(t, f.Create(), "outside the working tree")
	entries, err := os.ReadDir(outside)
	require.NoError(t, err)
	assert.Empty(t, entries)
	require.ErrorContains(t, f.WriteSprintLog(Outcome{SprintID: "../x"}), "not a sprint's id")
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{debtHeader + openRow, "```\n# a", "a\n--\n--\n", `[{"pattern":"a"},null]`, `{"docs":[null]}`, "| Completed | 1 |\n## Tasks\n- a: b (DONE)", "\\|<b>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := parseLedger(debtFile, text); err == nil {
			require.Equal(t, text, l.String())
		}
		require.Equal(t, text, parseRow(text).String())
		require.Len(t, parseRow(tableLine(text, "x")).cells, 2)
		if patterns, err := parsePatterns(patternsFile, text); err == nil {
			again, err := parsePatterns(patternsFile, formatPatterns(patterns))
			require.NoError(t, err)
			require.Len(t, again, len(patterns))
		}
		_, _ = parseLog("sprint-001.md", text)
		_, _ = parseDocs(text)
		require.Contains(t, setSection(text, "a", "body\n"), "body")
		require.LessOrEqual(t, len(splitLines(Relevant(text, text))), relevantLines+newestLines)
	})
}
