package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// failure is an error of HTTP itself, which has a status that no operation gives.
type failure struct {
	*state.Refusal
	status int
}

func (f failure) Unwrap() error { return f.Refusal }

func withStatus(status int, refusal *state.Refusal) error { return failure{refusal, status} }

func invalid(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errcode.Invalid)
}

func notFound(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errcode.NotFound)
}

func forbidden(format string, args ...any) *state.Refusal {
	return state.Refuse(format, args...).Because(errcode.Forbidden)
}

// plainNotFound is a reply that Deckent's scripts compare whole, so it has its text and nothing else.
type plainNotFound string

func (p plainNotFound) Error() string { return string(p) }

// missing gives "not found" the words that scripts compare it with.
func missing(err error, what string) error {
	if errors.Is(err, state.ErrNotFound) {
		return plainNotFound(what)
	}
	return err
}

// writeError takes the notices of the caller, who is nil before a request has one.
func writeError(w http.ResponseWriter, caller *ops.Caller, err error) {
	body := cmp.Or(caller, ops.NewCaller(ops.HTTPReader, "", ops.Options{})).Explain(err)
	status := ops.StatusesOf(body.Code).HTTP
	if own, ok := errors.AsType[failure](err); ok {
		status = own.status
	}
	if plain, ok := errors.AsType[plainNotFound](err); ok {
		status = http.StatusNotFound
		body = ops.Failure{What: string(plain)}
	}
	if body.Code == errcode.NeedsToken {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	data, _ := json.Marshal(body) // it has only texts
	writeJSON(w, status, data)
}
