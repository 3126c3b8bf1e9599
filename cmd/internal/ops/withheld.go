package ops

import (
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// Withheld says why some actions that would apply are not offered, and what to do about it.
type Withheld struct {
	Actions []Action `json:"actions"`
	Failure
}

var errUntrusted = state.Refuse("nothing runs until you accept this project's commands").Because(errcode.Untrusted).
	WithHint("read and accept them with 'git deckent trust'")

// withheldFromTask leaves out the actions that are never for this kind of caller.
func (c *Caller) withheldFromTask(task *Task) []Withheld {
	ifTrusted := task.facts
	ifTrusted.untrusted = false
	var withheld []Withheld
	for _, action := range actionsFor(ifTrusted) {
		denied := accessTo[action].check(c.role)
		switch {
		case task.Can(action), denied != nil && !errors.Is(denied, ErrNeedsToken):
			continue
		case action == ActionReply && c.checkMayReply(task.Task) != nil:
			withheld = withhold(withheld, action, c.checkMayReply(task.Task))
		case denied != nil:
			withheld = withhold(withheld, action, denied)
		default:
			withheld = withhold(withheld, action, errUntrusted)
		}
	}
	return withheld
}

// withheldFromSprint compares the offer with what the token would give in a trusted project.
func (c *Caller) withheldFromSprint(sprint sprintFacts) []Withheld {
	offered := c.sprintActions(sprint)
	sprint.untrusted = false
	ifTrusted := c.sprintActions(sprint)
	withToken := &Caller{role: HTTPWithToken}
	var withheld []Withheld
	for _, action := range withToken.sprintActions(sprint) {
		switch {
		case slices.Contains(offered, action):
			continue
		case slices.Contains(ifTrusted, action):
			withheld = withhold(withheld, action, errUntrusted)
		case c.role == HTTP || c.role == HTTPReader:
			withheld = withhold(withheld, action, ErrNeedsToken)
		}
	}
	return withheld
}

// withhold keeps the actions that are refused for one reason together.
func withhold(withheld []Withheld, action Action, refusal error) []Withheld {
	code := CodeOf(refusal)
	if i := slices.IndexFunc(withheld, func(known Withheld) bool { return known.Code == code }); i >= 0 {
		withheld[i].Actions = append(withheld[i].Actions, action)
		return withheld
	}
	return append(withheld, Withheld{Actions: []Action{action}, Failure: failureOf(refusal)})
}

// failureOf words a refusal that was only foreseen, so it takes none of the caller's notices.
func failureOf(refusal error) Failure {
	failure := Failure{What: refusal.Error(), Code: CodeOf(refusal)}
	var withHint hinted
	if errors.As(refusal, &withHint) {
		failure.Hint = withHint.Hint()
	}
	return failure
}
