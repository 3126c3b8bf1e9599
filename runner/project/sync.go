package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/lang"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state/config"
)

const (
	rulesFile = "DECKENT.md"
	reference = "@" + rulesFile
)

// adapters are the files that coding agents read by themselves.
var adapters = []string{"CLAUDE.md", "AGENTS.md"}

// Sync makes CLAUDE.md and AGENTS.md start with a reference to DECKENT.md, and
// creates whichever of the three is missing. It writes through no symbolic link.
func Sync(r *runner.Runner) ([]File, error) {
	root, err := openHome(r, "sync")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	return syncFiles(root, settings)
}

func syncFiles(root *os.Root, settings *config.Config) ([]File, error) {
	rules, err := create(root, rulesFile, rulesTemplate(settings))
	if err != nil {
		return nil, err
	}
	// A link is judged last, by what the file behind it has become.
	names := slices.Clone(adapters)
	if _, err := root.Readlink(names[0]); err == nil {
		slices.Reverse(names)
	}
	files := []File{rules}
	for _, name := range names {
		file, err := syncAdapter(root, name)
		if err != nil {
			return nil, fmt.Errorf("sync %s: %w", name, err)
		}
		files = append(files, file)
	}
	return files, nil
}

func syncAdapter(root *os.Root, name string) (File, error) {
	if !present(root, name) {
		return create(root, name, reference+"\n")
	}
	info, err := root.Lstat(name)
	if err != nil {
		return File{}, err
	}
	kept := File{Path: name, Action: Kept}
	skipped := File{Path: name, Action: Skipped}
	if sameFile(root, name, rulesFile) {
		return kept, nil
	}
	if !info.Mode().IsRegular() {
		data, _ := read(root, name)
		other := adapters[1-slices.Index(adapters, name)]
		if _, err := root.Readlink(other); err != nil && sameFile(root, name, other) || withReference(string(data)) == string(data) {
			return kept, nil
		}
		skipped.Reason = "it is a folder or a link to another file; put " + reference + " at the top there"
		return skipped, nil
	}

	data, err := read(root, name)
	text := string(data)
	switch {
	case errors.Is(err, maxFileSize):
		skipped.Reason = fmt.Sprintf("it is %v; put %s at its top", maxFileSize, reference)
		return skipped, nil
	case err != nil:
		return File{}, err
	case withReference(text) == text:
		return kept, nil
	case text == rulesFile || slices.Contains(adapters, text):
		skipped.Reason = "it is a link that git checked out as a plain file"
		return skipped, nil
	case strings.Contains(text, "\x00"):
		skipped.Reason = "it is not UTF-8; save it as that, and sync again"
		return skipped, nil
	}
	return File{Path: name, Action: Updated}, replace(root, name, withReference(text), info.Mode().Perm())
}

// sameFile goes around the root, which follows no absolute link. It reads nothing.
func sameFile(root *os.Root, a, b string) bool {
	first, errA := os.Stat(filepath.Join(root.Name(), a))
	second, errB := os.Stat(filepath.Join(root.Name(), b))
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// withReference makes the reference the first line, after any byte order mark,
// and its only line outside fenced code.
func withReference(text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	mark := text[:len(text)-len(body)]
	newline := "\n"
	if first, _, _ := strings.Cut(body, "\n"); strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	head := reference + newline + newline
	fence := ""
	if body == "" {
		head = reference + newline
	}
	var rest strings.Builder
	for i, line := range slices.Collect(strings.Lines(body)) {
		bare := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) {
				fence = ""
			}
		case strings.HasPrefix(bare, "```"), strings.HasPrefix(bare, "~~~"):
			fence = strings.TrimSuffix(bare, strings.TrimLeft(bare, bare[:1]))
		case strings.TrimRight(line, " \t\r\n") == reference:
			if i == 0 {
				head = line
			}
			continue
		}
		rest.WriteString(line)
	}
	return mark + head + rest.String()
}

// rulesTemplate keeps its guidance in a comment, since every worker gets the file.
func rulesTemplate(settings *config.Config) string {
	guidance := lang.For(settings.Language).Text("Write here what every coding agent should know: the layout, the conventions, what to leave alone.")
	return fmt.Sprintf("# %s\n\n<!-- %s -->\n", markdown.Escape(settings.ProjectName), guidance)
}
