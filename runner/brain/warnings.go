package brain

import (
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// A sprint's record keeps this many warnings, of this many characters each.
const (
	maxWarnings    = 50
	maxWarningSize = 2000
)

// warnings collects the notices that go into a sprint's record, for whoever was
// not there when it was planned or started.
type warnings struct {
	runner *runner.Runner
	quiet  bool // as in [PlanOptions]
	texts  []string
}

// give tells the user now, and keeps the message.
func (w *warnings) give(messages ...state.Message) {
	w.runner.Notice(messages...)
	w.keep(messages...)
}

// announce says what is under way. That is not worth keeping.
func (w *warnings) announce(message state.Message) {
	if !w.quiet {
		w.runner.Notice(message)
	}
}

// keep is for messages that the user has been given already.
func (w *warnings) keep(messages ...state.Message) {
	for _, message := range messages {
		w.texts = append(w.texts, fitToStore(message.String()))
	}
}

// after returns the earlier warnings and then these, each once. If there are too many, the newest stay.
func (w *warnings) after(earlier []string) (all []string) {
	for _, text := range slices.Concat(earlier, w.texts) {
		if !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all[max(0, len(all)-maxWarnings):]
}

// fitToStore is needed because a warning may quote an agent's output.
func fitToStore(text string) string {
	return fmt.Sprintf("%.*s", maxWarningSize, redact.Text(text))
}
