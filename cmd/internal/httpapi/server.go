// Package httpapi is the HTTP API. It keeps nothing of its own but open
// repositories, so a server can be restarted at any time.
package httpapi

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
)

// patience is how long a client may take to send a request, or to take one write.
// Only a test changes it.
var patience = 30 * time.Second

// Options says what to serve.
type Options struct {
	// Current is the project in which the server started, or nil.
	Current *runner.Runner
	// Runner is how projects are opened. Nobody is there to confirm trust.
	Runner runner.Options
	Token  Token
	// Files is the dashboard, or nil to serve the API alone.
	Files fs.FS
}

type server struct {
	Options
	// life ends when the server is to stop.
	life     context.Context
	work     sync.WaitGroup
	projects *projects
	changes  *hub

	statuses  shared[*brain.Status]
	lists     shared[[]*runner.View]
	conflicts shared[[]review.Conflict]
}

// Serve answers on the listener until ctx ends. Runs and sprints go on after that.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changes, err := newHub()
	if err != nil {
		return err
	}
	s := &server{Options: options, life: ctx, changes: changes, projects: newProjects(options, changes)}
	web := &http.Server{
		Handler: s.guard(s.mux()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: patience, IdleTimeout: 2 * patience, MaxHeaderBytes: 64 << 10,
	}
	s.work.Go(func() { changes.run(ctx, s.projects.mend) })
	s.work.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = web.Shutdown(grace)
		_ = web.Close()
	})
	err = web.Serve(listener)
	stop()
	s.work.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// mux chooses the method itself, so that a wrong one is refused in JSON too.
func (s *server) mux() http.Handler {
	byPath := map[string]map[string]Route{}
	for _, route := range Routes() {
		if byPath[route.Path] == nil {
			byPath[route.Path] = map[string]Route{}
		}
		byPath[route.Path][route.Method] = route
	}
	mux := http.NewServeMux()
	for path, methods := range byPath {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if route, ok := methods[r.Method]; ok {
				s.answer(route, w, r)
				return
			}
			refuseMethod(w, slices.Sorted(maps.Keys(methods))...)
		})
	}
	mux.HandleFunc("/", s.serveFile)
	return mux
}

func refuseMethod(w http.ResponseWriter, allowed ...string) {
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	writeError(w, fail(http.StatusMethodNotAllowed, "Method not allowed").hint("use "+strings.Join(allowed, " or ")))
}

func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	var info fs.FileInfo
	if s.Files != nil {
		info, _ = fs.Stat(s.Files, name)
	}
	switch {
	case info == nil || info.IsDir():
		writeError(w, fail(http.StatusNotFound, "Not found").hint("/api/openapi.json lists the routes, and 'git deckent web' serves the dashboard"))
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		refuseMethod(w, http.MethodGet, http.MethodHead)
	default:
		allowWrite(w)
		http.ServeFileFS(w, r, s.Files, name)
	}
}
