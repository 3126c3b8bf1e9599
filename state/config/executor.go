package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// LocalExecutor is the name that stands for this machine. No executor may have it.
const LocalExecutor = "local"

const (
	kubernetesKind = "kubernetes"
	containerKind  = "container"

	defaultKeep = Duration(24 * time.Hour)
)

// Executor says how to run workers and checks in containers.
type Executor struct {
	// Kind is "kubernetes", or "container" for docker or podman.
	Kind string `json:"kind"`
	// Image has git, the agent and the project's toolchain. A container executor
	// without one gets that of devcontainer.json from [Load].
	Image string `json:"image,omitzero"`
	// Secrets become the worker's environment. On Kubernetes they name Secrets,
	// and otherwise variables of your own environment.
	Secrets []string `json:"secrets,omitzero"`
	// CPU and Memory are written as Kubernetes writes them, such as "500m" and "4Gi".
	CPU    string `json:"cpu,omitzero"`
	Memory string `json:"memory,omitzero"`
	// Keep is how long a container lives at most, if nobody collects its work.
	Keep Duration `json:"keep,omitzero"`
	// History sends the baseline's history too, and Include the files that .worktreeinclude names.
	History bool `json:"history,omitzero"`
	Include bool `json:"include,omitzero"`

	// Context, Namespace and Template are for Kubernetes. Template is a file with a pod's template.
	Context   string `json:"context,omitzero"`
	Namespace string `json:"namespace,omitzero"`
	Template  string `json:"template,omitzero"`

	// Program is "docker" or "podman", and Options are added to its run command.
	Program string   `json:"program,omitzero"`
	Options []string `json:"options,omitzero"`

	// TemplateText is what [Load] read from Template, and so what the user accepted. No file can set it.
	TemplateText string `json:"template_text,omitzero"`
	// NeedsTrust is the line to accept if the template or the image came from a file of the project.
	NeedsTrust string `json:"needs_trust,omitzero"`
	// Problem says what [Load] found missing. It stops only what asks for this executor.
	Problem string `json:"problem,omitzero"`
}

// ChooseExecutor returns the name of the executor to use: the one asked for, else the
// configured one. This machine is asked for as [LocalExecutor], and comes back as "".
func (c *Config) ChooseExecutor(asked string) (string, error) {
	name := strings.ToLower(cmp.Or(strings.TrimSpace(asked), c.Executor, LocalExecutor))
	if name == LocalExecutor {
		return "", nil
	}
	executor, exists := c.Executors[name]
	if !exists {
		return "", &executorError{
			message: fmt.Sprintf("there is no executor named %s", printable(name)),
			hint:    fmt.Sprintf("define it under [executors.NAME] in deckent.toml, or choose one of: %s", strings.Join(c.ExecutorChoices(), ", ")),
		}
	}
	if executor.Problem != "" {
		return "", &executorError{
			message: fmt.Sprintf("the executor %s cannot be used: %s", name, executor.Problem),
			hint:    "correct that, or see its settings with 'git deckent config'",
		}
	}
	return name, nil
}

// executorError is a refusal with a hint. The package state, which has the usual one, imports this package.
type executorError struct{ message, hint string }

func (e *executorError) Error() string { return e.message }

// Hint says what to type next.
func (e *executorError) Hint() string { return e.hint }

func (c *Config) executorNames() []string { return slices.Sorted(maps.Keys(c.Executors)) }

// ExecutorChoices lists the names that [Config.ChooseExecutor] knows, with [LocalExecutor] first.
func (c *Config) ExecutorChoices() []string {
	return append([]string{LocalExecutor}, c.executorNames()...)
}

// addExecutor gives an executor its defaults, before the first of its keys is set.
func (c *Config) addExecutor(name string) {
	if c.Executors == nil {
		c.Executors = map[string]Executor{}
	}
	if _, exists := c.Executors[name]; !exists {
		c.Executors[name] = Executor{Keep: defaultKeep, Secrets: []string{}, Options: []string{}}
	}
}
