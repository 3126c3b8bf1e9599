// Package obstacle says why work cannot land and what would fix that, for a front end that
// has controls where a terminal has commands. Both travel in a refusal, as its kind.
package obstacle

import (
	"errors"

	"github.com/git-deckent/git-deckent/state"
)

// Obstacle is one reason why work cannot land.
type Obstacle struct {
	What     string   `json:"what"`
	Hint     string   `json:"hint,omitempty"`
	Remedies Remedies `json:"remedies,omitempty"`
}

// Remedy is one way past an obstacle.
type Remedy struct {
	Action Action         `json:"action"`
	Tasks  []state.TaskID `json:"tasks,omitempty"`
	// Path is the file for which to choose a side, and Target the branch to move a task to.
	Path   string `json:"path,omitempty"`
	Target string `json:"target,omitempty"`
}

// Action is what a remedy does.
type Action string

// These plan the landing again in another way. LandRest takes only the remedy's tasks.
const (
	LandRest        Action = "land-rest"
	LandForced      Action = "land-force"
	LandOnlyNew     Action = "land-only-new"
	LandAgain       Action = "land-again"
	LandSquashed    Action = "land-squash"
	LandOnBranch    Action = "land-branch"
	LandWithMessage Action = "land-message"
)

// These change the remedy's task. Resolve is for all of the landing's tasks.
const (
	Update        Action = "update"
	UpdateResolve Action = "update-resolve"
	UndoUpdate    Action = "undo-update"
	RedoUpdate    Action = "redo-update"
	Retarget      Action = "retarget"
	KeepTask      Action = "keep-task"
	KeepTarget    Action = "keep-target"
	Resolve       Action = "resolve"
)

// Review leads to a task that has to land first.
const Review Action = "review"

// For makes the action a remedy for the tasks.
func (a Action) For(tasks ...state.TaskID) Remedy { return Remedy{Action: a, Tasks: tasks} }

// Remedies is the kind of a refusal that has some.
type Remedies []Remedy

func (Remedies) Error() string { return "a refusal with remedies" }

// List is the kind of a refusal that is made of several.
type List []Obstacle

func (List) Error() string { return "a refusal with several obstacles" }

// Offer gives the refusal the remedies, and keeps its kind.
func Offer(refusal *state.Refusal, remedies ...Remedy) *state.Refusal {
	return refusal.Because(errors.Join(Remedies(remedies), refusal.Kind))
}

// Of describes one refusal.
func Of(refusal *state.Refusal) Obstacle {
	remedies, _ := errors.AsType[Remedies](refusal)
	return Obstacle{What: refusal.Error(), Hint: refusal.Hint(), Remedies: remedies}
}
