// Package github stands in for GitHub Enterprise. It serves the part of the REST API that
// git-deckent uses, and git over HTTP, and holds both sides to GitHub's own API description.
// It shares no code with the client. Its tests are in internal/forge/github, since "./..." leaves testdata out.
package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/testdata/testforge"
)

const (
	organisation  = "team"
	project       = "project"
	defaultBranch = "main"
)

// accounts are in the order of their IDs.
var accounts = []string{organisation, testforge.Developer, testforge.Colleague, testforge.Stranger}

// Site is a GitHub with one repository, and its forks.
type Site struct {
	dir        string
	server     *httptest.Server
	logStorage *httptest.Server

	// mutex lets one request or person act at a time.
	mutex sync.Mutex
	base  *repository
	// repositories has base and its forks, by owner.
	repositories map[string]*repository
	protected    []string
	// issues has the pull requests too, since they share their numbers.
	issues   []*issue
	checks   []*checkRun
	statuses []*status
	// scanned is the default branch's last commit whose message has been searched for issues to close.
	scanned  string
	lastID   int
	lastTime time.Time
	requests int
	problems []string
}

var _ testforge.Site = (*Site)(nil)

// Start serves a new site on loopback, and keeps its repositories in dir.
func Start(dir string) (*Site, error) {
	if err := MissingDescription(); err != nil && os.Getenv("CI") != "" {
		return nil, fmt.Errorf("%w; run .ci/install", err)
	}
	s := &Site{dir: dir, repositories: map[string]*repository{}}
	if err := s.writeHooks(); err != nil {
		return nil, err
	}
	s.base = s.addRepository(organisation)
	if _, err := git(dir, "init", "--bare", "--template=", "--initial-branch="+defaultBranch, s.base.dir); err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	s.routeAPI(mux)
	mux.HandleFunc("/", s.serveGit)
	s.server = httptest.NewServer(s.oneAtATime(mux))
	s.logStorage = httptest.NewServer(s.oneAtATime(http.HandlerFunc(s.serveLog)))
	return s, nil
}

// Stop ends the servers.
func (s *Site) Stop() {
	s.server.Close()
	s.logStorage.Close()
}

func (s *Site) oneAtATime(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		handler.ServeHTTP(w, r)
	})
}

func (s *Site) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// URL is the site's root.
func (s *Site) URL() string { return s.server.URL }

// Path is the repository's OWNER/NAME.
func (s *Site) Path() string { return s.base.path() }

// TokenOf is the person's token.
func (s *Site) TokenOf(login string) string { return "token-of-" + login }

// loginOf is whose token this is, or empty.
func (s *Site) loginOf(token string) string {
	for _, login := range accounts[1:] {
		if token == s.TokenOf(login) {
			return login
		}
	}
	return ""
}

func canWrite(login string) bool { return login == testforge.Developer || login == testforge.Colleague }

// Problems lists the requests and replies that went against the description, and tokens that went astray.
func (s *Site) Problems() []string {
	defer s.lock()()
	return slices.Clone(s.problems)
}

func (s *Site) problem(r *http.Request, what any) {
	s.problems = append(s.problems, fmt.Sprintf("%s %s: %v", r.Method, r.URL.RequestURI(), what))
}

// stamp is what everything on the site has.
type stamp struct {
	id     int
	author string
	at     time.Time
}

// stamp gives each thing a second of its own, since GitHub's times have no fractions to order them by.
func (s *Site) stamp(author string) stamp {
	at := time.Now().UTC().Truncate(time.Second)
	if !at.After(s.lastTime) {
		at = s.lastTime.Add(time.Second)
	}
	s.lastTime = at
	s.lastID++
	// No ID is also an issue's number, so that taking one for the other fails.
	return stamp{id: 1000 + s.lastID, author: author, at: at}
}
