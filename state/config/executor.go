package config

// Executor says how to run workers and checks in containers.
type Executor struct {
	// Kind is "kubernetes", or "container" for docker or podman.
	Kind string `json:"kind"`
	// Image has git, the agent and the project's toolchain. A container executor
	// without one takes it from devcontainer.json.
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
}
