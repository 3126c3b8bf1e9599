//go:build linux && amd64

package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testfault"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

var (
	crashTrials = flag.Int("crash.trials", 9, "how many random faults TestCrashes tries")
	crashSeed   = flag.Uint64("crash.seed", 1, "the seed of those faults")
)

// mishap is a kind of fault, and the steps at which it can strike.
type mishap struct {
	effect testfault.Effect
	among  string // empty for a kill by the clock
}

var mishaps = map[string]mishap{
	"kill-command":      {testfault.Kill, `^git-deckent [^i]`},
	"kill-sprint":       {testfault.Kill, `^git-deckent internal sprint`},
	"kill-supervisor":   {testfault.Kill, `^git-deckent internal supervise`},
	"kill-worker":       {testfault.Kill, `^sh \S*worker:`},
	"kill-git":          {testfault.Kill, `^git `},
	"kill-all":          {testfault.KillAll, `.`},
	"kill-command-late": {testfault.Kill, ""},
	"kill-all-late":     {testfault.KillAll, ""},
	"one-write-fails":   {testfault.FailOnce, `: (write|mkdir) `},
	"no-data-fits":      {testfault.FailData, `: write `},
	"nothing-fits":      {testfault.FailSpace, `: (write|mkdir) `},
}

// TestCrashes breaks each command of testdata/crash, whose README explains the
// scenarios: at the steps that the scenario names, and then at random ones.
func TestCrashes(t *testing.T) {
	testrepo.SkipIfShort(t)
	t.Parallel()
	scenarios, err := filepath.Glob(filepath.Join("..", "..", "testdata", "crash", "*.sh"))
	require.NoError(t, err)
	require.NotEmpty(t, scenarios)
	for i, file := range scenarios {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".sh"), func(t *testing.T) {
			t.Parallel()
			s := newScenario(t, file)
			undisturbed := s.try(t, testfault.Fault{})
			require.NoError(t, undisturbed.Err)
			for line := range strings.Lines(s.sh(t, "tender_spots")) {
				name, step, _ := strings.Cut(strings.TrimSpace(line), " ")
				t.Run("known/"+name, func(t *testing.T) {
					require.NotEmpty(t, s.try(t, testfault.Fault{Effect: mishaps[name].effect, Among: regexp.MustCompile(step)}).Struck, "no step is %s", step)
				})
			}
			for trial := i; trial < *crashTrials; trial += len(scenarios) {
				random := rand.New(rand.NewPCG(*crashSeed, uint64(trial)))
				name, draw := drawMishap(random, undisturbed)
				t.Run(fmt.Sprint(trial, "/", name), func(t *testing.T) {
					// A run may be shorter than the undisturbed one, and end before its fault.
					for s.try(t, draw()).Struck == "" {
						t.Log("drawing again")
					}
				})
			}
		})
	}
}

// drawMishap chooses a mishap that can befall a run, and returns a source of moments for it.
func drawMishap(random *rand.Rand, run testfault.Outcome) (name string, draw func() testfault.Fault) {
	names := slices.Sorted(maps.Keys(mishaps))
	for {
		name = names[random.IntN(len(names))]
		kind := mishaps[name]
		among := regexp.MustCompile(kind.among)
		steps := slices.DeleteFunc(slices.Clone(run.Steps), func(step string) bool { return !among.MatchString(step) })
		if len(steps) == 0 {
			continue
		}
		share := 1.0
		return name, func() testfault.Fault {
			share *= random.Float64()
			if kind.among == "" {
				return testfault.Fault{Effect: kind.effect, After: 1 + time.Duration(share*float64(run.Took))}
			}
			return testfault.Fault{Effect: kind.effect, Among: among, Skip: int(share * float64(len(steps)))}
		}
	}
}

// scenario is a prepared repository, of which each trial gets a copy at the same path.
type scenario struct {
	file, top string
	env, argv []string
}

func newScenario(t *testing.T, file string) *scenario {
	t.Helper()
	file, err := filepath.Abs(file)
	require.NoError(t, err)
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	testrepo.Repo{T: t, Dir: top}.Write(".gitconfig", testrepo.GitConfig)
	s := &scenario{file: file, top: top, env: []string{
		"PATH=" + testrepo.PathWithoutAgents(t.TempDir()), "HOME=" + top, "TMPDIR=" + t.TempDir(), "SCENARIOS=" + filepath.Dir(file),
		"GIT_CONFIG_NOSYSTEM=1", "DECKENT_TRUST=1", "GORACE=atexit_sleep_ms=0", "GOMAXPROCS=1",
	}}
	s.sh(t, "make_template")
	s.argv = strings.Fields(s.sh(t, `echo "$COMMAND"`))
	return s
}

func (s *scenario) sh(t *testing.T, script string, args ...string) string {
	t.Helper()
	var trace strings.Builder
	cmd := exec.Command("sh", append([]string{"-ec", `. "$SCENARIOS/common"; . "$0"; set -x; ` + script, s.file}, args...)...)
	cmd.Dir = s.top
	cmd.Env = s.env
	cmd.Stderr = &trace
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, &trace, out)
	}
	return string(out)
}

// try runs the scenario's command with the fault, and checks what is left.
func (s *scenario) try(t *testing.T, fault testfault.Fault) testfault.Outcome {
	t.Helper()
	s.sh(t, "copy_template")
	outcome, output := s.run(t, fault, s.argv...)
	t.Logf("%s: %s\n%s", outcome.Struck, fmt.Sprint(outcome.Err), output)
	require.NotContains(t, output, "goroutine ")
	if fault.Effect == testfault.FailData || fault.Effect == testfault.FailSpace {
		fault.Among = regexp.MustCompile(".")
		fault.Skip = 0
		_, listed := s.run(t, fault, "git-deckent", "list", "--json")
		require.NotRegexp(t, `"state": *"(RUNNING|CREATING_WORKTREE)"`, listed, "while the disk is still full")
	}
	s.sh(t, "SUCCEEDED=$1 OUTPUT=$2; check", fmt.Sprint(outcome.Err == nil), output)
	return outcome
}

func (s *scenario) run(t *testing.T, fault testfault.Fault, argv ...string) (testfault.Outcome, string) {
	t.Helper()
	var output strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = filepath.Join(s.top, "repo")
	cmd.Env = s.env
	cmd.Stdout = &output
	cmd.Stderr = &output
	outcome, err := testfault.Run(cmd, fault, 3*time.Minute)
	if errors.Is(err, testfault.ErrUnsupported) {
		testrepo.SkipWithout(t, fmt.Errorf("%w: %s", err, &output))
	}
	require.NoError(t, err, "%s\n%s", &output, strings.Join(outcome.Steps[max(len(outcome.Steps)-20, 0):], "\n"))
	return outcome, output.String()
}
