package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testdisk"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestRepositoryKinds runs one script in every kind of repository that it can lay out.
func TestRepositoryKinds(t *testing.T) {
	testrepo.SkipIfShort(t)
	t.Parallel()
	for _, kind := range []string{"shallow", "partial", "sparse", "sparse-index", "split-index", "bare", "sha256", "reftable", "submodule", "separate-git-dir", "folding"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			params := scriptParams(t, filepath.Join("..", "..", "testdata", "script", "repository_kinds", "life.txtar"))
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("KIND", kind)
				if kind == "folding" {
					env.Defer(testdisk.Fold(env.T().(testing.TB), filepath.Join(env.WorkDir, "repo")))
				}
				return setup(env)
			}
			if kind == "reftable" && !hasReftable(t) {
				t.Skip("this git has no reftable")
			}
			testscript.Run(t, params)
		})
	}
}

// folding puts $WORK/repo on a disk that ignores case and Unicode normal form.
func folding(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Defer(testdisk.Fold(ts.Value(testKey{}).(testing.TB), filepath.Join(ts.Getenv("WORK"), "repo")))
}

// gitAbility answers the conditions [reftable] and [confighooks].
func gitAbility(t *testing.T) func(string) (bool, error) {
	t.Helper()
	return func(name string) (bool, error) {
		switch name {
		case "reftable":
			return hasReftable(t), nil
		case "confighooks":
			return hasConfigHooks(t), nil
		}
		return false, fmt.Errorf("unknown condition %q", name)
	}
}

func hasReftable(t *testing.T) bool {
	t.Helper()
	return exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() == nil
}

// hasConfigHooks reports whether git runs hooks that its configuration defines.
func hasConfigHooks(t *testing.T) bool {
	t.Helper()
	dir := t.TempDir()
	hook := exec.Command("git", "-C", dir, "-c", "hook.probe.event=pre-commit", "-c", "hook.probe.command=true", "hook", "run", "pre-commit")
	return exec.Command("git", "init", dir).Run() == nil && hook.Run() == nil
}
