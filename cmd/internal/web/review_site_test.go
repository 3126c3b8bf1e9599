//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// The coder saves its prompt, and then does what the test left for it.
const coderConfig = `agent = "coder"
[agents.coder]
command = ["sh", "-ec", 'cat >"$HOME/prompt"; cp -R "$HOME/work/." .; . "$HOME/work.sh"']
`

// newReviewSite is newSite with the coder as its agent, and more configuration.
func newReviewSite(t testing.TB, config string, files ...string) *site {
	return newSite(t, append(slices.Clone(files), "deckent.toml", coderConfig+config)...)
}

// nextWork has the coder's next run write the files and then run the script.
func (s *site) nextWork(script string, files ...string) {
	work := filepath.Join(s.home, "work")
	require.NoError(s.t, os.RemoveAll(work))
	require.NoError(s.t, os.Mkdir(work, 0o777))
	s.repo.At(work).Write(files...)
	s.repo.At(s.home).Write("work.sh", script+"\n")
}

// deckentNoGo runs a command that must end in a NO_GO verdict.
func (s *site) deckentNoGo(args ...string) {
	s.t.Helper()
	out, err := s.command(args...).CombinedOutput()
	require.EqualError(s.t, err, "exit status 1", string(out))
}

func (s *site) reviewOf(task string) string { return s.board() + "/tasks/" + task + "/review" }

// openReview opens the review of the first task.
func (s *site) openReview() *page {
	p := s.browse()
	p.visit(s.reviewOf("000-001"))
	p.waitFor(".rv-toolbar")
	return p
}

// fileCard is the selector of a file's diff.
func fileCard(path string) string { return ".rv-file[data-path=" + strconv.Quote(path) + "] " }

// texts returns what each match says.
func (p *page) texts(selector string) []string {
	return eval[[]string](p, "[...document.querySelectorAll("+quote(selector)+")].map(e => e.textContent.trim())")
}

// waitAtTop waits until a file's card lies just under the toolbar, with its lines drawn.
func (p *page) waitAtTop(path string) {
	p.t.Helper()
	p.until("(e => e?.querySelector('.rv-line') && Math.abs(e.getBoundingClientRect().top - 52) < 2)(" + element(fileCard(path)) + ")")
}

var shopBefore = []string{
	"api/server.go", `package api

import (
	"net/http"
	"time"
)

// Server answers the shop's public API.
type Server struct {
	orders  OrderStore
	timeout time.Duration
}

// Routes returns the handler for every endpoint.
func (s *Server) Routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders", s.listOrders)
	mux.HandleFunc("POST /orders", s.createOrder)
	return http.TimeoutHandler(mux, s.timeout, "timed out")
}
`,
	"api/throttle.go", "package api\n\nconst maxRequests = 100\n",
	"docs/api.md", "# The API\n\nRequests are not limited.\n",
	"web/client.ts", "export const retries = 0;\n",
}

var shopAfter = []string{
	"api/server.go", `package api

import (
	"net/http"
	"time"
)

// Server answers the shop's public API.
type Server struct {
	orders  OrderStore
	limiter *Limiter
	timeout time.Duration
}

// Routes returns the handler for every endpoint.
func (s *Server) Routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders", s.listOrders)
	mux.HandleFunc("POST /orders", s.createOrder)
	return http.TimeoutHandler(s.limiter.Wrap(mux), s.timeout, "timed out")
}
`,
	"api/tokens.go", `package api

import "net/http"

// Wrap refuses a client that has used up its tokens.
func (l *Limiter) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.take(r.Header.Get("X-Api-Key")) {
			http.Error(w, "too many requests", 429)
			return
		}
		next.ServeHTTP(w, r)
	})
}
`,
	"docs/api.md", "# The API\n\nRequests are limited to 100 a minute for each key.\n",
	"web/client.ts", "export const retries = 3;\n",
}

// newShop serves a repository whose task 000-001 has added a rate limit.
func newShop(t *testing.T) *site {
	s := newReviewSite(t, "[checks]\nwired = 'grep -q limiter api/server.go'\ndocumented = 'grep -q minute docs/api.md'\n", shopBefore...)
	s.deckent("project", "add", s.repo.Dir, "--name", "shop")
	s.nextWork("git rm -q api/throttle.go; git add api; git commit -qm 'Limit requests by key'", shopAfter...)
	s.deckent("run", "Rate-limit the public API")
	return s
}
