package kubernetes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

const configVariable = "KUBECONFIG"

// pin fills in the address, so that it still names this cluster when the user has switched to another.
func (c *cluster) pin(ctx context.Context) error {
	c.address.Program = "kubectl"
	if proc.LookPath(c.address.Program) == "" {
		return &engine.Problem{
			Cause:   engine.NoProgram,
			Message: "kubectl is not installed",
			Hint:    "install kubectl, and see that it is on PATH",
		}
	}
	if len(c.address.Variables) == 0 {
		c.address.Variables = []string{configVariable + "=" + configFiles()}
	}
	if c.address.Context != "" && c.address.Namespace != "" {
		return nil
	}

	// This asks for two names only, because the rest of the configuration holds logins.
	out, err := c.run(ctx, nil, "config", "view", "--minify", `--output=jsonpath={.current-context}{"\n"}{.contexts[0].context.namespace}`)
	if err != nil {
		if c.address.Context == "" && os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
			return nil // in a pod, kubectl needs no context
		}
		return err
	}
	current, namespace, _ := strings.Cut(string(out), "\n")
	if c.address.Context == "" {
		c.address.Context = strings.TrimSpace(current)
	}
	if c.address.Namespace == "" {
		c.address.Namespace = strings.TrimSpace(namespace)
	}
	if c.address.Namespace == "" {
		c.address.Namespace = "default"
	}
	return nil
}

// configFiles is KUBECONFIG, with paths that hold in any folder.
func configFiles() string {
	var files []string
	for _, file := range filepath.SplitList(os.Getenv(configVariable)) {
		if absolute, err := filepath.Abs(file); file != "" && err == nil {
			files = append(files, absolute)
		}
	}
	return strings.Join(files, string(filepath.ListSeparator))
}

// command returns a call of kubectl that reaches the address from this process's environment.
func (c *cluster) command(args ...string) []string {
	command := []string{c.address.Program}
	if slices.ContainsFunc(c.address.Variables, hasChanged) {
		// kubectl's flag takes only one file, and the variable may list several.
		command = slices.Concat([]string{"env"}, c.address.Variables, command)
	}
	return slices.Concat(command, c.placeFlags(), args)
}

func hasChanged(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	return os.Getenv(name) != value
}

func (c *cluster) placeFlags() []string {
	var flags []string
	if c.address.Context != "" {
		flags = append(flags, "--context="+c.address.Context)
	}
	if c.address.Namespace != "" {
		flags = append(flags, "--namespace="+c.address.Namespace)
	}
	return flags
}

// typed is a kubectl command for a hint.
func (c *cluster) typed(args string) string {
	return "'" + strings.Join(slices.Concat([]string{"kubectl"}, c.placeFlags(), []string{args}), " ") + "'"
}
