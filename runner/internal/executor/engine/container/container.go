// Package container runs containers with docker or podman. It uses only the
// commands and flags that both have, and mounts nothing, so a remote host works too.
package container

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

const (
	docker = "docker"
	podman = "podman"
)

// client drives docker or podman.
type client struct {
	address engine.Address
}

// New returns the engine at the address. An empty program means docker if it is installed, and otherwise podman.
func New(ctx context.Context, address engine.Address) (engine.Engine, error) {
	program, err := chooseProgram(address.Program)
	if err != nil {
		return nil, err
	}
	address.Program = program
	c := &client{address: address}
	if err := c.pin(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func chooseProgram(asked string) (string, error) {
	candidates := []string{docker, podman}
	missing := "neither docker nor podman is installed"
	if asked != "" {
		candidates = []string{asked}
		missing = asked + " is not installed"
	}
	for _, program := range candidates {
		if proc.LookPath(program) != "" {
			return program, nil
		}
	}
	return "", &engine.Problem{Cause: engine.NoProgram, Message: missing, Hint: "install " + strings.Join(candidates, " or ") + ", and put it on your PATH"}
}

func (c *client) Address() engine.Address { return c.address }

func (c *client) Exec(container engine.Container, argv []string, terminal bool) []string {
	// Even without a terminal, podman would take the bytes of Ctrl-P Ctrl-Q in a stream for the wish to detach.
	args := []string{"exec", "--interactive", "--detach-keys="}
	if terminal {
		args = append(args, "--tty")
	}
	return c.command(slices.Concat(args, []string{container.ID}, argv))
}

// inspected is what docker and podman say of a container.
type inspected struct {
	ID     string `json:"Id"`
	Image  string
	Config struct {
		Image  string
		Labels map[string]string
	}
	State struct {
		Status    string
		OOMKilled bool
	}
}

// inspect returns nil unless there is a container of that name with our label.
func (c *client) inspect(ctx context.Context, name string) (*inspected, error) {
	output, err := c.ask(ctx, "container", "inspect", "--", name)
	if isNoSuchContainer(err) {
		return nil, nil
	} else if err != nil {
		return nil, c.explain(err, "")
	}
	var found []inspected
	if err := json.Unmarshal(output, &found); err != nil {
		return nil, fmt.Errorf("read what %s says of the container %s: %w", c.address.Program, name, err)
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("%s has %d containers named %s", c.address.Program, len(found), name)
	}
	if label, isOurs := found[0].Config.Labels[engine.RepositoryLabel]; !isOurs || label != c.address.Repository {
		return nil, nil
	}
	return &found[0], nil
}

func (c *client) Find(ctx context.Context, name string) (engine.Container, error) {
	container := engine.Container{Name: name}
	found, err := c.inspect(ctx, name)
	if err != nil {
		return container, err
	}
	if found == nil {
		container.Ended = "its container was removed"
		return container, nil
	}
	container.ID = found.ID
	container.Image = found.Config.Image
	container.ImageID = "sha256:" + strings.TrimPrefix(found.Image, "sha256:") // podman leaves that out
	switch {
	case found.State.Status == "running", found.State.Status == "paused":
	case found.State.OOMKilled:
		container.Ended = "its container ran out of memory"
	default:
		container.Ended = "its container has stopped"
	}
	return container, nil
}

func (c *client) Delete(ctx context.Context, name string) error {
	found, err := c.inspect(ctx, name)
	if found == nil {
		return err
	}
	_, err = c.ask(ctx, "rm", "--force", "--volumes", found.ID)
	if err == nil || says(err, "already in progress") {
		return nil
	}
	// A container removes itself when it stops, and may have got there first.
	if left, inspectErr := c.inspect(ctx, name); left == nil && inspectErr == nil {
		return nil
	}
	return c.explain(err, "")
}

func (c *client) List(ctx context.Context) ([]string, error) {
	output, err := c.ask(ctx, "ps", "--all", "--filter=label="+engine.RepositoryLabel+"="+c.address.Repository, "--format={{.Names}}")
	if err != nil {
		return nil, c.explain(err, "")
	}
	return strings.Fields(string(output)), nil
}
