// Package executor runs a task's programs in a container: it makes the container, sends
// the work in, collects what comes of it, and deletes the container only after that.
package executor

import (
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// The paths in a container.
const (
	// Dir is the checkout. It is the same in every container, so that a conversation can go on in the next.
	Dir = resident.Dir
	// ResultFile is where the worker writes its result.
	ResultFile = resident.ResultFile
)

// Place says where a container is to be made, and for what.
type Place struct {
	// Name is the executor's.
	Name     string
	Settings config.Executor
	Repo     *gitops.Repo
	Store    *state.Store
	// Program is this binary, and Home the user's working tree whose settings apply.
	Program, Home string
	// Task is nil for a container that only tries the executor. That one has the secrets too.
	Task *state.Task
	// Warn tells the user of a problem, and Progress why the container is not ready yet. Either may be nil.
	Warn, Progress func(string)
	// Changed, if set, is told when the link is cut and when it is back.
	Changed func(connected bool)
}

// Worker is the agent that is to work in a container.
type Worker struct {
	Agent   string
	Program config.Agent
	// Reports is the folder of the result file, in the store.
	Reports string
}

// ImageOf returns the image that the place's containers have.
func ImageOf(place Place) (string, error) {
	if place.Settings.Problem != "" {
		return "", unusable(place.Name, place.Settings.Problem, "correct that, or see its settings with 'git deckent config'")
	}
	if place.Settings.Image == "" {
		return "", unusable(place.Name, "it has no image", "set one with 'git deckent config set executors."+place.Name+".image IMAGE'")
	}
	return place.Settings.Image, nil
}

func (p Place) warn(text string) {
	if p.Warn != nil {
		p.Warn(text)
	}
}

func (p Place) progress(text string) {
	if p.Progress != nil {
		p.Progress(text)
	}
}
