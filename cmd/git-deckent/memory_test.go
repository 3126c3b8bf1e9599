//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// BenchmarkSupervisorMemory reports the resident memory of a run's supervisor:
// while its worker waits, and at its peak while the worker prints a gigabyte.
func BenchmarkSupervisorMemory(b *testing.B) {
	// The test binary is larger than the one that users run.
	program := filepath.Join(b.TempDir(), "git-deckent")
	out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput()
	require.NoError(b, err, string(out))

	const gigabyte = " | head -c 1073741824"
	for _, load := range []struct{ name, worker, field, unit string }{
		{"idle", "true", "VmRSS", "resident-MB"},
		{"lines", "yes 'ok  example.com/shop/cart-items 0.012s coverage: 81.0% of statements'" + gigabyte, "VmHWM", "peak-MB"},
		{"one-line", `tr '\0' x </dev/zero` + gigabyte, "VmHWM", "peak-MB"},
	} {
		b.Run(load.name, func(b *testing.B) {
			var most float64
			for b.Loop() {
				most = max(most, supervisorMemory(b, program, load.worker, load.field))
			}
			b.ReportMetric(most, load.unit)
		})
	}
}

// supervisorMemory returns a field of the supervisor's status in /proc, in MB,
// once the worker has run the given shell command.
func supervisorMemory(b *testing.B, program, worker, field string) float64 {
	home := b.TempDir()
	repo := b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(testrepo.GitConfig), 0o600))
	run := func(name string, args ...string) []byte {
		var stderr strings.Builder
		cmd := exec.Command(name, args...)
		cmd.Dir = repo
		cmd.Stderr = &stderr
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		require.NoError(b, err, stderr.String())
		return out
	}
	run("git", "init")
	run("git", "commit", "--allow-empty", "-m", "Start")
	started := run(program, "run", "--detach", "--json", "--", "sh", "-c", worker+`; touch "$HOME/printed"; sleep 600`)
	defer run(program, "kill", "--all")
	require.Eventually(b, func() bool {
		_, err := os.Stat(filepath.Join(home, "printed"))
		return err == nil
	}, 10*time.Minute, 50*time.Millisecond)

	var task state.Task
	require.NoError(b, json.Unmarshal(started, &task))
	require.NotNil(b, task.LastRun())
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", task.LastRun().Supervisor.PID))
	require.NoError(b, err)
	_, value, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(value, &kibibytes)
	require.NoError(b, err)
	return kibibytes * 1024 / 1e6
}
