package verdict

import (
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Judge runs checks, and judges tasks by them. Only [NewJudge] builds one.
type Judge struct {
	Repo     *gitops.Repo
	Store    *state.Store
	Settings *config.Config
	Shell    *step.Shell
	// Fresh runs checks even on a tree that has passed them before.
	Fresh bool
}

// NewJudge returns the judge that runs the settings' checks in a task's shell.
func NewJudge(repo *gitops.Repo, store *state.Store, settings *config.Config, shell *step.Shell) *Judge {
	return &Judge{Repo: repo, Store: store, Settings: settings, Shell: shell}
}
