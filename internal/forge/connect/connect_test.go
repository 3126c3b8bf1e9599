//go:build unix

package connect

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// prepare gives a test its own gh and ssh, and an environment with only the variables given as NAME=VALUE.
func prepare(t *testing.T, gh string, variables ...string) {
	takeTokens()
	taken.Clear()
	bin := t.TempDir()
	const ssh = `case $3 in work) echo 'hostname github.com' ;; *) echo "hostname $3" ;; esac`
	for name, script := range map[string]string{"gh": gh, "ssh": ssh} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("GH_HOST", "")
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

func open(t *testing.T, repo testrepo.Repo, request Request) (*Connection, error) {
	var err error
	request.Repo, err = gitops.Open(t.Context(), repo.Dir)
	require.NoError(t, err)
	return Open(t.Context(), request)
}

// None of these cases sends a request.
func TestWhichForgeARemoteIs(t *testing.T) {
	for _, c := range []struct{ url, kind, ghHost, want string }{
		{"git@github.com:team/shop.git", "auto", "", "https://api.github.com/ team/shop"},
		{"https://me:secret@GitHub.com:443/team/shop/", "auto", "", "https://api.github.com/ team/shop"},
		{"ssh://git@ssh.github.com:443/team/shop.git", "auto", "", "https://api.github.com/ team/shop"},
		{"work:team/shop", "auto", "", "https://api.github.com/ team/shop"},
		{"git@git.test:team/shop.git", "auto", "Git.test", "https://git.test/api/v3/ team/shop"},
		{"http://git.test/team/shop.git", "auto", "git.test", "https://git.test/api/v3/ team/shop"},
		{"http://127.0.0.1:81/team/shop.git", "auto", "127.0.0.1:81", "http://127.0.0.1:81/api/v3/ team/shop"},
		{"https://firm.ghe.com/team/shop", "auto", "firm.ghe.com", "https://api.firm.ghe.com/ team/shop"},
		{"https://git.test/team/shop", "github", "", "set GH_HOST=git.test"},
		{"https://git.test:8443/team/shop", "github", "git.test", "set GH_HOST=git.test:8443"},
		{"https://github.com.git.test/team/shop", "github", "", "set GH_HOST="},
		{"https://github.com@git.test/team/shop", "github", "", "set GH_HOST=git.test"},
		{"https://git.test/code/team/shop.git", "gitea", "", "https://git.test/code/ team/shop"},
		{"ssh://git@git.test:2222/team/shop.git", "forgejo", "", "https://git.test/ team/shop"},
		{"http://git.test/team/shop.git", "gitea", "", "an https URL"},
		{"http://git.test/team/shop.git", "auto", "", "none"},
		{"git@github.com:team/shop.git", "none", "", "none"},
		{"/srv/team/shop.git", "auto", "", "none"},
		{"../a:b/shop.git", "auto", "", "none"},
		{"file:///srv/team/shop.git", "gitea", "", "correct the URL"},
	} {
		t.Run(c.url+" "+c.kind, func(t *testing.T) {
			prepare(t, "exit 1", "GH_HOST="+c.ghHost)
			remote := findAddress(t.Context(), c.url)
			found, err := findSite(t.Context(), remote, Request{Kind: c.kind, Notice: func(state.Message) {}})
			switch {
			case err != nil:
				assert.Contains(t, hintOf(t, err), c.want)
			case found == nil:
				assert.Equal(t, c.want, "none")
			default:
				assert.Equal(t, c.want, fmt.Sprint(found.api, " ", remote.name))
			}
		})
	}
}

func hintOf(t *testing.T, err error) string {
	refusal := new(state.Refusal)
	require.ErrorAs(t, err, &refusal)
	return refusal.Hint()
}

func TestWhichLoginAHostGets(t *testing.T) {
	const helper = "!f() { echo username=me; echo password=helped; }; f"
	all := []string{"GH_TOKEN=gh", "GITHUB_TOKEN=github", "GITEA_TOKEN=gitea"}
	for name, c := range map[string]struct {
		isGitHub   bool
		version    string
		variables  []string
		gh, helper string
		want       string
	}{
		"GitHub":             {isGitHub: true, variables: all, want: "Bearer gh"},
		"its second":         {isGitHub: true, variables: all[1:], gh: "echo cli", want: "Bearer github"},
		"Enterprise's":       {isGitHub: true, variables: append(all[:3:3], "GH_ENTERPRISE_TOKEN=firm"), want: "Bearer firm"},
		"gh":                 {isGitHub: true, variables: all[2:], gh: `[ "$4" = "$GH_HOST" ] && echo cli`, helper: helper, want: "Bearer cli"},
		"git's, for GitHub":  {isGitHub: true, variables: all[2:], helper: helper, want: "Bearer helped"},
		"Gitea":              {version: `{"version":"1.25.5"}`, variables: all, want: "Bearer gitea"},
		"git's, for Gitea":   {version: `{"version":"1.25.5"}`, variables: all[:2], gh: "echo cli", helper: helper, want: "Basic bWU6aGVscGVk"},
		"none for Gitea":     {version: `{"version":"1.25.5"}`, variables: all[:2], gh: "echo cli"},
		"another server":     {version: `<html>`, variables: all, gh: "echo cli", helper: helper},
		"a token with a gap": {isGitHub: true, variables: []string{"GH_TOKEN=two words"}},
	} {
		t.Run(name, func(t *testing.T) {
			var logins []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if login := r.Header.Get("Authorization"); login != "" {
					logins = append(logins, login)
				}
				if r.URL.Path == "/api/v1/version" {
					fmt.Fprint(w, c.version)
					return
				}
				w.WriteHeader(http.StatusUnauthorized)
			}))
			defer server.Close()
			prepare(t, c.gh, c.variables...)
			if c.isGitHub {
				t.Setenv("GH_HOST", server.Listener.Addr().String())
			}
			repo := testrepo.New(t, "a.txt", "a\n")
			repo.Git("remote", "add", "origin", server.URL+"/team/shop.git")
			repo.Git("config", "credential.helper", c.helper)

			connection, err := open(t, repo, Request{Kind: "auto"})
			if err == nil && connection.Forge != nil {
				_, err = connection.Forge.Repository(t.Context())
			}
			if c.version == "<html>" {
				require.NoError(t, err)
			} else {
				require.ErrorIs(t, err, forge.ErrLogin)
			}
			assert.Equal(t, c.want, strings.Join(logins, ", "))
			for _, entry := range c.variables {
				assert.NotContains(t, os.Environ(), entry)
			}
		})
	}
}

