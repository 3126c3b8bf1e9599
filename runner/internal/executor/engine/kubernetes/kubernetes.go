// Package kubernetes runs containers as Jobs, through kubectl.
package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// The labels that each Job and its pod have besides those of every engine.
const (
	ourLabel  = "app.kubernetes.io/managed-by"
	nameLabel = "git-deckent/name"

	ourValue = "git-deckent"
)

// containerName tells our container from the others that a template adds to the pod.
const containerName = "worker"

// cluster is one namespace of a cluster.
type cluster struct {
	address engine.Address
}

// New returns the engine at the address. What the address leaves empty is what kubectl would choose now.
func New(ctx context.Context, address engine.Address) (engine.Engine, error) {
	c := &cluster{address: address}
	if err := c.pin(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *cluster) Address() engine.Address { return c.address }

func (c *cluster) Exec(container engine.Container, argv []string, terminal bool) []string {
	command := c.command("exec", "--stdin", "--container="+containerName)
	if terminal {
		command = append(command, "--tty")
	}
	command = append(command, container.ID, "--")
	return append(command, argv...)
}

// Delete chooses by label, so a Job of someone else's with the same name is safe.
func (c *cluster) Delete(ctx context.Context, name string) error {
	_, err := c.run(ctx, nil, "delete", "jobs.batch", c.selectOne(name), "--cascade=background", "--wait=false", "--ignore-not-found")
	return err
}

func (c *cluster) List(ctx context.Context) ([]string, error) {
	out, err := c.run(ctx, nil, "get", "jobs.batch", c.selectAll(), "--output=jsonpath={.items[*].metadata.name}")
	return strings.Fields(string(out)), err
}

// get returns the objects that the arguments of "kubectl get" list.
func (c *cluster) get(ctx context.Context, kinds, selector string) ([]object, error) {
	out, err := c.run(ctx, nil, "get", kinds, selector, "--output=json")
	if err != nil {
		return nil, err
	}
	var list struct{ Items []object }
	if err := json.Unmarshal(out, &list); err != nil {
		return nil, fmt.Errorf("read kubectl's list of %s: %w", kinds, err)
	}
	return list.Items, nil
}

// selectAll is the flag that chooses this repository's Jobs and pods.
func (c *cluster) selectAll() string {
	return "--selector=" + ourLabel + "=" + ourValue + "," + engine.RepositoryLabel + "=" + labelValue(c.address.Repository)
}

// selectOne is the flag that chooses one Job and its pod.
func (c *cluster) selectOne(name string) string {
	return c.selectAll() + "," + nameLabel + "=" + labelValue(name)
}

func (c *cluster) labels(spec engine.Spec) map[string]string {
	return map[string]string{
		ourLabel:               ourValue,
		engine.RepositoryLabel: labelValue(c.address.Repository),
		nameLabel:              labelValue(spec.Name),
		engine.TaskLabel:       labelValue(spec.Task),
		engine.RoleLabel:       labelValue(spec.Role),
	}
}

// labelValue makes a text fit for a label, and so for a selector.
func labelValue(text string) string {
	const longest = 63
	text = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, text)
	return strings.Trim(text[:min(len(text), longest)], "-._")
}
