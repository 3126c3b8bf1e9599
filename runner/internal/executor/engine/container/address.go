package container

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// serverVariables names the variables by which the program chooses its server. The first gives its URL, and the second its name.
func (c *client) serverVariables() []string {
	if c.address.Program == podman {
		return []string{"CONTAINER_HOST", "CONTAINER_CONNECTION", "CONTAINER_SSHKEY", "CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF"}
	}
	return []string{"DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "DOCKER_CERT_PATH", "DOCKER_TLS", "DOCKER_TLS_VERIFY"}
}

// pin writes today's server into the address, unless that has one already.
func (c *client) pin(ctx context.Context) error {
	if len(c.address.Variables) > 0 {
		return nil
	}
	// The first is noted even if it is empty, which tells a pinned address from a new one.
	for i, name := range c.serverVariables() {
		if value := os.Getenv(name); value != "" || i == 0 {
			c.address.Variables = append(c.address.Variables, name+"="+withoutPassword(value))
		}
	}
	isChosen := func(name string) bool { return os.Getenv(name) != "" }
	switch {
	case c.address.Context != "", slices.ContainsFunc(c.serverVariables()[:2], isChosen):
	case c.address.Program != podman:
		c.address.Context = c.currentContext(ctx)
	case runtime.GOOS != "linux": // where podman uses a connection only if it is told to
		c.address.Context = c.defaultConnection(ctx)
	}
	return context.Cause(ctx)
}

// currentContext is empty if docker has no contexts, as when it is podman under another name.
func (c *client) currentContext(ctx context.Context) string {
	var contexts []struct {
		Name      string
		Endpoints map[string]json.RawMessage
	}
	output, _ := c.ask(ctx, "context", "inspect") // if docker is broken, the next command says how
	if json.Unmarshal(output, &contexts) != nil || len(contexts) != 1 || contexts[0].Endpoints == nil {
		return ""
	}
	return contexts[0].Name
}

func (c *client) defaultConnection(ctx context.Context) string {
	var connections []struct {
		Name    string
		Default bool
	}
	output, _ := c.ask(ctx, "system", "connection", "list", "--format=json") // if podman is broken, the next command says how
	_ = json.Unmarshal(output, &connections)
	for _, connection := range connections {
		if connection.Default {
			return connection.Name
		}
	}
	return ""
}

// command returns the whole command line that sends the arguments to the pinned server.
func (c *client) command(args []string) []string {
	argv := append(c.restoreVariables(), c.address.Program)
	switch {
	case c.address.Context == "":
	case c.address.Program == podman:
		argv = append(argv, "--connection="+c.address.Context)
	default:
		argv = append(argv, "--context="+c.address.Context)
	}
	return append(argv, args...)
}

// restoreVariables returns an env command that puts the variables back as they were pinned. Usually none is needed.
func (c *client) restoreVariables() []string {
	var unset, set []string
	for _, name := range c.serverVariables() {
		switch pinned := c.pinned(name); pinned {
		case withoutPassword(os.Getenv(name)):
		case "":
			unset = append(unset, "-u", name)
		default:
			set = append(set, name+"="+pinned)
		}
	}
	if len(unset)+len(set) == 0 {
		return nil
	}
	return slices.Concat([]string{"env"}, unset, set)
}

func (c *client) pinned(name string) string {
	for _, entry := range c.address.Variables {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// withoutPassword is for a server's URL, since an address is stored.
func withoutPassword(value string) string {
	server, err := url.Parse(value)
	if err != nil {
		return value
	}
	if _, has := server.User.Password(); !has {
		return value
	}
	server.User = url.User(server.User.Username())
	return server.String()
}

// IsOnThisMachine reports whether a pinned address is surely that of an engine on this machine.
func IsOnThisMachine(address engine.Address) bool {
	if address.Program != docker && address.Program != podman {
		return false
	}
	c := &client{address: address}
	names := c.serverVariables()
	isOwnContext := address.Context == "" || address.Program == docker && address.Context == "default"
	return isOwnContext && c.pinned(names[0]) == "" && c.pinned(names[1]) == ""
}
