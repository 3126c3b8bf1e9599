package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestGround runs one script in every kind of repository that it can lay out.
func TestGround(t *testing.T) {
	for _, ground := range []string{"shallow", "partial", "sparse", "sparse-index", "split-index", "bare", "sha256", "reftable"} {
		t.Run(ground, func(t *testing.T) {
			t.Parallel()
			params := scriptParams(t, "")
			params.Files = []string{filepath.Join("..", "..", "testdata", "script", "ground", "life.txtar")}
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("GROUND", ground)
				return setup(env)
			}
			if ground == "reftable" && !hasReftable(t) {
				t.Skip("this git has no reftable")
			}
			testscript.Run(t, params)
		})
	}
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
