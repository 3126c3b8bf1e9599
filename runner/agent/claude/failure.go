package claude

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// outcome judges a result. Its subtype is no guide: that says success after a failed call too.
func (t *turn) outcome(result line) error {
	if !result.IsError && cmp.Or(result.Reason, "completed") == "completed" {
		return nil
	}
	detail := cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Reason, result.Subtype)
	if result.IsError {
		return t.failure(classify(t.code, result.APIStatus), detail)
	}
	return t.failure(state.FailureWorker, result.Reason)
}

// classify takes Claude Code's code for a failed call, and the HTTP status if there was one.
func classify(code string, status int) state.FailureKind {
	switch {
	case code == "authentication_failed", status == http.StatusUnauthorized:
		return state.FailureAuth
	case code == "rate_limit", code == "billing_error", status == http.StatusTooManyRequests:
		return state.FailureQuota
	case code == "server_error", status >= http.StatusInternalServerError:
		return state.FailureNetwork
	}
	return state.FailureWorker
}

func cause(code string, status int) string {
	if status == 0 {
		return "no connection"
	}
	return fmt.Sprintf("HTTP %d, %s", status, strings.ReplaceAll(code, "_", " "))
}

func (t *turn) failure(kind state.FailureKind, detail string) *state.Failure {
	failure := &state.Failure{Kind: kind}
	switch kind {
	case state.FailureAuth:
		failure.Message = fmt.Sprintf("Claude Code has no valid credentials (%s); run 'claude auth login', or check ANTHROPIC_API_KEY", detail)
	case state.FailureQuota:
		failure.Message = "Claude Code is out of quota: " + detail
		failure.ResetsAt = t.resets
	case state.FailureNetwork:
		failure.Message = "Claude Code could not reach its model: " + detail
	default:
		failure.Message = "Claude Code failed: " + detail
	}
	return failure
}

// earlyExit is the failure of a process that ended with no result, which it can do with status 0.
func earlyExit(exit error) error {
	failure := &state.Failure{Kind: state.FailureWorker, Message: "Claude Code ended before it finished its turn"}
	if exit != nil {
		failure.Message += ": " + exit.Error()
	}
	if ended := new(state.Failure); errors.As(exit, &ended) {
		failure.Output = ended.Output
	}
	return failure
}
