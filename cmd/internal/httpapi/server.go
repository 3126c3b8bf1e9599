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

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// clientTimeout is how long a client may take to send a request, or to take one write.
// Only a test changes it.
var clientTimeout = 30 * time.Second

// Options says what to serve.
type Options struct {
	// User is who started the server, in the current project or outside any.
	User *ops.Caller
	// Opening is how projects are opened.
	Opening ops.Options
	Token   ops.Token
	// Files is the dashboard, or nil to serve the API alone.
	Files fs.FS
}

type server struct {
	Options
	// life ends when the server is to stop.
	life     context.Context
	work     sync.WaitGroup
	projects *ops.Pool
	changes  *hub
}

// Serve answers on the listener until ctx ends. Runs and sprints go on after that.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changes, err := newHub()
	if err != nil {
		return err
	}
	projects, err := ops.NewPool(ctx, options.User, options.Opening, changes.watch)
	if err != nil {
		return errors.Join(err, changes.watcher.Close())
	}
	if options.Files != nil { // a script that only wants the API leaves the user's list alone
		projects.ListCurrent(ctx, options.User)
	}
	s := &server{Options: options, life: ctx, changes: changes, projects: projects}
	web := &http.Server{
		Handler: guard(s.mux()), BaseContext: func(net.Listener) context.Context { return ctx }, ConnContext: noteStranger,
		ReadTimeout: clientTimeout, IdleTimeout: 2 * clientTimeout, MaxHeaderBytes: 64 << 10,
	}
	s.work.Go(func() { changes.run(ctx, projects.Repair) })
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
	writeError(w, nil, withStatus(http.StatusMethodNotAllowed, invalid("Method not allowed").WithHint("use %s", strings.Join(allowed, " or "))))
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
		writeError(w, nil, notFound("Not found").WithHint("/api/openapi.json lists the routes, and 'git deckent web' serves the dashboard"))
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		refuseMethod(w, http.MethodGet, http.MethodHead)
	default:
		allowWrite(w)
		http.ServeFileFS(w, r, s.Files, name)
	}
}
