package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testdisk"
)

// TestGround runs one script in every kind of repository that it can lay out.
func TestGround(t *testing.T) {
	for _, ground := range []string{"shallow", "partial", "sparse", "sparse-index", "split-index", "bare", "sha256", "reftable", "folding"} {
		t.Run(ground, func(t *testing.T) {
			t.Parallel()
			params := scriptParams(t, "")
			params.Files = []string{filepath.Join("..", "..", "testdata", "script", "ground", "life.txtar")}
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("GROUND", ground)
				if ground == "folding" {
					env.Defer(testdisk.Fold(env.T().(testing.TB), filepath.Join(env.WorkDir, "repo")))
				}
				return setup(env)
			}
			if ground == "reftable" && !hasReftable(t) {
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

// gitAbility answers the condition [reftable].
func gitAbility(t *testing.T) func(string) (bool, error) {
	t.Helper()
	return func(name string) (bool, error) {
		if name != "reftable" {
			return false, fmt.Errorf("unknown condition %q", name)
		}
		return hasReftable(t), nil
	}
}

func hasReftable(t *testing.T) bool {
	t.Helper()
	return exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() == nil
}
