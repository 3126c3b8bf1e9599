package submodule

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// ListLike returns a tree whose .gitmodules lists the path if that of side does,
// and not if it does not. A file with conflict markers is left to whoever resolves them.
func (c Clone) ListLike(ctx context.Context, tree, side, path string) (string, error) {
	have, err := c.Describe(ctx, tree, []Link{{Path: path}})
	if err != nil {
		return "", err
	}
	want, err := c.Describe(ctx, side, []Link{{Path: path}})
	if err != nil || (have[0].Name == "") == (want[0].Name == "") {
		return tree, err
	}
	store := c.objectStore()
	files, err := store.Files(ctx, tree)
	if err != nil {
		return "", err
	}
	text, err := store.Content(ctx, files[modulesFile])
	if err != nil || merge.CountMarkers(text) > 0 {
		return tree, err
	}

	edits := [][]string{{"--remove-section", "submodule." + have[0].Name}}
	if want[0].Name != "" {
		edits, err = c.additions(ctx, side, want[0].Name)
		if err != nil {
			return "", err
		}
	}
	text, err = c.editConfig(ctx, text, edits)
	if err != nil {
		return "", err
	}
	sideFiles, err := store.Files(ctx, side)
	if err != nil {
		return "", err
	}
	var entry objects.Entry
	if text != "" || sideFiles[modulesFile].Exists() {
		entry.Mode = "100644"
		entry.ID, err = c.git("hash-object", "-w", "--stdin").Input(text).Line(ctx)
		if err != nil {
			return "", err
		}
	}
	return store.With(ctx, tree, map[string]objects.Entry{modulesFile: entry})
}

// additions returns the arguments of "git config" that copy a submodule's settings from a tree.
func (c Clone) additions(ctx context.Context, tree, name string) ([][]string, error) {
	keys := `^submodule\.` + regexp.QuoteMeta(name) + `\.[^.]*$`
	records, err := c.git("config", "--blob", tree+":"+modulesFile, "-z", "--get-regexp", keys).Records(ctx)
	var edits [][]string
	for _, record := range records {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		edits = append(edits, []string{"--add", key, value})
	}
	return edits, err
}

// editConfig runs "git config" on the text once for each list of arguments.
func (c Clone) editConfig(ctx context.Context, text string, edits [][]string) (string, error) {
	dir, err := os.MkdirTemp("", "git-deckent-modules-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, modulesFile)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return "", err
	}
	for _, edit := range edits {
		if err := c.git("config", "--file", file).Args(edit...).Run(ctx); err != nil {
			return "", err
		}
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}
