package verdict

import (
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// ApplyBlockers makes the task's verdict follow its open blockers: NO_GO while there is
// one, and otherwise what the rest of its evidence says.
func ApplyBlockers(task *state.Task) {
	evidence := task.Evidence
	if evidence == nil {
		return
	}
	if before := evidence.Unblocked; before != nil {
		task.Verdict = before.Verdict
		evidence.Reasons = before.Reasons
		evidence.Unblocked = nil
	}
	if blocked := BlockerReasons(task); len(blocked) > 0 {
		evidence.Unblocked = &state.Decision{Verdict: task.Verdict, Reasons: evidence.Reasons}
		evidence.Reasons = append(blocked, evidence.Reasons...)
		task.Verdict = state.VerdictNoGo
	}
}

// BlockerReasons says in short what each open blocker is about.
func BlockerReasons(task *state.Task) (reasons []string) {
	const longest = 200
	for _, blocker := range task.Blockers() {
		text := []rune(strings.TrimSuffix(strings.Join(strings.Fields(blocker.Text), " "), "."))
		if len(text) > longest {
			text = append(text[:longest], '…')
		}
		reason := state.Say("%s found a blocker in %s: %s", blocker.Author, wording.Place(blocker.Path, blocker.Line), string(text))
		if blocker.Path == "." {
			reason = state.Say("%s found a blocker: %s", blocker.Author, string(text))
		}
		reasons = append(reasons, reason.String())
	}
	return reasons
}
