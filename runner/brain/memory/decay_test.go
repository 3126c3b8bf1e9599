package memory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

// fourSprints leaves a resolved pattern, and debt that was resolved in sprint 1 and in sprint 2.
func fourSprints(t *testing.T) *Files {
	f := newFiles(t)
	for sprint := 1; sprint <= 4; sprint++ {
		finish(t, f, outcome(sprint, state.VerdictDone))
	}
	put(t, f, patternsFile, formatPatterns([]pattern{{Pattern: "old", Resolved: true}}))
	put(t, f, debtFile, debtHeader+"| a | x | | | | | true | sprint-001 | |\n| b | x | | | | | true | sprint-002 | |\n")
	return f
}

func TestDecayStopsWhenWithinBudget(t *testing.T) {
	// The patterns free 2 lines, the debt 1, and the logs 40.
	for over, want := range map[int][4]int{0: {}, 2: {1}, 3: {1, 1}, 4: {1, 1, 2}, 44: {1, 1, 2, 1}, 200: {1, 1, 2, 3}} {
		f := fourSprints(t)
		put(t, f, decisionsFile, strings.Repeat("mine\n", TotalLineBudget-f.Lines()+over))
		r, err := f.Decay("sprint-004", false)
		require.NoError(t, err)
		assert.Equal(t, want, [4]int{r.RemovedPatternCount, r.RemovedDebtCount, len(r.ArchivedSprints), r.RemovedMemoryCount}, over)
		assert.Equal(t, over < 200, r.LinesAfter <= TotalLineBudget, over)
	}
}

func TestForcedDecayArchives(t *testing.T) {
	f := fourSprints(t)
	r, err := f.Decay("", true)
	require.NoError(t, err)
	assert.Equal(t, []string{"sprint-001", "sprint-002"}, r.ArchivedSprints)
	assert.Contains(t, get(t, f, debtArchive), "| a   | x           |")
	assert.Contains(t, get(t, f, archiveDir+"/PATTERNS-ARCHIVE.md"), `"old"`)
	assert.Contains(t, get(t, f, archiveDir+"/"+retroArchive), "sprint-003 Retrospective")
	history, err := f.History()
	require.NoError(t, err)
	require.Len(t, history, 4)
	assert.True(t, history[0].Archived)
	assert.Equal(t, 4, f.LastSprintNumber())
}

func TestMemoryDecaySparesAPersonsText(t *testing.T) {
	const one, two, three = "## Sprint sprint-001 Learnings\n- a\n", "## Sprint sprint-002 Learnings\n- b\n", "## Sprint sprint-003 Learnings\n- c\n"
	f := newFiles(t)
	put(t, f, memoryFile, one+"\nMine.\n\n"+two)
	_, err := f.Decay("sprint-007", false)
	require.NoError(t, err)
	assert.Equal(t, "Mine.\n\n"+two, get(t, f, memoryFile))

	notes := strings.Repeat("mine\n", MemoryMaxLines)
	put(t, f, memoryFile, notes+two+three)
	_, err = f.Decay("sprint-003", false)
	require.NoError(t, err)
	assert.Equal(t, notes+three, get(t, f, memoryFile))
	assert.Equal(t, one+"\n"+two, get(t, f, archiveDir+"/MEMORY-ARCHIVE.md"))
}

func TestDecayTrimsOnlyOurRetrospective(t *testing.T) {
	for heading, want := range map[string]int{"Summary": RetroMaxLines, "My notes": RetroMaxLines + 2} {
		f := newFiles(t)
		put(t, f, retroFile, "# Sprint sprint-001 Retrospective\n## "+heading+"\n"+strings.Repeat("- x\n", RetroMaxLines))
		_, err := f.Decay("sprint-001", false)
		require.NoError(t, err)
		assert.Equal(t, want, f.lineCount(retroFile))
	}
}
