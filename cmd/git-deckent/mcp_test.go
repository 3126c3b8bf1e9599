package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// mcpSessions holds each script's connection.
var mcpSessions sync.Map

// useMCP talks to the server through the SDK's client. It follows a job to its
// end, so that no script depends on timing, unless given -once.
func useMCP(ts *testscript.TestScript, negated bool, args []string) {
	if args[0] == "connect" {
		connectMCP(ts, args[1:])
		return
	}
	found, _ := mcpSessions.Load(ts)
	session := found.(*sdk.ClientSession)
	once := args[0] == "-once"
	if once {
		args = args[1:]
	}
	text, err := askMCP(session, args[0], strings.Join(args[1:], " "))
	for !once && strings.HasPrefix(text, `{"jobId":`) {
		var job struct{ JobID string }
		ts.Check(json.Unmarshal([]byte(text), &job))
		text, err = askMCP(session, "deckent_status", fmt.Sprintf(`{"jobId":%q,"waitSeconds":50}`, job.JobID))
	}
	fmt.Fprint(ts.Stdout(), text)
	if err != nil {
		fmt.Fprintln(ts.Stderr(), err)
	}
	if (err != nil) != negated {
		ts.Fatalf("the error is %v", err)
	}
	if args[0] != "tools" && len(text) > 32<<10 {
		ts.Fatalf("the result has %d bytes", len(text))
	}
}

func connectMCP(ts *testscript.TestScript, argv []string) {
	ts.Check(ts.Exec("env"))
	server := exec.Command("env", argv...) // which searches the script's PATH
	server.Dir = ts.MkAbs(".")
	server.Env = strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	if earlier, found := mcpSessions.Load(ts); found {
		ts.Check(earlier.(*sdk.ClientSession).Close())
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(context.Background(), &sdk.CommandTransport{Command: server}, nil)
	ts.Check(err)
	mcpSessions.Store(ts, session)
	ts.Defer(func() { _ = session.Close() })
	ts.Check(json.NewEncoder(ts.Stdout()).Encode(session.InitializeResult()))
}

func askMCP(session *sdk.ClientSession, what, input string) (string, error) {
	ctx := context.Background()
	asJSON := func(value any, err error) (string, error) {
		data, _ := json.Marshal(value)
		return string(data), err
	}
	switch {
	case what == "tools":
		return asJSON(session.ListTools(ctx, nil))
	case what == "resources":
		return asJSON(session.ListResources(ctx, nil))
	case strings.Contains(what, "://"):
		read, err := session.ReadResource(ctx, &sdk.ReadResourceParams{URI: what})
		if err != nil {
			return "", err
		}
		return read.Contents[0].Text, nil
	}
	params := &sdk.CallToolParams{Name: what}
	if input != "" {
		params.Arguments = json.RawMessage(input)
	}
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}
