//go:build linux

package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// clusterSettings needs the worker's seconds, the image and the template's file.
const clusterSettings = `agent = "sleeper"
executor = "cluster"
max_workers = 20
[agents.sleeper]
command = ["sh", "-c", "sleep %d; echo done >result-$DECKENT_TASK_ID"]
[executors.cluster]
kind = "kubernetes"
namespace = "agents"
image = %q
template = %q
`

// withBinary is a pod's template that makes the image look as if it had git-deckent.
const withBinary = `{"spec": {"volumes": [{"name": "ours", "hostPath": {"path": %q}}],
"containers": [{"name": "worker", "volumeMounts": [{"name": "ours", "mountPath": "/usr/bin/git-deckent", "readOnly": true}]}]}}`

// bareJob runs as the administrator, since "kubectl wait" needs more than the documented permissions.
const bareJob = `export KUBECONFIG=$HOME/administrator
kubectl --namespace agents create job bare-$$ --image "$(cat "$HOME/image")" -- sh -c 'echo done >/tmp/result'
kubectl --namespace agents wait --for condition=Complete --timeout 2m job/bare-$$
kubectl --namespace agents delete job bare-$$`

// newClusterProject makes a small repository whose tasks run on the cluster of .ci/engines.
func newClusterProject(b *testing.B, workerSeconds int, imageHasBinary bool) (*project, *meter) {
	image := os.Getenv("ENGINES_IMAGE")
	if image == "" {
		b.Skip("run this through .ci/engines")
	}
	p := newProject(b, "src/flag", 1)
	template := ""
	if imageHasBinary {
		template = filepath.Join(p.home, "template.json")
		require.NoError(b, os.WriteFile(template, fmt.Appendf(nil, withBinary, filepath.Join(shared, "bin", "git-deckent")), 0o600))
	}
	p.sh(`printf %s "$1" >deckent.toml; echo "$2" >"$HOME/image"`, fmt.Sprintf(clusterSettings, workerSeconds, image, template), image)
	p.sh(`cp "$1" "$HOME/administrator"`, os.Getenv("ENGINES_ADMIN"))
	traffic := startMeter(b, "127.0.0.1:6443")
	p.sh(`mkdir "$HOME/.kube"; sed "s/127.0.0.1:6443/$2/" "$1" >"$HOME/.kube/config"`, os.Getenv("KUBECONFIG"), traffic.address)
	p.sh(`kubectl --namespace agents get jobs,pods`) // the first call also learns what the server offers
	return p, traffic
}

// BenchmarkExecutorTask compares a task without checks with a bare Job of the same image.
func BenchmarkExecutorTask(b *testing.B) {
	for _, binary := range []string{"in-image", "copied"} {
		b.Run(binary, func(b *testing.B) {
			p, traffic := newClusterProject(b, 0, binary == "in-image")
			ours := side{in: p, prepare: traffic.reset, script: `git deckent run --json "Add a file"`, check: func(output string) {
				traffic.report(b, 1)
				require.Contains(b, output, `"verdict": "DONE"`)
			}}
			bare := side{in: p, script: bareJob, check: func(output string) { require.Contains(b, output, "condition met") }}
			compare(b, *pairs, ours, bare)
		})
	}
}

// BenchmarkExecutorSprint runs fifty tasks, each with a check, twenty at once.
func BenchmarkExecutorSprint(b *testing.B) {
	p, traffic := newClusterProject(b, 30, true)
	p.sh(`printf '## Task %d: Add a file\n' $(seq 50) >DIRECTIVES.md; printf '[checks]\nresult = "ls result-*"\n' >>deckent.toml`)
	sprint := side{in: p, prepare: traffic.reset, script: "git deckent start --again --json", check: func(output string) {
		traffic.report(b, 50)
		counting(p, `"verdict": "DONE"`, 2*50)(output) // each task, and its run
		require.Empty(b, p.sh("kubectl --namespace agents get jobs --output name"))
	}}
	for b.Loop() {
		ended := make(chan struct{})
		busiest := make(chan footprint, 1)
		go func() { busiest <- watchMemory(p.home, ended) }()
		sprint.run(b)
		close(ended)
		most := <-busiest
		b.ReportMetric(float64(most.containers), "at-once")
		b.ReportMetric(most.resident/float64(most.containers), "rss-MB/task")
		b.ReportMetric(most.proportional/float64(most.containers), "pss-MB/task")
	}
}

// footprint is the memory of a project's processes, in MB. Proportional counts a shared page once.
type footprint struct {
	containers             int
	resident, proportional float64
}

// watchMemory returns the median footprint of the moments at which the most containers were in use.
func watchMemory(home string, ended <-chan struct{}) footprint {
	busiest := []footprint{{}}
	for {
		select {
		case <-ended:
			slices.SortFunc(busiest, func(one, other footprint) int { return int(one.proportional - other.proportional) })
			return busiest[len(busiest)/2]
		case <-time.After(2 * time.Second):
		}
		now := footprintOf(home)
		if now.containers > busiest[0].containers {
			busiest = nil
		}
		if len(busiest) == 0 || now.containers == busiest[0].containers {
			busiest = append(busiest, now)
		}
	}
}

func footprintOf(home string) (sum footprint) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		read := func(name string) string {
			content, _ := os.ReadFile(filepath.Join(process, name))
			return string(content)
		}
		if !strings.Contains(read("environ"), "HOME="+home+"\x00") {
			continue
		}
		if strings.HasPrefix(read("comm"), "kubectl") && strings.Contains(read("cmdline"), "\x00exec\x00") {
			sum.containers++
		}
		memory := read("smaps_rollup")
		sum.resident += megabytes(memory, "Rss")
		sum.proportional += megabytes(memory, "Pss")
	}
	return sum
}

func megabytes(rollup, field string) float64 {
	match := regexp.MustCompile(`(?m)^` + field + `: +(\d+) kB`).FindStringSubmatch(rollup)
	if match == nil {
		return 0 // the process has ended
	}
	kibibytes, _ := strconv.ParseFloat(match[1], 64)
	return kibibytes * 1024 / 1e6
}
