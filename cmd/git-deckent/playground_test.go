//go:build unix

package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

var otherBinary = flag.String("landing.binary", "", "the git-deckent that the history and race tests try, instead of this code")

// pathWithBinary returns a PATH on which git finds the git-deckent to try.
func pathWithBinary(t *testing.T) string {
	path := testrepo.PathWithoutAgents(t.TempDir())
	if *otherBinary == "" {
		return path
	}
	binary, err := filepath.Abs(*otherBinary)
	require.NoError(t, err)
	require.FileExists(t, binary)
	folder := t.TempDir()
	require.NoError(t, os.Symlink(binary, filepath.Join(folder, "git-deckent")))
	return folder + string(os.PathListSeparator) + path
}

// playground is a throwaway home folder, with the user's checkout in it.
type playground struct {
	t    *testing.T
	home string
	repo string
	env  []string
}

// answer is what a program that may fail has said.
type answer struct {
	ok     bool
	stdout string
	stderr string
}

func newPlayground(t *testing.T, path string) playground {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	repo := filepath.Join(home, "repo")
	require.NoError(t, os.Mkdir(repo, 0o700))
	testrepo.Repo{T: t, Dir: home}.Write(".gitconfig", testrepo.GitConfig)
	env := []string{"PATH=" + path, "HOME=" + home, "TMPDIR=" + home, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}
	return playground{t: t, home: home, repo: repo, env: env}
}

// try runs a program that may fail. Any goroutine may call it.
func (p playground) try(dir, program string, args ...string) answer {
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = p.env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) {
		p.t.Errorf("start %s: %v", program, err)
	}
	return answer{ok: err == nil, stdout: stdout.String(), stderr: stderr.String()}
}

// gitIn runs git, which must succeed, and returns its output without the last line break.
func (p playground) gitIn(dir string, args ...string) string {
	got := p.try(dir, "git", args...)
	require.True(p.t, got.ok, "git %s\n%s", strings.Join(args, " "), got.stderr)
	return strings.TrimSuffix(got.stdout, "\n")
}

// git is gitIn for the user's checkout.
func (p playground) git(args ...string) string { return p.gitIn(p.repo, args...) }

// isOnMain reports whether the commit is in main's history.
func (p playground) isOnMain(commit string) bool {
	return p.try(p.repo, "git", "merge-base", "--is-ancestor", commit, "main").ok
}
