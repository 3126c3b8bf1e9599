//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/testdata/frozen"
)

// reports are commands that run, in this order, on the kept store.
var reports = []string{
	"trust", "list --all", "path 0-1", "review 0-2", "logs 0-2", "wait 0-2", "inbox", "conflicts", "compare 0-9", "comment 0-2",
	"status", "explain sprint-001", "retro", "history", "checkpoint list", "docs list", "docs run", "archive-debt", "cleanup --decay",
	"agents", "skills", "config", "config get mode", "config set mode balanced", "doctor", "analyze", "sync", "init --yes",
	"plugin list", "project add ../drafts", "project list", "project remove drafts", "version",
	"new Title", "run Prompt", "retry 0-5", "verify 0-2", "reply 0-2 Again", "update 0-2", "ready 0-2", "land --dry-run 0-2", "land 0-2",
	"land --undo", "done 0-2", "clean --dry-run", "clean --discard 0-2", "restore 0-2", "kill --all", "warm 1",
	"start --abandon", "plan --dry-run", "start --again",
}

func TestFrozenJSON(t *testing.T) {
	t.Parallel()
	kept := unpackStore(t)
	var lines []string
	for _, command := range reports {
		var value any
		output := kept.sh(kept.repo, "git deckent "+command+" --json || [ $? = 1 ]")
		require.NoError(t, json.NewDecoder(strings.NewReader(output)).Decode(&value), command)
		lines = append(lines, fields(command+": ", value)...)
	}
	// These print most of their fields only with a forge, so the types speak for them.
	lines = append(lines, fieldsOfType[ops.Publication](t, "pr")...)
	lines = append(lines, fieldsOfType[ops.SyncedPulls](t, "pr --sync")...)
	lines = append(lines, fieldsOfType[ops.PullReport](t, "pr --watch")...)
	frozen.Hold(t, "json", lines)
}

func fieldsOfType[T any](t *testing.T, command string) []string {
	withoutTasks := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[ops.Task](): {}} // the other commands print those
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: withoutTasks})
	require.NoError(t, err)
	return fields(command+": ", instance(schema, nil))
}

func TestFrozenRoutes(t *testing.T) {
	t.Parallel()
	server := programIn(t, "serve", "--port", "0")
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	var link string
	_, err = fmt.Fscan(stdout, &link)
	require.NoError(t, err)
	reply, err := http.Get(link + "api/openapi.json")
	require.NoError(t, err)
	defer reply.Body.Close()
	require.Equal(t, http.StatusOK, reply.StatusCode)

	type payload struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
	var document struct {
		Paths map[string]map[string]struct {
			Parameters  []struct{ Name, In string }
			RequestBody payload
			Responses   map[string]payload
		}
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	require.NoError(t, json.NewDecoder(reply.Body).Decode(&document))
	var lines []string
	list := func(prefix string, body payload) {
		for _, media := range body.Content {
			lines = append(lines, fields(prefix, instance(media.Schema, document.Components.Schemas))...)
		}
	}
	for route, methods := range document.Paths {
		for method, operation := range methods {
			name := strings.ToUpper(method) + " " + route
			for _, parameter := range operation.Parameters {
				if parameter.In == "query" {
					lines = append(lines, name+" ?"+parameter.Name)
				}
			}
			list(name+" takes ", operation.RequestBody)
			list("any route fails with ", operation.Responses["default"])
			delete(operation.Responses, "default")
			for status, body := range operation.Responses {
				lines = append(lines, name+" "+status)
				list(name+" "+status+" ", body)
			}
		}
	}
	frozen.Hold(t, "routes", lines)
}

func TestFrozenTools(t *testing.T) {
	t.Parallel()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: programIn(t, "mcp")}, nil)
	require.NoError(t, err)
	defer session.Close()
	var tools struct {
		Tools []struct {
			Name                      string
			InputSchema, OutputSchema *jsonschema.Schema
		}
	}
	listed, err := askMCP(session, "tools", "")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(listed), &tools))
	var lines []string
	for _, tool := range tools.Tools {
		lines = append(lines, tool.Name)
		lines = append(lines, fields(tool.Name+" takes ", instance(tool.InputSchema, nil))...)
		lines = append(lines, fields(tool.Name+" gives ", instance(tool.OutputSchema, nil))...)
	}
	for resource, err := range session.Resources(t.Context(), nil) {
		require.NoError(t, err)
		lines = append(lines, resource.URI)
	}
	frozen.Hold(t, "tools", lines)
}

// programIn prepares the program to run in an empty home, until the test ends.
func programIn(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "git-deckent", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Environ(), "HOME="+cmd.Dir)
	return cmd
}

// instance makes a value that has every field of the schema.
func instance(schema *jsonschema.Schema, components map[string]*jsonschema.Schema) any {
	switch {
	case schema == nil:
		return nil
	case schema.Ref != "":
		return instance(components[path.Base(schema.Ref)], components)
	case schema.Items != nil:
		return []any{instance(schema.Items, components)}
	}
	object := map[string]any{}
	for name, property := range schema.Properties {
		object[name] = instance(property, components)
	}
	return object
}

// fields lists the path of every field in a JSON value. A task appears in many
// places, so the fields of all tasks are listed together.
func fields(prefix string, value any) (lines []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			lines = append(lines, fields(prefix+"[]", item)...)
		}
	case map[string]any:
		if _, isTask := value["goNogo"]; isTask {
			lines = append(lines, strings.TrimSpace(prefix)+" is a task")
			prefix = "a task: "
		}
		for name, field := range value {
			lines = append(append(lines, prefix+"."+name), fields(prefix+"."+name, field)...)
		}
	}
	return lines
}
