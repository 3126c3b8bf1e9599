package main

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testforge"
	"github.com/git-deckent/git-deckent/testdata/testforge/github"
)

var forgeKinds = []string{"gitea", "github"}

// scriptForge is one script's forge. Only the developer goes through the proxy.
type scriptForge struct {
	ts    *testscript.TestScript
	site  testforge.Site
	proxy *testforge.Proxy
}

// forgeKey is where a script keeps its *scriptForge.
type forgeKey struct{}

func (f *scriptForge) start(args []string) {
	ts := f.ts
	t := ts.Value(testKey{}).(testing.TB)
	kind := cmp.Or(strings.Join(args, " "), ts.Getenv("FORGE_KIND"), "github")
	f.site = startSite(t, kind)
	proxy, err := testforge.StartProxy(f.site.URL())
	ts.Check(err)
	f.proxy = proxy
	// Unlike ts.Defer, this comes after the script's workers have been stopped.
	t.Cleanup(func() {
		proxy.Close()
		for _, problem := range f.site.Problems() {
			t.Error(problem)
		}
	})

	f.setVariables(kind)
	f.git("config", "--global", "credential."+proxy.URL+".helper", f.credentialHelper(testforge.Developer))
	f.git("remote", "add", "origin", ts.Getenv("ORIGIN"))
	f.git("push", "-q", "-u", "origin", "main")
	if gitea, ok := f.site.(*testforge.Gitea); ok {
		ts.Check(gitea.AwaitFirstPush())
	}
	proxy.ClearRequests()
}

func startSite(t testing.TB, kind string) testforge.Site {
	require.Contains(t, forgeKinds, kind)
	if kind == "gitea" {
		return testforge.NewGitea(t)
	}
	site, err := github.Start(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(site.Stop)
	return site
}

func (f *scriptForge) setVariables(kind string) {
	token := f.site.TokenOf(testforge.Developer)
	f.ts.Setenv("FORGE_KIND", kind)
	f.ts.Setenv("FORGE_URL", f.proxy.URL)
	f.ts.Setenv("FORGE_REPO", f.site.Path())
	f.ts.Setenv("FORGE_TOKEN", token)
	f.ts.Setenv("ORIGIN", f.proxy.URL+"/"+f.site.Path()+".git")
	if kind == "gitea" {
		f.ts.Setenv("GITEA_TOKEN", token)
		return
	}
	f.ts.Setenv("GH_HOST", f.proxy.Listener.Addr().String())
	f.ts.Setenv("GH_TOKEN", token)
}

func (f *scriptForge) credentialHelper(login string) string {
	return fmt.Sprintf(`!f() { cat >/dev/null; echo username=%s; echo password=%s; }; f`, login, f.site.TokenOf(login))
}

func (f *scriptForge) git(args ...string) { f.ts.Check(f.ts.Exec("git", args...)) }

func (f *scriptForge) fork(login, remote string) error {
	path, err := f.site.Fork(login)
	if err != nil {
		return err
	}
	return f.ts.Exec("git", "remote", "add", remote, f.proxy.URL+"/"+path+".git")
}

func (f *scriptForge) clone(login, dir string) error {
	return f.ts.Exec("git", "clone", "-q", "-c", "credential.helper="+f.credentialHelper(login),
		"-c", "user.name="+login, "-c", "user.email="+login+"@example.invalid", f.site.URL()+"/"+f.site.Path()+".git", dir)
}
