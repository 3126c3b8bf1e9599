package httpapi

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Token is the secret that approvals always need.
type Token struct {
	Secret string
	// Always makes every POST need it.
	Always bool
}

// ChooseToken returns the configured token, or else makes one up. A project
// chooses it only once trusted: whoever wrote a cloned file knows what is in it.
func ChooseToken(current *runner.Runner) (Token, error) {
	own, err := config.Load("")
	if current != nil { // the user's files may lean on the project's
		var settings *config.Config
		settings, err = current.Settings()
		if err == nil && settings.APIToken != "" {
			return projectToken(current, own, settings), nil
		}
	}
	if err != nil {
		return Token{}, err
	}
	if own != nil && own.APIToken != "" {
		return Token{Secret: own.APIToken, Always: true}, nil
	}
	return Token{Secret: rand.Text()}, nil
}

func projectToken(current *runner.Runner, own, settings *config.Config) Token {
	if own != nil && own.APIToken == settings.APIToken {
		return Token{Secret: own.APIToken, Always: true}
	}
	if trust, err := current.Trust(false); err == nil && trust.Accepted {
		return Token{Secret: settings.APIToken, Always: true}
	}
	current.Notice(state.Say("this project's api_token is not used until you accept it with 'git deckent trust'"))
	if own != nil && own.APIToken != "" {
		return Token{Secret: own.APIToken, Always: true}
	}
	return Token{Secret: rand.Text(), Always: true}
}

// authorize refuses a request that lacks the token.
func (c *call) authorize() error {
	scheme, given, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	got := sha256.Sum256([]byte(given))
	want := sha256.Sum256([]byte(c.Token.Secret))
	if strings.EqualFold(scheme, "Bearer") && given != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return nil
	}
	c.writer.Header().Set("WWW-Authenticate", "Bearer")
	return fail(http.StatusUnauthorized, "Unauthorized — provide Authorization: Bearer <token>").
		hint("open the link that 'git deckent web' printed, or start the server with DECKENT_API_TOKEN set")
}

// permissions lets only the token's holder approve everything in advance.
func (c *call) permissions(autoApprove bool) (state.Permissions, error) {
	if !autoApprove {
		return state.Permissions{}, nil
	}
	return state.Permissions{AutoApprove: true}, c.authorize()
}

// guard keeps other sites out: a page in the user's browser can reach loopback,
// also under a name of its own.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache")
		header.Set("Vary", "Origin")
		if err := checkSource(r); err != nil {
			writeError(w, err)
			return
		}
		header.Set("Access-Control-Allow-Origin", "http://"+r.Host)
		if origin := r.Header.Get("Origin"); origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
		}
		switch path := r.URL.Path; {
		case slices.Contains(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }), ".."):
			writeError(w, fail(http.StatusForbidden, "Forbidden: the path climbs out of its folder"))
		case r.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Methods", "GET, POST, OPTIONS")
			header.Set("Access-Control-Allow-Headers", "Content-Type, Authorization, Last-Event-ID")
			w.WriteHeader(http.StatusNoContent)
		case path == "/api/worker//log":
			writeError(w, invalid("Missing taskId"))
		case path == "/api/kill/":
			writeError(w, invalid("Missing workerId"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func checkSource(r *http.Request) error {
	switch origin := r.Header.Get("Origin"); {
	case !isLocal("http://" + r.Host):
		return fail(http.StatusForbidden, "Forbidden: the host %q is not this machine", r.Host).hint("use 127.0.0.1 or localhost")
	case origin != "" && !isLocal(origin):
		return fail(http.StatusForbidden, "Forbidden: the origin %q is not this machine", origin)
	case origin == "" && r.Header.Get("Sec-Fetch-Site") == "cross-site" && strings.HasPrefix(r.URL.Path, "/api/"):
		return fail(http.StatusForbidden, "Forbidden: the request comes from another site")
	}
	return nil
}

func isLocal(origin string) bool {
	parsed, err := url.Parse(origin)
	return err == nil && origin == "http://"+parsed.Host &&
		slices.Contains([]string{"localhost", "127.0.0.1"}, strings.ToLower(parsed.Hostname()))
}
