package gitea

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

const tokenHint = "set GITEA_TOKEN to a token of someone who may, with the scopes write:repository, read:issue and read:organization"

// explain turns the failure of a request about the subject into a refusal. It passes nil on.
func explain(response *sdk.Response, err error, subject string) error {
	if err == nil {
		return nil
	}
	// The HTTP client has explained its own failures.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	switch statusOf(response) {
	case 0, http.StatusOK, http.StatusCreated:
		return state.Refuse("Gitea's answer about %s cannot be read: %s", subject, reasonOf(err)).
			WithHint("run the same command again later").
			Because(forge.ErrUnreachable)
	case http.StatusUnauthorized, http.StatusForbidden:
		return state.Refuse("Gitea does not let your login do this in %s: %s", subject, reasonOf(err)).
			WithHint(tokenHint).
			Because(forge.ErrLogin)
	case http.StatusNotFound:
		return state.Refuse("Gitea has no %s, or hides it from your login", subject).
			WithHint("check the remote with 'git remote -v'; a private repository needs a login that may read it").
			Because(state.ErrNotFound)
	default:
		return state.Refuse("Gitea refused a request about %s: %s", subject, reasonOf(err))
	}
}

// statusOf is 0 if there was no answer.
func statusOf(response *sdk.Response) int {
	if response == nil {
		return 0
	}
	return response.StatusCode
}

// isHidden reports whether an explained error means that the user may not see a thing, or that it is not there.
func isHidden(err error) bool {
	return errors.Is(err, forge.ErrLogin) || errors.Is(err, state.ErrNotFound)
}

// reasonOf is why Gitea refused, in its own words and on one line.
func reasonOf(err error) string {
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}
