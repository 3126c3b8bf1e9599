package transport

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// reply is one answer of a server that exists only in memory. Status 0 is a broken connection.
type reply struct {
	status int
	header []string
	body   string
}

// server gives its replies in turn, and repeats the last.
type server struct {
	replies []reply
	got     []*http.Request
	bodies  []string
}

func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	next := s.replies[min(len(s.got), len(s.replies)-1)]
	s.got = append(s.got, request)
	if request.Body != nil {
		body, _ := io.ReadAll(request.Body)
		s.bodies = append(s.bodies, string(body))
	}
	if next.status == 0 {
		return nil, net.ErrClosed
	}
	header := http.Header{"Content-Type": {"application/json"}}
	for _, line := range next.header {
		name, value, _ := strings.Cut(line, ": ")
		header.Set(name, value)
	}
	return &http.Response{StatusCode: next.status, Status: fmt.Sprint(next.status), Header: header, Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

func newClient(replies ...reply) (*http.Client, *server) {
	served := &server{replies: replies}
	carrier := New(&url.URL{Scheme: "https", Host: "forge.test"}, Login{Header: "Bearer secret", Source: "A_TOKEN"}, func(state.Message) {})
	carrier.next = served
	return &http.Client{Transport: carrier}, served
}

func ask(ctx context.Context, client *http.Client, method string) (string, error) {
	request, _ := http.NewRequestWithContext(ctx, method, "https://forge.test/pulls", strings.NewReader("text"))
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body)), err
}

func TestWhatIsTriedAgain(t *testing.T) {
	ok := reply{status: 200, body: "ok"}
	// The server's clock is years ahead of the test's.
	date := "Date: Mon, 01 Jan 2024 00:00:00 GMT"
	usedUp := func(seconds int) []string {
		return []string{date, "X-RateLimit-Remaining: 0", fmt.Sprint("X-RateLimit-Reset: ", 1704067200+seconds)}
	}
	for name, c := range map[string]struct {
		method  string
		replies []reply
		want    string
		wantErr error
		sent    int
		waited  time.Duration
	}{
		"seconds to wait":      {"POST", []reply{{429, []string{"Retry-After: 7"}, ""}, ok}, "200 ok", nil, 2, 7 * time.Second},
		"a date to wait for":   {"GET", []reply{{503, []string{date, "Retry-After: Mon, 01 Jan 2024 00:00:09 GMT"}, ""}, ok}, "200 ok", nil, 2, 9 * time.Second},
		"a limit that ends":    {"GET", []reply{{403, usedUp(30), ""}, ok}, "200 ok", nil, 2, 30 * time.Second},
		"a limit with no time": {"GET", []reply{{403, nil, "a secondary rate limit"}, ok}, "200 ok", nil, 2, time.Minute},
		"a long limit":         {"GET", []reply{{403, usedUp(3000), ""}, ok}, "", forge.ErrRateLimited, 1, 0},
		"an endless limit":     {"GET", []reply{{429, []string{"Retry-After: 1"}, ""}}, "", forge.ErrRateLimited, 4, 3 * time.Second},
		"a plain refusal":      {"GET", []reply{{403, nil, "no"}}, "403 no", nil, 1, 0},
		"a refused login":      {"GET", []reply{{401, nil, ""}}, "", forge.ErrLogin, 1, 0},
		"a read that fails":    {"GET", []reply{{502, nil, ""}, {}, ok}, "200 ok", nil, 3, 500 * time.Millisecond},
		"a forge that is down": {"GET", []reply{{}}, "", forge.ErrUnreachable, 4, 1400 * time.Millisecond},
		"a write that fails":   {"POST", []reply{{502, nil, ""}, ok}, "", forge.ErrUnreachable, 1, 0},
		"a lost answer":        {"POST", []reply{{}, ok}, "", forge.ErrUnreachable, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, served := newClient(c.replies...)
				began := time.Now()
				got, err := ask(t.Context(), client, c.method)
				assert.ErrorIs(t, err, c.wantErr)
				assert.Equal(t, c.want, got)
				assert.Len(t, served.got, c.sent)
				assert.Equal(t, c.waited, time.Since(began))
				assert.Equal(t, "text", served.bodies[c.sent-1])
			})
		})
	}
}

func TestNothingIsSentDuringALongRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, served := newClient(reply{429, []string{"Retry-After: 3600"}, ""}, reply{status: 200})
		for range 3 {
			_, err := ask(t.Context(), client, "GET")
			require.ErrorIs(t, err, forge.ErrRateLimited)
		}
		assert.Len(t, served.got, 1)
		time.Sleep(time.Hour)
		_, err := ask(t.Context(), client, "GET")
		assert.NoError(t, err)
	})
}

func TestAnUnchangedAnswerIsNotSentAgain(t *testing.T) {
	client, served := newClient(reply{200, []string{`ETag: "1"`}, "first"}, reply{status: 304}, reply{200, []string{`ETag: "2"`}, "second"}, reply{status: 304})
	for _, want := range []string{"200 first", "200 first", "200 second", "200 second"} {
		got, err := ask(t.Context(), client, "GET")
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for i, want := range []string{"", `"1"`, `"1"`, `"2"`} {
		assert.Equal(t, want, served.got[i].Header.Get("If-None-Match"))
	}
}

func TestTheLoginStaysWithItsHost(t *testing.T) {
	for location, want := range map[string]string{
		"https://forge.test/moved":      "Bearer secret",
		"https://logs.forge.test/1":     "",
		"https://forge.test:8443/1":     "",
		"https://forge.test.other.test": "",
	} {
		client, served := newClient(reply{302, []string{"Location: " + location}, ""}, reply{status: 200})
		_, err := ask(t.Context(), client, "GET")
		require.NoError(t, err)
		assert.Equal(t, "Bearer secret", served.got[0].Header.Get("Authorization"))
		assert.Equal(t, want, served.got[1].Header.Get("Authorization"), location)
	}

	client, served := newClient(reply{302, []string{"Location: http://forge.test/plain"}, ""})
	_, err := ask(t.Context(), client, "GET")
	require.ErrorContains(t, err, "plain HTTP")
	assert.Len(t, served.got, 1)
}

func TestAnAnswerHasALimit(t *testing.T) {
	client, _ := newClient(reply{200, nil, strings.Repeat(" ", maxAnswerBytes+1)})
	_, err := ask(t.Context(), client, "GET")
	assert.ErrorContains(t, err, "longer than 32 MiB")
}
