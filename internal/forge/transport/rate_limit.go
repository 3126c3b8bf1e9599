package transport

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// maxWait is the longest rate limit that a request waits out.
	maxWait = 2 * time.Minute
	// usualWait is what GitHub asks for after a limit whose answer names no time.
	usualWait = time.Minute
)

// endOfRateLimit reports whether the answer asks for a pause, and until when.
func endOfRateLimit(response *http.Response, content []byte) (until time.Time, limited bool) {
	status := response.StatusCode
	if status != http.StatusTooManyRequests && status != http.StatusForbidden && status != http.StatusServiceUnavailable {
		return time.Time{}, false
	}
	header := response.Header
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second), true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return byOurClock(date, header), true
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return byOurClock(time.Unix(reset, 0), header), true
	}
	limited = status == http.StatusTooManyRequests || status == http.StatusForbidden && bytes.Contains(content, []byte("rate limit"))
	return time.Now().Add(usualWait), limited
}

// byOurClock allows for a server whose clock differs from this machine's.
func byOurClock(moment time.Time, header http.Header) time.Time {
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		return moment
	}
	return time.Now().Add(moment.Sub(now))
}

func (t *Transport) noteRateLimit(until time.Time) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.quietUntil = until
	return t.rateLimited(until)
}

func (t *Transport) rateLimited(until time.Time) error {
	return state.Refuse("%s takes no more requests until %s", t.api.Host, until.Local().Format("2006-01-02 15:04:05 MST")).
		Because(forge.ErrRateLimited).WithHint("run the same command again then")
}

// waitForRateLimit sends nothing while a limit lasts, since a forge may ban those who go on.
func (t *Transport) waitForRateLimit(ctx context.Context) error {
	t.mutex.Lock()
	until := t.quietUntil
	t.mutex.Unlock()
	wait := time.Until(until)
	switch {
	case wait <= 0:
		return nil
	case wait > maxWait:
		return t.rateLimited(until)
	}
	t.notice(state.Say("%s asks for a pause; going on in %s", t.api.Host, wait.Round(time.Second)))
	return sleep(ctx, wait)
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
