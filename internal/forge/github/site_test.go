package github_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/github"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testforge"
	standin "github.com/git-deckent/git-deckent/testdata/testforge/github"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

const (
	dev       = testforge.Developer
	colleague = testforge.Colleague
	stranger  = testforge.Stranger
)

var project = forge.Name{Owner: "team", Repo: "project"}

func TestMain(m *testing.M) { testrepo.Main(m) }

// scene is the stand-in, with the developer's checkout and client.
type scene struct {
	t     *testing.T
	site  *standin.Site
	repo  testrepo.Repo
	forge forge.Forge
}

func startSite(t *testing.T) *standin.Site {
	site, err := standin.Start(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(site.Stop)
	return site
}

// newScene fails the test if the stand-in finds a problem.
func newScene(t *testing.T) scene {
	s := newUnwatchedScene(t)
	t.Cleanup(func() { assert.Empty(t, s.site.Problems()) })
	return s
}

func newUnwatchedScene(t *testing.T) scene {
	t.Parallel()
	s := scene{t: t, site: startSite(t), repo: testrepo.New(t, "README", "one\n")}
	s.forge = s.clientOf(dev, project)
	s.repo.Git("remote", "add", "origin", s.gitURL(dev, s.site.Path()))
	s.repo.Git("push", "-q", "origin", "main")
	return s
}

func (s scene) gitURL(login, path string) string {
	return strings.Replace(s.site.URL(), "//", "//"+login+":"+s.site.TokenOf(login)+"@", 1) + "/" + path + ".git"
}

func (s scene) clientOf(login string, head forge.Name) forge.Forge {
	return connect(s.t, s.site.URL()+"/api/v3/", s.site.TokenOf(login), head)
}

func connect(t *testing.T, api, token string, head forge.Name) forge.Forge {
	address, err := url.Parse(api)
	require.NoError(t, err)
	carrier := transport.New(address, transport.Login{Header: "Bearer " + token}, func(state.Message) {})
	client, err := github.New(&http.Client{Transport: carrier}, forge.Place{API: api, Base: project, Head: head})
	require.NoError(t, err)
	return client
}

// open pushes a branch with one commit on top of base, which adds a file of the branch's name, and opens its pull request.
func (s scene) open(branch, base, body string) *forge.Pull {
	s.repo.Git("switch", "-qc", branch, base)
	s.repo.Commit("Add "+branch, branch+".txt", "one\ntwo\nthree\n")
	s.repo.Git("push", "-q", "origin", branch)
	pull, err := s.forge.OpenPull(s.t.Context(), forge.NewPull{Title: "Add " + branch, Body: body, Branch: branch, Base: base})
	require.NoError(s.t, err)
	return pull
}

func (s scene) pull(number int) *forge.Pull {
	pull, err := s.forge.Pull(s.t.Context(), number)
	require.NoError(s.t, err)
	return pull
}

func (s scene) issue(login, title string) int {
	number, err := s.site.OpenIssue(login, title, "About "+title)
	require.NoError(s.t, err)
	return number
}

func (s scene) isOpen(issue int) bool {
	open, err := s.site.IssueIsOpen(issue)
	require.NoError(s.t, err)
	return open
}
