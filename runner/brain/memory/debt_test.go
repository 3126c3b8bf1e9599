package memory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

const openRow = "| debt-001-001 | Slow | 001-001 | sprint-001 | NORMAL | 0 | false | - | - |\n"

func TestDebtEscalates(t *testing.T) {
	f := newFiles(t)
	finish(t, f, outcome(1, state.VerdictTechDebt))
	for i, want := range []state.Priority{"NORMAL", "HIGH", "CRITICAL", "CRITICAL"} {
		finish(t, f, outcome(i+2))
		assert.Equal(t, want, f.Read().Debt[0].Priority)
		assert.Equal(t, i+1, f.Read().Debt[0].SprintsOpen)
	}
}

func TestPayingDebt(t *testing.T) {
	for verdict, want := range map[state.Verdict]DebtCounts{state.VerdictDone: {Resolved: 1}, state.VerdictTechDebt: {Open: 1}, state.VerdictNoGo: {Open: 1}} {
		f := newFiles(t)
		o := outcome(2, verdict)
		put(t, f, debtFile, debtHeader+openRow)
		o.Tasks[0].DebtID = "debt-001-001"
		assert.Equal(t, want, finish(t, f, o), verdict)
		wasOpen, err := f.ResolveDebt("debt-001-001", "sprint-003")
		require.NoError(t, err)
		assert.Equal(t, want.Open == 1, wasOpen)
	}
}

func TestDebtKeepsWhatAPersonAdded(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	const head = "# Ours\n\n| Team | id | Description | Sprint | Priority | Open | Resolved | Fixed In |\n|-|-|-|-|-|-|-|-|\n"
	const tail = "\nProse.\n\n| A | B |\n|-|-|\n| 1 | 2 |"
	f := newFiles(t)
	o := outcome(2, state.VerdictTechDebt)
	o.Tasks[0].Title = "a|b\n<i>\x1b\\"
	put(t, f, debtFile, crlf(head+"|db|mine|x \\| y|-|critical|1|no||\n"+tail))
	finish(t, f, o)
	assert.Equal(t, crlf(head+"|db|mine|x \\| y|-|critical| 2 |no||\n"+
		`| | debt-002-001 | a\|b \<i\> \\: why | sprint-002 | NORMAL | 0 | false | - |`+"\n"+tail+"\n\n"+agedMarker+"sprint-002 -->\n"), get(t, f, debtFile))
	assert.Equal(t, `a|b <i> \: why`, f.Read().Debt[1].Description)
}

func TestDebtAsPeopleSaveIt(t *testing.T) {
	clean := debtHeader + openRow
	for _, text := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\n\n"), strings.ReplaceAll(clean, "\n", "  \r\n"), strings.TrimSpace(clean),
		"```\n" + clean + "```\n" + clean, debtHeader + "Urgent:\n" + openRow, debtHeader + strings.Trim(openRow, "|\n"),
	} {
		f := newFiles(t)
		put(t, f, debtFile, text)
		assert.Equal(t, []Debt{{ID: "debt-001-001", Description: "Slow", OriginTaskID: "001-001", OriginSprintID: "sprint-001", Priority: "NORMAL"}}, f.Read().Debt, text)
	}
}

func TestBrokenDebtIsNamedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		debtHeader + strings.Replace(openRow, "Slow", "a | b", 1):  "DEBT.md:3: the row has more cells",
		debtHeader + strings.Replace(openRow, "NORMAL", "soon", 1): "DEBT.md:3: Priority",
		debtHeader + strings.Replace(openRow, " 0 ", " -1 ", 1):    "DEBT.md:3: Open",
		strings.ReplaceAll(debtHeader+openRow, "\n", "\r"):         "DEBT.md:1: lines end in a bare carriage return",
		debtHeader + "<<<<<<< HEAD\n":                              "DEBT.md:3: a merge conflict",
		"| ID | Description |\n":                                   `DEBT.md:1: the table has no column "Sprint"`,
		openRow:                                                    "DEBT.md:1: this debt is not under",
	} {
		f := newFiles(t)
		o := outcome(2, state.VerdictTechDebt)
		put(t, f, debtFile, text)
		_, err := f.SettleDebt(o)
		require.ErrorContains(t, err, want)
		assert.Equal(t, text, get(t, f, debtFile))
		assert.Len(t, f.Read().Problems, 1)
		require.NoError(t, f.WriteRetrospective(o))
	}
}

// After a crash a row may be in both files, each with its own padding.
func TestDebtIsArchivedOnce(t *testing.T) {
	f := newFiles(t)
	for range 2 {
		put(t, f, debtFile, debtHeader+strings.Replace(openRow, "false", "true", 1))
		_, _, err := f.ArchiveDebt()
		require.NoError(t, err)
	}
	assert.Equal(t, 1, strings.Count(get(t, f, debtArchive), "debt-001-001"))
}
