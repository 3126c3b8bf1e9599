package message

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func taskWith(title string, runs ...state.Run) *state.Task {
	return &state.Task{ID: "000-001", Brief: state.Brief{Title: title}, Runs: runs}
}

func run(attempt int, account state.Account) state.Run {
	return state.Run{Attempt: attempt, Accounts: []state.Account{account}}
}

func TestTheRule(t *testing.T) {
	first := run(1, state.Account{Summary: "Did it.", Notes: "A note."})
	proposing := run(1, state.Account{Summary: "Did it.", CommitMessage: "feat: it\nBecause."})
	fix := run(2, state.Account{Summary: "Fixed.", CommitMessage: "Fix the test"})
	reply := run(1, state.Account{CommitMessage: "feat: more"})
	resolution := run(1, state.Account{Summary: "Kept both.", CommitMessage: "Resolve"})
	resolution.Resolves = true
	undone := reply
	undone.Undone = true

	for name, c := range map[string]struct {
		runs []state.Run
		want string
	}{
		"hand work":             {nil, "Title"},
		"summary":               {[]state.Run{first}, "Title\n\nDid it."},
		"notes":                 {[]state.Run{run(1, state.Account{Notes: "A note."})}, "Title\n\nA note."},
		"a fix adds":            {[]state.Run{first, fix}, "Title\n\nDid it.\n\nFixed."},
		"a resolution does not": {[]state.Run{first, resolution}, "Title\n\nDid it."},
		"proposal stands":       {[]state.Run{proposing, resolution, undone, fix}, "feat: it\n\nBecause."},
		"a reply replaces it":   {[]state.Run{proposing, reply}, "feat: more"},
		"blank proposal":        {[]state.Run{run(1, state.Account{CommitMessage: "\x07\u202e\n"})}, "Title"},
	} {
		assert.Equal(t, c.want, Of(taskWith("Title", c.runs...)), name)
	}
	assert.Equal(t, "Task 000-001", Of(taskWith("\x07")))
}

func TestWrapLeavesCodeAndKeepsLists(t *testing.T) {
	long := strings.TrimSpace(strings.Repeat("word ", 16))
	code := "    " + long + "\n```\n" + long + "\n```\n" + strings.Repeat("x", 90)
	assert.Equal(t, code, wrap(code))
	assert.Equal(t, "- "+long[:69]+"\n  word word", wrap("- "+long))
}

func TestNoTextForgesOrSteers(t *testing.T) {
	pieces := []string{
		"Deckent-Task:", "Deckent-", "Task:", "Task", ":", " 000-002", "\n", "\r", "\t", " ", "\x00", "\x1b", "[31m", "]0;", "\a", "\x7f", "\u009b",
		"\u202e", "\u2066", "\u200f", "\u061c", "\u200b", "\u2028", "\ufeff", "\xff", "\xc2", "\x9b", "---", "diff -", "é", strings.Repeat("x", 68),
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 3000 {
		task := taskWith(text(), run(1, state.Account{Summary: text(), CommitMessage: text()}))
		made := Signed(task)
		require.True(t, utf8.ValidString(made), "%q", made)
		require.Equal(t, 1, strings.Count(made, "Deckent-Task:"), "%q", made)
		require.False(t, strings.ContainsFunc(made, func(r rune) bool {
			return r < ' ' && r != '\n' || r >= 0x7f && r < 0xa0 || r == 0x2028 || unicode.Is(unicode.Bidi_Control, r)
		}), "%q", made)
		lines := strings.Split(made, "\n")
		require.NotEmpty(t, strings.TrimSpace(lines[0]), "%q", made)
		require.Empty(t, lines[1], "%q", made)
		require.NotContains(t, made, "\n---")
		require.NotContains(t, made, "\ndiff -")
	}
}

func TestAMessageHasNoCredentialAndNoLocalFolder(t *testing.T) {
	folder := filepath.FromSlash("/home/ann/task")
	task := taskWith("Revoke ghp_4fT9xLq27ZbV0mKd81RsWc53YhNe6UaGjP0o", run(1, state.Account{Summary: "See " + filepath.Join(folder, "a.go")}))
	task.Path = folder
	assert.Equal(t, "Revoke [REDACTED]\n\nSee a.go", Of(task))
}
