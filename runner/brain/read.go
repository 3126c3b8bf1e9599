package brain

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

// DirectivesFile is where a sprint's goal is written, at the top of the working tree.
const DirectivesFile = "DIRECTIVES.md"

func (b *Brain) readDirectives(file string, warned *warnings) (*directives.Document, error) {
	if _, err := b.runner.HomeCheckout(); err != nil {
		return nil, err
	}
	name := cmp.Or(file, DirectivesFile)
	check := dryRunOf(file)
	if file == "" {
		file = findFile(b.runner.Home, DirectivesFile)
	}
	data, err := readAtMost(file, directives.MaxBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, state.Refuse("there is no %s", name).Because(state.ErrNotFound).
			WithHint("write one with a heading such as '## Task 1: Add a login page' for each task, or run one task with 'git deckent run PROMPT'")
	} else if err != nil {
		return nil, state.Refuse("%v", err).Because(err).WithHint("name a Markdown file, or none for %s", DirectivesFile)
	}
	document, err := parseFile(file, data)
	if err != nil {
		return nil, state.Refuse("%s: %v", name, err).Because(err).WithHint("fix the file, then check it with '%s'", check)
	}
	for _, warning := range document.Warnings {
		warned.give(state.Say("%s: %v", name, warning))
	}
	if document.Blank {
		return nil, noTasks(name, document)
	}
	return document, nil
}

// dryRunOf is the command that shows how a file is read.
func dryRunOf(file string) string {
	if strings.ContainsAny(file, ` '"$&;()`) {
		file = "FILE" // it would have to be quoted, inside a hint's own quotes
	}
	return strings.TrimSpace("git deckent plan --dry-run " + file)
}

func noTasks(name string, document *directives.Document) error {
	return state.Refuse("%s plans no task: %s", name, document.WhyEmpty).
		WithHint("give each task a heading such as '## Task 1: Add a login page'")
}

// findFile returns the path of a file in dir, in whichever letter case it was saved.
func findFile(dir, name string) string {
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				return filepath.Join(dir, entry.Name())
			}
		}
	}
	return filepath.Join(dir, name)
}

// readAtMost takes a pipe too, since a user may name one.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
