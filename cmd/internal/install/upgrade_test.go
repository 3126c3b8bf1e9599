//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) {
	// A throwaway home would otherwise mean compiling the standard library.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err == nil {
		err = os.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	}
	if err != nil {
		panic(err)
	}
	testrepo.Main(m)
}

const (
	mainFile = "cmd/git-deckent/main.go"
	working  = `package main
import ("os"; "` + module + `/cmd/internal/install")
func main() {
	if os.Args[1] == "man" { os.WriteFile(os.Getenv("PAGE"), []byte("new page"), 0o644) }
	os.Stdout.WriteString("{\"version\": \"9.0.0\", \"commit\": \"" + install.Commit() + "\"}")
}`
)

// setUp makes a small program with our module's layout, and an old one to replace.
func setUp(t *testing.T) (testrepo.Repo, Options) {
	repo := testrepo.New(t, "go.mod", "module "+module+"\ngo 1.26\n", mainFile, working,
		"cmd/internal/install/build.go", "package install\nvar commit string\nfunc Commit() string { return commit }\n")
	program := filepath.Join(t.TempDir(), "git-deckent")
	require.NoError(t, os.WriteFile(program, []byte("old"), 0o750))
	return repo, Options{Program: program, Installed: Build{Version: "0.1.0"}, From: repo.Dir, Progress: func(state.Message) {}}
}

func requireUntouched(t *testing.T, program string) {
	t.Helper()
	content, err := os.ReadFile(program)
	require.NoError(t, err)
	require.Equal(t, "old", string(content))
	beside, err := os.ReadDir(filepath.Dir(program))
	require.NoError(t, err)
	require.Len(t, beside, 1)
}

func TestUpgradeFromARememberedURL(t *testing.T) {
	repo, o := setUp(t)
	o.From = "file://" + repo.Dir
	o.Check = true
	checked, err := Upgrade(t.Context(), o)
	require.NoError(t, err)
	require.False(t, checked.UpToDate)
	requireUntouched(t, o.Program)

	page, err := Manual(o.Program, "old page")
	require.NoError(t, err)
	t.Setenv("PAGE", page)
	o.From = ""
	o.Check = false
	_, err = Upgrade(t.Context(), o)
	require.NoError(t, err)
	installed, err := try(t.Context(), o.Program)
	require.NoError(t, err)
	require.Equal(t, Build{Version: "9.0.0", Commit: repo.Git("rev-parse", "HEAD")}, *installed)
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	require.Equal(t, "new page", string(text))

	o.Installed = *installed
	again, err := Upgrade(t.Context(), o)
	require.NoError(t, err)
	require.True(t, again.UpToDate)
	require.Nil(t, again.Upgraded)
}

func TestAFailedUpgradeKeepsTheOldProgram(t *testing.T) {
	for problem, code := range map[string]string{
		"undefined: oops":           "package main\nfunc main() { oops() }",
		"exit status 2":             "package main\nfunc main() { panic(1) }",
		"does not tell its version": "package main\nfunc main() {}",
	} {
		repo, o := setUp(t)
		// The edit is uncommitted, so the same commit does not mean up to date.
		o.Installed.Commit = repo.Git("rev-parse", "HEAD")
		require.NoError(t, os.WriteFile(filepath.Join(repo.Dir, mainFile), []byte(code), 0o644))
		_, err := Upgrade(t.Context(), o)
		require.ErrorContains(t, err, problem)
		requireUntouched(t, o.Program)
	}
}

func TestUpgradeWithoutGo(t *testing.T) {
	_, o := setUp(t)
	t.Setenv("PATH", t.TempDir())
	_, err := Upgrade(t.Context(), o)
	require.ErrorContains(t, err, "Go, which is not on PATH")
	requireUntouched(t, o.Program)
}

func TestAPackagedProgramIsLeftToItsManager(t *testing.T) {
	testrepo.Need(t, "dpkg-query")
	_, o := setUp(t)
	database := testrepo.New(t, "info/git-deckent.list", o.Program+"\n",
		"status", "Package: git-deckent\nStatus: install ok installed\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n")
	t.Setenv("DPKG_ADMINDIR", database.Dir)
	_, err := Upgrade(t.Context(), o)
	refusal := new(state.Refusal)
	require.ErrorAs(t, err, &refusal)
	require.Contains(t, refusal.Hint(), "apt install")
	requireUntouched(t, o.Program)
}

func TestASourceIsShownWithoutItsToken(t *testing.T) {
	require.Equal(t, "https://example.com/x.git", source{name: "https://token@example.com/x.git"}.String())
}
