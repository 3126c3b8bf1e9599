package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/state/config"
)

const (
	mcpFile    = ".mcp.json"
	serversKey = "mcpServers"
)

// registerServer adds our MCP server to the file that Claude Code reads.
func registerServer(root *os.Root) (File, error) {
	if !present(root, mcpFile) {
		text, _ := withServer("")
		return create(root, mcpFile, text)
	}
	info, err := root.Lstat(mcpFile)
	if err != nil {
		return File{}, err
	}
	data, readErr := read(root, mcpFile)
	text, err := withServer(string(data))
	err = cmp.Or(readErr, err)
	switch {
	case err == nil && text == string(data):
		return File{Path: mcpFile, Action: Kept}, nil
	case !info.Mode().IsRegular():
		err = errors.New("it is a folder or a link to another file")
	case err == nil:
		return File{Path: mcpFile, Action: Updated}, replace(root, mcpFile, text, info.Mode().Perm())
	}
	return File{Path: mcpFile, Action: Skipped, Reason: fmt.Sprintf("%v; register the MCP server with 'claude mcp add deckent -- git deckent mcp'", err)}, nil
}

// withServer inserts our entry unless its name is taken, and keeps every other byte.
func withServer(text string) (string, error) {
	body := strings.TrimPrefix(text, "\ufeff")
	mark := text[:len(text)-len(body)]
	if strings.TrimSpace(body) == "" {
		body = "{}\n"
	}
	var top, servers map[string]json.RawMessage
	if err := json.Unmarshal([]byte(body), new(json.RawMessage)); err != nil {
		return "", fmt.Errorf("it is not JSON in UTF-8 (%w)", err)
	} else if json.Unmarshal([]byte(body), &top) != nil || top == nil {
		return "", errors.New("it is not a JSON object")
	}
	listed := top[serversKey]
	if listed != nil && (json.Unmarshal(listed, &servers) != nil || servers == nil) {
		return "", fmt.Errorf("its %s is not an object", serversKey)
	} else if servers[config.MCPServerName] != nil {
		return text, nil
	}

	newline := "\n"
	indent := "  "
	if strings.Contains(body, "\r\n") {
		newline = "\r\n"
	}
	if _, second, _ := strings.Cut(strings.TrimSpace(body), "\n"); second != "" {
		indent = cmp.Or(second[:len(second)-len(strings.TrimLeft(second, " \t"))], indent)
	}
	// insert makes a member the first of the object that opens at the offset.
	insert := func(at, depth int, member string) string {
		line := newline + strings.Repeat(indent, depth)
		rest := body[at+1:]
		after := ","
		if closing := strings.TrimSpace(rest); closing[0] == '}' {
			after = line
			rest = rest[strings.IndexByte(rest, '}'):]
		}
		return body[:at+1] + line + indent + member + after + rest
	}
	if listed == nil {
		body = insert(strings.IndexByte(body, '{'), 0, `"`+serversKey+`": {}`)
	}
	return mark + insert(valueOffset(body, serversKey), 1, `"`+config.MCPServerName+`": `+config.MCPServerEntry), nil
}

// valueOffset finds a key's value in a valid JSON object. Of two, the last counts.
func valueOffset(object, key string) (offset int) {
	decoder := json.NewDecoder(strings.NewReader(object))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		name, _ := decoder.Token()
		var value json.RawMessage
		err = decoder.Decode(&value)
		if name == key {
			offset = int(decoder.InputOffset()) - len(value)
		}
	}
	return offset
}
