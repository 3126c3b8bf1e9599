package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

// turnError is why a turn failed. From exec, it has only a message.
type turnError struct {
	Message           string
	AdditionalDetails string
	// CodexErrorInfo is a name, or an object with a name as its one key.
	CodexErrorInfo json.RawMessage
}

func (e turnError) text() string {
	if e.AdditionalDetails == "" {
		return e.Message
	}
	return e.Message + ": " + e.AdditionalDetails
}

func (e turnError) failure(name string, resetsAt time.Time) *state.Failure {
	failure := &state.Failure{Kind: e.kind()}
	cause := "failed"
	switch failure.Kind {
	case state.FailureAuth:
		cause = "has no valid credentials (run 'codex login', or check its API key)"
	case state.FailureQuota:
		cause = "has reached a quota or rate limit"
		failure.ResetsAt = resetsAt
		if resetsAt.IsZero() {
			failure.ResetsAt = resetTimeIn(e.Message, time.Now())
		}
	case state.FailureNetwork:
		cause = "could not reach its model, because of the network or an outage"
	default:
	}
	failure.Message = fmt.Sprintf("%s %s: %s", name, cause, e.text())
	return failure
}

// kind goes by the HTTP status first, since Codex calls a 401 a failed connection.
func (e turnError) kind() state.FailureKind {
	text := strings.ToLower(string(e.CodexErrorInfo) + " " + e.text())
	mentions := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	status := 0
	if match := regexp.MustCompile(`(?:"httpstatuscode":|status:? )(\d{3})\b`).FindStringSubmatch(text); match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden,
		mentions(`"unauthorized"`, "missing environment variable", "sign in again"):
		return state.FailureAuth
	case status == http.StatusTooManyRequests, status == http.StatusPaymentRequired,
		mentions("limitexceeded", "usage limit", "quota exceeded"):
		return state.FailureQuota
	case status >= http.StatusInternalServerError:
		return state.FailureNetwork
	case status == 0 && mentions("connectionfailed", "connection failed", "disconnected", "error sending request",
		"internalservererror", "serveroverloaded", "high demand"):
		return state.FailureNetwork
	}
	return state.FailureWorker
}

type rateLimits struct{ Primary, Secondary *window }

type window struct {
	UsedPercent float64
	ResetsAt    int64
}

// resetsAt returns when the last of the exhausted windows is back.
func (l rateLimits) resetsAt() time.Time {
	var latest int64
	for _, w := range []*window{l.Primary, l.Secondary} {
		if w != nil && w.UsedPercent >= 100 {
			latest = max(latest, w.ResetsAt)
		}
	}
	return wire.Time(latest)
}

// resetTimeIn reads "Try again at Jan 2nd, 2027 3:04 PM", which is in local time
// and has no date if that is today. It rounds up, as the seconds are cut off.
func resetTimeIn(message string, now time.Time) time.Time {
	match := regexp.MustCompile(`again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)`).FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	const dayLayout = "Jan 2, 2006"
	day := match[1] + match[2]
	if day == "" {
		day = now.Format(dayLayout)
	}
	at, err := time.ParseInLocation(dayLayout+" 3:04 PM", day+" "+match[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute).UTC()
}

// endedEarly reports an exit before the end of the turn. Status 0 proves
// nothing: that is also how Codex exits on SIGTERM.
func endedEarly(job agent.Job, exit error) error {
	failure := &state.Failure{Kind: state.FailureWorker, Message: job.Name + " exited before it had finished its turn"}
	var ending *state.Failure
	if errors.As(exit, &ending) {
		failure.Message = ending.Message + ", before it had finished its turn"
		failure.Output = ending.Output
	}
	return failure
}
