package worktree

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

// The cases come from the first table in docs/clean.md. Scripts test the checks of the path, which need a disk.
func TestCleanRule(t *testing.T) {
	var (
		cleaned      = []Consent{Unnamed, Named, Discard}
		onlyNamed    = []Consent{Named, Discard}
		onlyDiscard  = []Consent{Discard}
		never        []Consent
		changedFiles = []string{"a.txt"}
	)
	for _, test := range []struct {
		name  string
		state state.State
		found facts
		// allowed lists the consents under which the task is cleaned. Under the others it is refused, for the reason.
		allowed []Consent
		reason  string
	}{
		{"has landed", state.Review, facts{landed: true}, cleaned, ""},
		{"is open and has landed", state.Open, facts{landed: true}, cleaned, ""},
		{"is empty", state.Review, facts{empty: true}, cleaned, ""},
		{"failed and is empty", state.Failed, facts{empty: true}, cleaned, ""},
		{"was marked done", state.Done, facts{unlandedWork: true, unlandedCommits: 1}, cleaned, ""},
		{"was being cleaned", state.CleanupFailed, facts{landed: true}, cleaned, ""},

		{"is open and still empty", state.Open, facts{empty: true}, onlyNamed, "no change yet"},
		{"has commits", state.Review, facts{unlandedWork: true, unlandedCommits: 2}, onlyNamed, "2 commit(s)"},
		{"has commits that cancel out", state.Review, facts{empty: true, unlandedCommits: 2}, onlyNamed, "2 commit(s)"},
		{"has work", state.MergeReady, facts{unlandedWork: true}, onlyNamed, "not landed"},
		{"has lost its folder", state.Done, facts{lostFolder: errors.New("its folder is gone")}, onlyNamed, "folder is gone"},

		{"is dirty", state.Review, facts{unlandedWork: true, uncommitted: changedFiles}, onlyDiscard, "a.txt"},
		{"was marked done and is dirty", state.Done, facts{uncommitted: changedFiles}, onlyDiscard, "a.txt"},
		{"is dirty in a submodule", state.Review, facts{landed: true, uncommittedInner: changedFiles}, onlyDiscard, "submodule"},
		{"is rebasing", state.Done, facts{paused: []pausedOperation{{name: "rebase"}}}, onlyDiscard, "rebase in progress"},
		{"is merging in a submodule", state.Review, facts{paused: []pausedOperation{{name: "merge", folder: "lib"}}}, onlyDiscard, "in lib"},

		{"is running", state.Running, facts{}, never, "has not finished"},
		{"waits for input", state.AwaitingInput, facts{}, never, "has not finished"},
		{"has yet to start", state.Todo, facts{}, never, "has not finished"},
		{"is paused", state.Paused, facts{}, never, "has not finished"},
		{"is locked", state.Done, facts{landed: true, locked: true}, never, "locked"},
		{"is cleaned", state.Cleaned, facts{}, never, "already cleaned"},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.found.task = &state.Task{ID: "000-001", State: test.state}
			for consent, name := range consentNames {
				err := test.found.refusal(consent)
				if slices.Contains(test.allowed, consent) {
					assert.NoError(t, err, name)
				} else {
					assert.ErrorContains(t, err, test.reason, name)
				}
			}
		})
	}
}

func TestGuardLogsItsDecision(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))

	_, err := new(Manager).Guard(t.Context(), &state.Task{ID: "000-001", State: state.Running}, Discard)
	assert.Error(t, err)
	assert.Contains(t, log.String(), `msg="clean refused" task=000-001 consent=discard reason="task 000-001 has not finished"`)

	_, err = new(Manager).Guard(t.Context(), &state.Task{ID: "000-002", State: state.Failed}, Unnamed)
	assert.NoError(t, err)
	assert.Contains(t, log.String(), `msg="clean allowed" task=000-002 consent=unnamed`)
}
