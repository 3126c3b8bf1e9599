package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var executorKinds = []string{"kubernetes", "container"}

// workerVariables are those of a script that a worker in a container gets as secrets.
var workerVariables = []string{
	"WORKER_SECRET", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "SCRIPTED_API_KEY", "CODEX_SETTINGS",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING",
}

// scriptExecutor is one script's share of the engines that .ci/engines runs.
type scriptExecutor struct {
	ts *testscript.TestScript
	t  testing.TB
	// line is the script's connection to its engine.
	line interface {
		cut()
		reconnect()
	}
}

// executorKey is where a script keeps its *scriptExecutor.
type executorKey struct{}

func useExecutor(ts *testscript.TestScript, _ bool, args []string) {
	e := ts.Value(executorKey{}).(*scriptExecutor)
	switch strings.Join(args, " ") {
	case "cut":
		e.line.cut()
	case "reconnect":
		e.line.reconnect()
	default:
		e.ts = ts
		e.t = ts.Value(testKey{}).(testing.TB)
		e.start(args)
	}
}

func (e *scriptExecutor) start(args []string) {
	ts := e.ts
	if os.Getenv("ENGINES_IMAGE") == "" {
		skipWithout(ts, errors.New("the container engines are not running; start the test through .ci/engines"))
	}
	kind := ts.Getenv("EXECUTOR_KIND")
	if len(args) > 0 && slices.Contains(executorKinds, args[0]) {
		kind = args[0]
		args = args[1:]
	}
	if kind == "" {
		kind = "kubernetes"
	}
	ts.Setenv("EXECUTOR_KIND", kind)
	ts.Setenv("IMAGE", os.Getenv("ENGINES_IMAGE"))
	ts.Setenv("WORKER_SECRET", "decoy-"+rand.Text())

	settings := map[string]string{"kind": fmt.Sprintf("%q", kind), "image": fmt.Sprintf("%q", ts.Getenv("IMAGE"))}
	if kind == "kubernetes" {
		e.useKubernetes(settings)
	} else {
		e.usePodman(settings)
	}
	for _, line := range args {
		key, value, _ := strings.Cut(line, " = ")
		settings[key] = value
	}
	e.writeSettings(settings)
}

// secrets returns the worker's variables, with the model at an address that containers can reach.
func (e *scriptExecutor) secrets() map[string]string {
	ts := e.ts
	if model := strings.TrimPrefix(ts.Getenv("MODEL_URL"), "http://"); model != "" {
		reachable := startRelay(e.t, os.Getenv("ENGINES_HOST"), model).address()
		ts.Setenv("ANTHROPIC_BASE_URL", strings.ReplaceAll(ts.Getenv("ANTHROPIC_BASE_URL"), model, reachable))
		if home := ts.Getenv("CODEX_HOME"); home != "" {
			ts.Setenv("CODEX_SETTINGS", strings.ReplaceAll(ts.ReadFile(filepath.Join(home, "config.toml")), model, reachable))
		}
	}
	secrets := map[string]string{}
	for _, name := range workerVariables {
		if value := ts.Getenv(name); value != "" {
			secrets[name] = value
		}
	}
	return secrets
}

// useKubernetes gives the script a namespace, in which it has the documented permissions and no others.
func (e *scriptExecutor) useKubernetes(settings map[string]string) {
	ts := e.ts
	namespace := "script-" + strings.ToLower(rand.Text()[:8])
	provide(ts, "kubectl")
	e.writeProgram("admin", fmt.Sprintf(`exec kubectl --kubeconfig %q --namespace %s "$@"`, os.Getenv("ENGINES_ADMIN"), namespace))
	e.writeProgram("containers", "exec admin get jobs,pods --output name")
	ts.Setenv("NAMESPACE", namespace)

	rbac, err := os.ReadFile(filepath.Join("..", "..", "docs", "examples", "kubernetes", "rbac.yaml"))
	ts.Check(err)
	manifest := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n---\n", namespace)
	manifest += strings.ReplaceAll(string(rbac), ": agents", ": "+namespace)
	manifest += "\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: model-keys}\nstringData:\n"
	for name, value := range e.secrets() {
		manifest += fmt.Sprintf("  %s: %q\n", name, value)
	}
	ts.Check(asAdmin(manifest, "create", "--validate=false", "--namespace", namespace, "--filename", "-"))
	e.t.Cleanup(func() { _ = asAdmin("", "delete", "namespace", namespace, "--wait=false") })

	const server = "127.0.0.1:6443"
	line := startRelay(e.t, "127.0.0.1", server)
	e.line = line
	login := filepath.Join(ts.Getenv("WORK"), "kubeconfig")
	ts.Check(os.WriteFile(login, []byte(strings.ReplaceAll(ts.ReadFile(os.Getenv("KUBECONFIG")), server, line.address())), 0o600))
	ts.Setenv("KUBECONFIG", login)
	settings["namespace"] = fmt.Sprintf("%q", namespace)
	settings["secrets"] = `["model-keys"]`
}

func asAdmin(input string, args ...string) error {
	command := exec.Command("kubectl", append(args, "--kubeconfig", os.Getenv("ENGINES_ADMIN"))...)
	command.Stdin = strings.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// usePodman marks the script's containers with a label, since all scripts share one podman.
func (e *scriptExecutor) usePodman(settings map[string]string) {
	ts := e.ts
	podman, err := exec.LookPath("podman")
	skipWithout(ts, err)
	for _, name := range []string{"CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF"} {
		ts.Setenv(name, os.Getenv(name))
	}
	line := &podmanLine{ts: ts, folder: e.t.TempDir()}
	e.line = line
	e.writeProgram("podman", line.wrapper(podman))
	e.writeProgram("admin", fmt.Sprintf(`PATH=/usr/bin:/usr/sbin:/bin:/sbin exec %q "$@"`, podman))
	label := "script=" + rand.Text()
	e.writeProgram("containers", "exec admin ps --all --quiet --filter label="+label)
	e.t.Cleanup(func() {
		left, _ := exec.Command(podman, "ps", "--all", "--quiet", "--filter", "label="+label).Output()
		for _, id := range strings.Fields(string(left)) {
			_ = exec.Command(podman, "rm", "--force", "--time", "0", id).Run()
		}
	})
	settings["program"] = `"podman"`
	settings["options"] = fmt.Sprintf(`["--label=%s"]`, label)
	settings["secrets"] = `["` + strings.Join(slices.Sorted(maps.Keys(e.secrets())), `", "`) + `"]`
}

// writeProgram puts a shell script on the script's PATH.
func (e *scriptExecutor) writeProgram(name, body string) {
	// Another test's fork could hold a file open that this process writes, and it would then be busy.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(e.ts.Value(optionalKey{}).(string), name))
	write.Stdin = strings.NewReader("#!/bin/sh\n" + body + "\n")
	e.ts.Check(write.Run())
}

// writeSettings adds the executor "box" to the user's own configuration. A key without a value is left out.
func (e *scriptExecutor) writeSettings(settings map[string]string) {
	file := filepath.Join(e.ts.Getenv("HOME"), ".deckent", "deckent.toml")
	text, _ := os.ReadFile(file)
	text = append(text, "\n[executors.box]\n"...)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if settings[key] != "" {
			text = fmt.Appendf(text, "%s = %s\n", key, settings[key])
		}
	}
	e.ts.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	e.ts.Check(os.WriteFile(file, text, 0o600))
}
