package supervisor

import (
	"log/slog"
	"sync"

	"github.com/git-deckent/git-deckent/state"
)

// LogFile is where a run's supervisor logs.
func LogFile(store *state.Store, runID string) string { return store.RunPath(runID, "supervisor.log") }

// failedWrites logs the writes whose failure must not stop a run. It is safe for concurrent use.
type failedWrites struct {
	mu    sync.Mutex
	kinds map[string]bool
}

// check logs err, if it is one. A write that keeps failing, as each event's does on
// a full disk, is an error the first time and a debug line after that.
func (w *failedWrites) check(what string, err error) {
	if err == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.kinds[what] {
		slog.Debug("a write failed again", "write", what, "error", err)
		return
	}
	if w.kinds == nil {
		w.kinds = map[string]bool{}
	}
	w.kinds[what] = true
	slog.Error("a write failed", "write", what, "error", err)
}

func (w *failedWrites) happened() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.kinds) > 0
}
