package project

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxFileSize = bounded.MiB

// File says what became of one file in the user's working tree.
type File struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Reason says why it was skipped.
	Reason string `json:"reason,omitempty"`
}

// Action is what was done to a file.
type Action string

// A file is kept if it needed nothing, and skipped if it could not be given what it needs.
const (
	Created Action = "created"
	Updated Action = "updated"
	Kept    Action = "kept"
	Skipped Action = "skipped"
)

// openHome opens the user's working tree so that no link leads out of it.
func openHome(r *runner.Runner, command string) (*os.Root, error) {
	if err := r.OutsideRun(command); err != nil {
		return nil, err
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	return os.OpenRoot(r.Home)
}

// present counts a link, wherever it leads.
func present(root *os.Root, name string) bool {
	_, err := root.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// read returns a file that we may add to, byte for byte.
func read(root *os.Root, name string) ([]byte, error) {
	return bounded.ReadFile(root.FS(), name, maxFileSize)
}

// create writes a file unless something has its name.
func create(root *os.Root, name, text string) (File, error) {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return File{Path: name, Action: Kept}, nil
	} else if err != nil {
		return File{}, err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = root.Remove(name) // or the next run would keep half a file
	}
	return File{Path: name, Action: Created}, err
}

// replace gives a file new text in one step, so that a crash loses none of the old.
func replace(root *os.Root, name, text string, perm fs.FileMode) error {
	temp := "." + name + "." + rand.Text()
	defer func() { _ = root.Remove(temp) }()
	if _, err := create(root, temp, text); err != nil {
		return err
	}
	if err := root.Chmod(temp, perm); err != nil {
		return err
	}
	return root.Rename(temp, name)
}
