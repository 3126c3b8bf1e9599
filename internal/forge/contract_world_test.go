package forge_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/gitea"
	"github.com/git-deckent/git-deckent/internal/forge/github"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testforge"
	standin "github.com/git-deckent/git-deckent/testdata/testforge/github"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// world is a site with the branches main, deckent/parent and deckent/child, a clone of it, and the developer's client.
type world struct {
	site  testforge.Site
	name  forge.Name
	proxy *testforge.Proxy
	repo  testrepo.Repo
	forge forge.Forge

	apiPath   string
	newClient func(*http.Client, forge.Place) (forge.Forge, error)
}

func startGitea(t *testing.T) *world {
	site := testforge.NewGitea(t)
	w := &world{site: site, apiPath: "/", newClient: gitea.New}
	w.fill(t)
	require.NoError(t, site.AwaitFirstPush())
	return w
}

func startGitHub(t *testing.T) *world {
	testrepo.SkipIfShort(t)
	site := must(standin.Start(t.TempDir()))
	t.Cleanup(site.Stop)
	w := &world{site: site, apiPath: "/api/v3/", newClient: github.New}
	w.fill(t)
	return w
}

func (w *world) fill(t *testing.T) {
	w.name = nameOf(w.site.Path())
	w.proxy = must(testforge.StartProxy(w.site.URL()))
	t.Cleanup(w.proxy.Close)
	w.forge = w.connect(w.site.TokenOf(testforge.Developer), w.name, w.name)

	w.repo = testrepo.New(t, "README.md", "A project\n")
	w.repo.Git("switch", "-qc", "deckent/parent")
	w.repo.Commit("Parent", "parent.txt", "line 1\nline 2\nline 3\nline 4\n")
	w.repo.Git("switch", "-qc", "deckent/child")
	w.repo.Commit("Child", "child.txt", "x\n")
	w.push(testforge.Developer, w.name, "main", "deckent/parent", "deckent/child")
}

func (w *world) connect(token string, base, head forge.Name) forge.Forge {
	api := w.proxy.URL + w.apiPath
	carrier := transport.New(must(url.Parse(api)), transport.Login{Header: "token " + token}, func(state.Message) {})
	return must(w.newClient(&http.Client{Transport: carrier}, forge.Place{API: api, Base: base, Head: head}))
}

func (w *world) push(login string, to forge.Name, branches ...string) {
	address := must(url.Parse(w.site.URL() + "/" + to.String() + ".git"))
	address.User = url.UserPassword(login, w.site.TokenOf(login))
	w.repo.Git(append([]string{"push", "-q", address.String()}, branches...)...)
}

func nameOf(path string) forge.Name {
	owner, repo, _ := strings.Cut(path, "/")
	return forge.Name{Owner: owner, Repo: repo}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func each[T, U any](items []T, part func(T) U) []U {
	var parts []U
	for _, item := range items {
		parts = append(parts, part(item))
	}
	return parts
}

func assertUnique(t *testing.T, ids []string) {
	t.Helper()
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), len(ids), "%q", ids)
}
