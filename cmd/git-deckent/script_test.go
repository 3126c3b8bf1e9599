package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestScript runs each folder of testdata/script, whose README explains the commands.
// With -short, it runs only the first script of each folder.
func TestScript(t *testing.T) {
	t.Parallel()
	top := filepath.Join("..", "..", "testdata", "script")
	folders, err := os.ReadDir(top)
	require.NoError(t, err)
	for _, folder := range folders {
		if folder.IsDir() {
			t.Run(folder.Name(), func(t *testing.T) {
				t.Parallel()
				scripts, err := filepath.Glob(filepath.Join(top, folder.Name(), "*.txtar"))
				require.NoError(t, err)
				require.NotEmpty(t, scripts)
				if testing.Short() {
					scripts = scripts[:1]
				}
				runScripts(t, scripts)
			})
		}
	}
}

func runScripts(t *testing.T, scripts []string) {
	var once []string
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".txtar")
		switch {
		case !strings.HasSuffix(name, "_both") && name != "whole_life":
			once = append(once, script)
		case filepath.Base(filepath.Dir(script)) == "executor":
			t.Run(name, func(t *testing.T) { runForEachKind(t, script, "EXECUTOR_KIND", executorKinds) })
		default:
			t.Run(name, func(t *testing.T) { runForEachKind(t, script, "FORGE_KIND", forgeKinds) })
		}
	}
	if len(once) > 0 {
		testscript.Run(t, scriptParams(t, once...))
	}
}

// runForEachKind tells the script its kind through the variable, and through a condition such as [gitea].
func runForEachKind(t *testing.T, script, variable string, kinds []string) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			usual := scriptParams(t, script)
			params := usual
			params.Setup = func(env *testscript.Env) error {
				env.Setenv(variable, kind)
				return usual.Setup(env)
			}
			params.Condition = func(name string) (bool, error) {
				if slices.Contains(kinds, name) {
					return name == kind, nil
				}
				return usual.Condition(name)
			}
			testscript.Run(t, params)
		})
	}
}

func scriptParams(t *testing.T, scripts ...string) testscript.Params {
	t.Helper()
	path := testrepo.BarePath(t.TempDir())
	return testscript.Params{
		Files: scripts, Cmds: scriptCommands(), RequireExplicitExec: true, RequireUniqueNames: true,
		Condition: gitAbility(t),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			optional := t.TempDir() // empty until the script needs something
			env.Values[optionalKey{}] = optional
			env.Vars = append(env.Vars, "PATH="+optional+string(os.PathListSeparator)+path, "HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
				"DECKENT_TRUST=1", "CI="+os.Getenv("CI"), "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(env.WorkDir, "race"))
			env.Defer(func() { windUp(env) })
			env.Values[testKey{}] = env.T()
			env.Values[forgeKey{}] = &scriptForge{}
			env.Values[executorKey{}] = &scriptExecutor{}
			if err := os.MkdirAll(home, 0o700); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(testrepo.GitConfig), 0o600)
		},
	}
}

// windUp stops what a script left running, and reports the data races of
// detached processes, whose exit status nobody sees.
func windUp(env *testscript.Env) {
	for _, repo := range busyRepositories(env.WorkDir) {
		for _, args := range [][]string{{"start", "--abandon"}, {"kill", "--all"}} {
			stop := exec.Command("git-deckent", args...)
			stop.Dir = repo
			stop.Env = env.Vars
			_ = stop.Run()
		}
	}
	races, _ := filepath.Glob(filepath.Join(env.WorkDir, "race.*"))
	for _, file := range races {
		report, _ := os.ReadFile(file)
		env.T().Fatal(string(report))
	}
}

// busyRepositories finds each clone of a script that has a run, or a sprint that may be about to start one.
func busyRepositories(work string) []string {
	var repositories []string
	for _, clone := range []string{"*", "*/*"} {
		for _, records := range []string{"runs", "sprints"} {
			found, _ := filepath.Glob(filepath.Join(work, clone, ".git", "deckent", records))
			for _, path := range found {
				repositories = append(repositories, filepath.Join(path, "..", "..", ".."))
			}
		}
	}
	return slices.Compact(repositories)
}
