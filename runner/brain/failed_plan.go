package brain

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state/config"
)

// FailedPlan says why the last try to plan the directives gave no plan.
type FailedPlan struct {
	Problem string    `json:"problem"`
	Hint    string    `json:"hint,omitempty"`
	At      time.Time `json:"at"`
	// Digest identifies the directives.
	Digest string `json:"digest"`
}

// failedPlanFile does not end in .json, which would make it a sprint's record.
func (b *Brain) failedPlanFile() string { return b.store.Path("sprints", "planning.failed") }

// recordPlanning keeps why planning failed, or forgets an earlier failure. An agent may plan
// for minutes, and whoever asked for the plan may have gone by then.
func (b *Brain) recordPlanning(ctx context.Context, document *directives.Document, failure error) {
	var err error
	switch {
	case failure == nil:
		err = os.Remove(b.failedPlanFile())
	case ctx.Err() != nil, errors.As(failure, new(*config.UntrustedError)):
		return // nothing was tried to its end
	default:
		failed := FailedPlan{Problem: fitToStore(failure.Error()), Hint: hintOf(failure), At: time.Now().UTC(), Digest: document.Digest}
		data, _ := json.Marshal(failed) // it has only texts and a time
		if err = b.store.MakeDir("sprints"); err == nil {
			err = os.WriteFile(b.failedPlanFile(), data, 0o600)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("record how planning went", "error", err)
	}
}

// failedPlanOf returns nil unless the last try to plan was of these directives, and failed.
func (b *Brain) failedPlanOf(document *directives.Document) *FailedPlan {
	var failed FailedPlan
	data, _ := os.ReadFile(b.failedPlanFile()) // mostly there is none
	if json.Unmarshal(data, &failed) != nil || failed.Digest != document.Digest {
		return nil
	}
	return &failed
}

func hintOf(err error) string {
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) {
		return hinted.Hint()
	}
	return ""
}
