package verdict

import (
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/opinion"
	"github.com/git-deckent/git-deckent/runner/internal/scratch"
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
	// Reviewer, if set, reads passing work in place of the configured one.
	Reviewer string
	// Program is the binary to copy into containers. Empty means this process's.
	Program string

	consult opinion.Consult
}

// NewJudge returns the judge that runs the settings' checks in a task's shell.
func NewJudge(repo *gitops.Repo, store *state.Store, settings *config.Config, shell *step.Shell, consult opinion.Consult) *Judge {
	return &Judge{Repo: repo, Store: store, Settings: settings, Shell: shell.ForScratch(settings), consult: consult}
}

// Pool returns the scratch checkouts.
func (j *Judge) Pool() scratch.Pool {
	return scratch.Pool{Repo: j.Repo, Store: j.Store, Settings: j.Settings, Launcher: j.Shell.Launcher}
}

// quiet is for other trees than the work's, so that the log shows the checks of one tree only.
func (j *Judge) quiet() *Judge {
	quiet := *j
	quiet.Shell = j.Shell.Quiet()
	return &quiet
}
