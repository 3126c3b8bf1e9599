// Package transport carries a forge client's requests. It gives the login to the forge's
// own host alone, waits out short rate limits, and asks only for what has changed.
package transport

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// answerLimit is how long a server has to begin its answer, and requestLimit to finish it.
	answerLimit  = 30 * time.Second
	requestLimit = 2 * time.Minute
	// maxTries is how often one request is sent.
	maxTries = 4
)

// Login is how the user is known to a forge.
type Login struct {
	// Header is the value of Authorization, or empty to send none.
	Header string
	// Source names where it came from, and Remedy says what to do if it is refused.
	Source string
	Remedy state.Message
}

// Transport is an [http.RoundTripper]. Its errors are refusals, of the kinds in package forge.
type Transport struct {
	api    *url.URL
	login  Login
	notice func(state.Message)
	next   http.RoundTripper
	cache  cache

	mutex sync.Mutex
	// quietUntil is when the forge's rate limit ends.
	quietUntil time.Time
}

// New makes the transport for the forge whose API is at that address.
func New(api *url.URL, login Login, notice func(state.Message)) *Transport {
	next := http.DefaultTransport.(*http.Transport).Clone()
	next.ResponseHeaderTimeout = answerLimit
	return &Transport{api: api, login: login, notice: notice, next: next}
}

// IsPrivate reports whether nobody else can read what is sent to the address.
func IsPrivate(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	isLoopback := ip.IsLoopback() || address.Hostname() == "localhost"
	return address.Scheme == "https" || address.Scheme == "http" && isLoopback
}

// RoundTrip sends a request again after a rate limit. After any other failure it repeats only
// a GET, since a write may have been carried out although its answer was lost.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if !IsPrivate(request.URL) {
		return nil, state.Refuse("the forge points to %s over plain HTTP, which is only for this machine", request.URL.Host).
			WithHint("ask whoever runs the forge to correct its address")
	}
	for try := 1; ; try++ {
		if err := t.waitForRateLimit(ctx); err != nil {
			return nil, err
		}
		response, err := t.send(request)
		switch {
		case err == nil:
			return response, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case try == maxTries:
			return nil, err
		case errors.Is(err, forge.ErrRateLimited):
		case errors.Is(err, forge.ErrUnreachable) && request.Method == http.MethodGet:
			if err := sleep(ctx, time.Duration(try*try)*100*time.Millisecond); err != nil {
				return nil, err
			}
		default:
			return nil, err
		}
	}
}

// send makes one try, and turns each failure that all forges have in common into an error.
func (t *Transport) send(original *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(original.Context(), requestLimit)
	request := original.Clone(ctx)
	if original.GetBody != nil {
		request.Body, _ = original.GetBody() // it is in memory
	}
	// A redirect, as to a log, may lead anywhere.
	signed := t.login.Header != "" && request.URL.Scheme == t.api.Scheme && request.URL.Host == t.api.Host
	if signed {
		request.Header.Set("Authorization", t.login.Header)
	}
	known := t.cache.askIfChanged(request)

	response, err := t.next.RoundTrip(request)
	if err != nil {
		cancel()
		return nil, unreachable(request.URL.Host, err)
	}
	slog.Debug("forge", "method", request.Method, "host", request.URL.Host, "path", request.URL.Path, "status", response.StatusCode)
	response.Body = endingBody{response.Body, cancel}
	response.Request = original // which has no login
	content, err := readJSON(response)
	if err == nil {
		err = t.failureOf(response, content, signed)
	}
	if err != nil {
		response.Body.Close()
		return nil, err
	}
	return t.cache.complete(response, content, known), nil
}

func (t *Transport) failureOf(response *http.Response, content []byte, signed bool) error {
	if until, limited := endOfRateLimit(response, content); limited {
		return t.noteRateLimit(until)
	}
	if response.StatusCode >= http.StatusInternalServerError {
		return unreachable(response.Request.URL.Host, errors.New(response.Status))
	}
	if response.StatusCode == http.StatusUnauthorized && signed {
		refusal := state.Refuse("%s has refused the login from %s", t.api.Host, t.login.Source).Because(forge.ErrLogin)
		refusal.Next = t.login.Remedy
		return refusal
	}
	return nil
}

func unreachable(host string, cause error) error {
	return state.Refuse("%s cannot be reached: %s", host, cause.Error()).Because(forge.ErrUnreachable).
		WithHint("run the same command again when it is back")
}

// endingBody ends its request's time limit when it is closed.
type endingBody struct {
	io.ReadCloser
	end context.CancelFunc
}

func (b endingBody) Close() error {
	defer b.end()
	return b.ReadCloser.Close()
}
