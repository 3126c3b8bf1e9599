package httpapi

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/peer"
)

// roleOf says what a request may do, by whether it carries the token.
func (s *server) roleOf(r *http.Request) ops.Role {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got := sha256.Sum256([]byte(given))
	want := sha256.Sum256([]byte(s.Token.Secret))
	switch {
	case strings.EqualFold(scheme, "Bearer") && given != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1:
		return ops.HTTPWithToken
	case s.Token.Always:
		return ops.HTTPReader
	}
	return ops.HTTP
}

// tellOfToken lets a page learn from any reply that its token is that of an earlier server.
func (c *call) tellOfToken() {
	switch {
	case c.role == ops.HTTPWithToken:
		c.writer.Header().Set("Deckent-Token", "accepted")
	case c.request.Header.Get("Authorization") != "":
		c.writer.Header().Set("Deckent-Token", "refused")
	}
}

// strangerKey holds, in a connection's context, a func that reports whether another user made it.
type strangerKey struct{}

// noteStranger asks the system once for each connection, and only if a request lacks the token.
func noteStranger(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, strangerKey{}, sync.OnceValue(func() bool { return peer.IsStranger(connection) }))
}

// admit refuses a request that cannot succeed without the token, before its body is read.
func (c *call) admit(route Route) error {
	isStranger := c.request.Context().Value(strangerKey{}).(func() bool)
	switch {
	case c.role == ops.HTTPWithToken:
		return nil
	case route.approves, route.Method == http.MethodPost && c.role == ops.HTTPReader, isStranger():
		return ops.ErrNeedsToken
	}
	return nil
}
