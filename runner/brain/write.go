package brain

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// Directives returns the text of the DirectivesFile, or "" if there is none.
func (b *Brain) Directives() (string, error) {
	root, name, err := b.openDirectives()
	if err != nil {
		return "", err
	}
	defer root.Close()
	data, err := bounded.ReadFile(root.FS(), name, directives.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if errors.Is(err, bounded.Limit(directives.MaxBytes)) {
		return "", errLongDirectives()
	}
	return string(data), err
}

// SetDirectives replaces the DirectivesFile.
func (b *Brain) SetDirectives(content string) (*WrittenDirectives, error) {
	if strings.TrimSpace(content) == "" {
		return nil, state.Refuse("the directives are empty").WithHint("give each task a heading such as '## Task 1: Add a login page'")
	} else if len(content) > directives.MaxBytes {
		return nil, errLongDirectives()
	}
	root, name, err := b.openDirectives()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := replace(root, name, []byte(content)); err != nil {
		return nil, err
	}
	written, _ := outlineOf(content)
	return written, b.preferDirectives()
}

func errLongDirectives() error {
	return state.Refuse("the directives are %v", bounded.Limit(directives.MaxBytes)).WithHint("move long material to files, and name them under Reads")
}

// openDirectives goes through a root, since a cloned repository may bring a
// link to any of the user's files under that name.
func (b *Brain) openDirectives() (root *os.Root, name string, err error) {
	if _, err := b.runner.HomeCheckout(); err != nil {
		return nil, "", err
	}
	root, err = os.OpenRoot(b.runner.Home)
	return root, filepath.Base(findFile(b.runner.Home, DirectivesFile)), err
}

// replace swaps a file in whole. A link is replaced, not written through.
func replace(root *os.Root, name string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	temp := "." + name + "." + rand.Text()
	defer func() { _ = root.Remove(temp) }()
	if err := root.WriteFile(temp, data, mode); err != nil {
		return err
	}
	return root.Rename(temp, name)
}
