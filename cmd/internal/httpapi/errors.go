package httpapi

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// failure is the body of every reply that is not a success.
type failure struct {
	What   string `json:"error"`
	Next   string `json:"hint,omitempty"`
	status int
}

func fail(status int, format string, args ...any) *failure {
	return &failure{What: fmt.Sprintf(format, args...), status: status}
}

func invalid(format string, args ...any) *failure {
	return fail(http.StatusBadRequest, format, args...)
}

func (f *failure) Error() string { return f.What }

func (f *failure) hint(next string) *failure {
	f.Next = next
	return f
}

// failureOf is the one place that gives an error its status. One with a hint is
// a refusal: the user can do something about it.
func failureOf(err error) *failure {
	if known := new(failure); errors.As(err, &known) {
		return known
	}
	failed := fail(http.StatusInternalServerError, "%v", err)
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) {
		failed.status = http.StatusConflict
		failed.Next = hinted.Hint()
	}
	switch {
	case errors.Is(err, state.ErrNotFound):
		failed.status = http.StatusNotFound
	case errors.Is(err, config.ErrNotHarmless):
		failed.status = http.StatusForbidden
	}
	return failed
}

// blame makes a refusal the fault of the request.
func blame(err error) error {
	if err == nil {
		return nil
	}
	failed := failureOf(err)
	if failed.status == http.StatusConflict {
		failed.status = http.StatusBadRequest
	}
	return failed
}

// missing gives "not found" the words that scripts compare it with.
func missing(err error, what string) error {
	if errors.Is(err, state.ErrNotFound) {
		return fail(http.StatusNotFound, "%s", what)
	}
	return err
}

func writeError(w http.ResponseWriter, err error) {
	failed := failureOf(err)
	_ = writeJSON(w, failed.status, failed) // two strings always marshal
}
