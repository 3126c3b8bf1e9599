package acp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent"
)

// openCodeEnv makes OpenCode ask before it edits or runs anything, which by
// default it does not. A blanket "ask" would replace the user's "deny" rules,
// which may lie in many files and variables, so we have OpenCode list them first.
func openCodeEnv(ctx context.Context, job agent.Job, host agent.Host) ([]string, error) {
	argv, _ := program(job)
	var output bytes.Buffer
	process, err := host.Start(agent.Program{Argv: append(argv, "debug", "config"), Stdout: &output})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	if err := process.Err(); err != nil {
		return nil, err
	}
	var config struct {
		Permission json.RawMessage `json:"permission"`
	}
	if err := json.Unmarshal(output.Bytes(), &config); err != nil {
		return nil, failed("%s did not list its permissions (%v); see what 'opencode debug config' prints", job.Name, err)
	}
	return []string{"OPENCODE_PERMISSION=" + string(tighten(config.Permission, job.ReadOnly))}, nil
}

// tighten adds rules for edits and commands after the user's, with "ask" for
// all that those do not deny. A job that only reads gets "deny", since OpenCode
// gives up its turn at a rejection.
func tighten(permission json.RawMessage, readOnly bool) json.RawMessage {
	tools := readRules(permission)
	action := json.RawMessage(`"ask"`)
	if readOnly {
		action = json.RawMessage(`"deny"`)
	}
	all := slices.Clone(tools)
	for _, name := range []string{"edit", "bash"} {
		patterns := rules{{"*", action}}
		for _, tool := range tools {
			if applies, _ := path.Match(tool.key, name); !applies {
				continue
			}
			for _, pattern := range readRules(tool.value) {
				if string(pattern.value) != `"deny"` {
					pattern.value = action
				}
				patterns = append(slices.DeleteFunc(patterns, func(r rule) bool { return r.key == pattern.key }), pattern)
			}
		}
		// A key that the user has would keep its place in their order. A new spelling goes last.
		all = append(all, rule{name[:len(name)-1] + "?", patterns.object()})
	}
	return all.object()
}

// rules is a JSON object in its order, for the last rule that matches wins.
type rules []rule

type rule struct {
	key   string
	value json.RawMessage
}

// readRules reads an object, or an action that stands for everything.
func readRules(data json.RawMessage) rules {
	decoder := json.NewDecoder(bytes.NewReader(data))
	first, _ := decoder.Token()
	if _, isAction := first.(string); isAction {
		return rules{{"*", data}}
	}
	var list rules
	for first == json.Delim('{') && decoder.More() {
		key, _ := decoder.Token()
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			break
		}
		list = append(list, rule{fmt.Sprint(key), value})
	}
	return list
}

func (list rules) object() json.RawMessage {
	members := make([]string, len(list))
	for i, r := range list {
		key, _ := json.Marshal(r.key)
		members[i] = string(key) + ":" + string(r.value)
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}
