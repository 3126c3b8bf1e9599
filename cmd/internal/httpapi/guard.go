package httpapi

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard keeps other sites out: a page in the user's browser can reach loopback,
// also under a name of its own.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache")
		header.Set("Vary", "Origin")
		if err := checkSource(r); err != nil {
			writeError(w, nil, err)
			return
		}
		header.Set("Access-Control-Allow-Origin", "http://"+r.Host)
		if origin := r.Header.Get("Origin"); origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Deckent-Notice")
		}
		switch path := r.URL.Path; {
		case slices.Contains(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }), ".."):
			writeError(w, nil, forbidden("Forbidden: the path climbs out of its folder"))
		case r.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Methods", "GET, POST, OPTIONS")
			header.Set("Access-Control-Allow-Headers", "Content-Type, Authorization, Last-Event-ID")
			w.WriteHeader(http.StatusNoContent)
		case path == "/api/worker//log":
			writeError(w, nil, invalid("Missing taskId"))
		case path == "/api/kill/":
			writeError(w, nil, invalid("Missing workerId"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func checkSource(r *http.Request) error {
	switch origin := r.Header.Get("Origin"); {
	case !isLocal("http://" + r.Host):
		return forbidden("Forbidden: the host %q is not this machine", r.Host).WithHint("use 127.0.0.1 or localhost")
	case origin != "" && !isLocal(origin):
		return forbidden("Forbidden: the origin %q is not this machine", origin)
	case origin == "" && r.Header.Get("Sec-Fetch-Site") == "cross-site" && strings.HasPrefix(r.URL.Path, "/api/"):
		return forbidden("Forbidden: the request comes from another site")
	}
	return nil
}

func isLocal(origin string) bool {
	parsed, err := url.Parse(origin)
	return err == nil && origin == "http://"+parsed.Host &&
		slices.Contains([]string{"localhost", "127.0.0.1"}, strings.ToLower(parsed.Hostname()))
}
