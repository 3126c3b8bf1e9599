// Package ownfiles tells what git-deckent has written in a checkout from the user's own changes.
package ownfiles

import (
	"context"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state/bounded"
	"github.com/git-deckent/git-deckent/state/config"
)

// ours lists the files and folders that only git-deckent reads, from the user's checkout.
var ours = []string{
	"DIRECTIVES.md", "DECKENT.md", "deckent.toml", ".worktreeinclude",
	".deckent", ".brain", ".tasks", ".locks", ".dashboard",
}

// shared has the files that init adds to, each with a function that returns the user's part of it.
var shared = map[string]func(text string) any{
	"CLAUDE.md": withoutReference,
	"AGENTS.md": withoutReference,
	".mcp.json": withoutServer,
}

// UserChanges lists the uncommitted changes in a checkout, less those that git-deckent has made.
func UserChanges(ctx context.Context, checkout *gitops.Checkout) ([]string, error) {
	paths, err := checkout.ChangedPaths(ctx)
	return slices.DeleteFunc(paths, func(path string) bool {
		top, _, _ := strings.Cut(path, "/")
		return slices.Contains(ours, top) || onlyOurPartChanged(ctx, checkout, path)
	}), err
}

// onlyOurPartChanged says no when in doubt, so that the user is warned.
func onlyOurPartChanged(ctx context.Context, checkout *gitops.Checkout, path string) bool {
	usersPart := shared[path]
	if usersPart == nil {
		return false
	}
	now, err := bounded.ReadFile(os.DirFS(checkout.Dir), path, bounded.MiB)
	if err != nil {
		return false
	}
	head, err := checkout.Resolve(ctx, "HEAD")
	if err != nil {
		return false
	}
	committed, err := checkout.Repo.ReadFile(ctx, head, path)
	return err == nil && reflect.DeepEqual(usersPart(committed), usersPart(string(now)))
}

const byteOrderMark = "\ufeff"

// withoutReference returns the lines of an agent's instructions, less blank ones and our reference.
func withoutReference(text string) any {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" && line != "@DECKENT.md" {
			lines = append(lines, line)
		}
	}
	return lines
}

// withoutServer returns the content of .mcp.json less our server, or the text itself if it is no JSON object.
func withoutServer(text string) any {
	text = strings.TrimSpace(strings.TrimPrefix(text, byteOrderMark))
	if text == "" {
		text = "{}"
	}
	var content map[string]any // the file may have any fields
	if err := json.Unmarshal([]byte(text), &content); err != nil {
		return text
	}
	if servers, ok := content["mcpServers"].(map[string]any); ok {
		delete(servers, config.MCPServerName)
		if len(servers) == 0 {
			delete(content, "mcpServers")
		}
	}
	return content
}