func TestWhichRemotesAreUsed(t *testing.T) {
	prepare(t, "exit 1", "GH_TOKEN=token")
	repo := testrepo.New(t, "a.txt", "a\n")
	route := func(request Request) string {
		connection, err := open(t, repo, request)
		if err == nil {
			err = connection.RequireUpstream()
		}
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(connection.Place.Head, " into ", connection.Place.Base, " ", connection.BaseBranch)
	}
	assert.Contains(t, route(Request{}), "no remote")

	repo.Git("remote", "add", "origin", "git@github.com:me/shop.git")
	repo.Git("remote", "add", "the/team", "git@github.com:team/shop.git")
	repo.Git("remote", "add", "elsewhere", "git@git.test:me/shop.git")
	repo.Git("update-ref", "refs/remotes/the/team/trunk", "HEAD")
	assert.Contains(t, route(Request{}), "main follows no remote branch")
	assert.Equal(t, "team/shop into team/shop trunk", route(Request{Target: "the/team/trunk"}))

	repo.Git("branch", "--set-upstream-to", "the/team/trunk")
	assert.Equal(t, "team/shop into team/shop trunk", route(Request{Target: "main"}))
	assert.Equal(t, "me/shop into team/shop trunk", route(Request{Remote: "origin"}))
	assert.Contains(t, route(Request{Remote: "elsewhere"}), "is not on github.com")
	assert.Contains(t, route(Request{Remote: "missing"}), "no remote of that name")

	repo.Git("config", "remote.pushDefault", "origin")
	assert.Equal(t, "me/shop into team/shop trunk", route(Request{}))
}
