package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// explain turns the failure of a request about the subject into a refusal. It passes nil on.
func explain(err error, subject string) error {
	if err == nil {
		return nil
	}
	// The HTTP client has explained its own failures. The address is left out, since a log's holds a signature.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	if _, refused := errors.AsType[*state.Refusal](err); refused || errors.Is(err, context.Canceled) {
		return err
	}
	if isRateLimit(err) {
		return state.Refuse("GitHub's rate limit is used up").
			WithHint("run the same command again later").
			Because(forge.ErrRateLimited)
	}

	switch statusOf(err) {
	case 0: // the answer broke off, or is not GitHub's
		return state.Refuse("GitHub's answer about %s cannot be read: %s", subject, err.Error()).
			WithHint("run the same command again later").
			Because(forge.ErrUnreachable)
	case http.StatusUnauthorized, http.StatusForbidden:
		return state.Refuse("GitHub does not let your token do this in %s: %s", subject, reasonOf(err)).
			WithHint("set GH_TOKEN to a token of someone who may, with the scope 'repo'").
			Because(forge.ErrLogin)
	case http.StatusNotFound:
		return state.Refuse("GitHub has no %s, or hides it from your token", subject).
			WithHint("check the remote with 'git remote -v'; a private repository needs a token with the scope 'repo'").
			Because(state.ErrNotFound)
	case http.StatusGone:
		return state.Refuse("GitHub no longer has %s: %s", subject, reasonOf(err)).Because(state.ErrNotFound)
	default:
		return state.Refuse("GitHub refused a request about %s: %s", subject, reasonOf(err))
	}
}

func isRateLimit(err error) bool {
	_, primary := errors.AsType[*gh.RateLimitError](err)
	_, secondary := errors.AsType[*gh.AbuseRateLimitError](err)
	return primary || secondary
}

// statusOf is the HTTP status with which GitHub refused, or 0 for any other outcome.
func statusOf(err error) int {
	if reply, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return reply.Response.StatusCode
	}
	return 0
}

// says reports whether GitHub refused with these words, which are in lower case. It has no codes for most reasons.
func says(err error, words string) bool {
	return strings.Contains(strings.ToLower(reasonOf(err)), words)
}

// reasonOf is why GitHub refused, in its own words and on one line.
func reasonOf(err error) string {
	reply, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return ""
	}
	var details []string
	for _, detail := range reply.Errors {
		if detail.Message != "" {
			details = append(details, detail.Message)
		} else {
			details = append(details, detail.Field+" "+detail.Code)
		}
	}
	reason := cmp.Or(strings.Join(details, "; "), reply.Message, reply.Response.Status)
	words := strings.FieldsFunc(reason, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}
