package ops

import (
	"errors"
	"net/http"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Failure is an error as a program is told it.
type Failure struct {
	What    string       `json:"error"`
	Hint    string       `json:"hint,omitempty"`
	Code    errcode.Code `json:"code,omitempty"`
	Notices []string     `json:"notices,omitempty"`
}

// Statuses says how each front end reports one code.
type Statuses struct{ Exit, HTTP int }

var statuses = map[errcode.Code]Statuses{
	errcode.Usage:          {2, http.StatusBadRequest},
	errcode.Invalid:        {1, http.StatusBadRequest},
	errcode.NeedsToken:     {1, http.StatusUnauthorized},
	errcode.Forbidden:      {1, http.StatusForbidden},
	errcode.NotFound:       {1, http.StatusNotFound},
	errcode.Busy:           {1, http.StatusConflict},
	errcode.Refused:        {1, http.StatusConflict},
	errcode.Untrusted:      {1, http.StatusConflict},
	errcode.NeedsDiscard:   {1, http.StatusConflict},
	errcode.PlanningFailed: {1, http.StatusInternalServerError},
	errcode.Damaged:        {1, http.StatusInternalServerError},
	errcode.Internal:       {1, http.StatusInternalServerError},
}

// StatusesOf is the one place that gives a code its exit status and its HTTP status.
func StatusesOf(code errcode.Code) Statuses { return statuses[code] }

// CodeOf says what kind of error it is. One with a hint is a refusal: the user
// can do something about it.
func CodeOf(err error) errcode.Code {
	var code errcode.Code
	switch {
	case errors.Is(err, errcode.Damaged):
		return errcode.Damaged
	case errors.As(err, &code):
		return code
	case errors.Is(err, state.ErrNotFound):
		return errcode.NotFound
	case errors.Is(err, state.ErrBusy):
		return errcode.Busy
	case errors.Is(err, config.ErrNotHarmless):
		return errcode.Forbidden
	case errors.As(err, new(*config.UntrustedError)):
		return errcode.Untrusted
	case errors.As(err, new(hinted)):
		return errcode.Refused
	}
	return errcode.Internal
}

type hinted interface{ Hint() string }

// Explain words an error for the caller, with the notices that came before it.
func (c *Caller) Explain(err error) Failure {
	failure := Failure{What: c.maskText(err.Error()), Code: CodeOf(err), Notices: c.TakeNotices()}
	var withHint hinted
	if errors.As(err, &withHint) {
		failure.Hint = withHint.Hint()
	}
	if failure.Code == errcode.Untrusted && c.role == MCP {
		// The usual hint would tell an agent how to skip the question.
		failure.Hint = "ask the user to read them, and to accept them with 'git deckent trust' in their own terminal"
	}
	return failure
}

// recoded is an error that keeps its text and its hint, and takes another code.
type recoded struct {
	error
	code errcode.Code
}

func (r recoded) Unwrap() []error { return []error{r.code, r.error} }

// refusalIsInvalid is for an operation whose refusals are all about its input.
func refusalIsInvalid(err error) error {
	if err == nil || CodeOf(err) != errcode.Refused {
		return err
	}
	return recoded{err, errcode.Invalid}
}

func invalid(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errcode.Invalid)
}

// unlessPartial turns an error into a notice if some of the work was done.
// The terminal can print a result and still fail, so it keeps the error.
func (c *Caller) unlessPartial(done int, err error) error {
	if err == nil || done == 0 || c.role == Terminal {
		return err
	}
	c.runner().Notice(state.Say("%v", err))
	return nil
}
