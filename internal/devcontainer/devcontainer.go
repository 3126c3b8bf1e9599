// Package devcontainer reads the image that a project's devcontainer.json names.
package devcontainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxFile = bounded.MiB

// description is the part of a devcontainer.json that says where its image comes from.
type description struct {
	Image      string          `json:"image"`
	Build      json.RawMessage `json:"build"`
	Dockerfile json.RawMessage `json:"dockerFile"`
	Compose    json.RawMessage `json:"dockerComposeFile"`
}

// Image returns the image that the project in home names, and the file that does so,
// relative to home. If there is no such file, the error is [fs.ErrNotExist].
func Image(home string) (image, file string, err error) {
	// A cloned repository may bring a link to any of the user's files under that name.
	root, err := os.OpenRoot(home)
	if err != nil {
		return "", "", err
	}
	defer root.Close()
	file, err = find(root.FS())
	if err != nil {
		return "", "", err
	}
	text, err := bounded.ReadText(root.FS(), file, maxFile)
	if err != nil {
		return "", file, err
	}
	image, err = imageIn(text)
	if err != nil {
		return "", file, fmt.Errorf("%s %w", file, err)
	}
	return image, file, nil
}

// noFileError is [fs.ErrNotExist], in words that fit.
type noFileError struct{}

func (noFileError) Error() string { return "there is no .devcontainer/devcontainer.json" }
func (noFileError) Unwrap() error { return fs.ErrNotExist }

// find looks in the places that editors do, in their order.
func find(project fs.FS) (string, error) {
	for _, file := range []string{".devcontainer/devcontainer.json", ".devcontainer.json"} {
		if _, err := fs.Lstat(project, file); err == nil {
			return file, nil
		}
	}
	files, _ := fs.Glob(project, ".devcontainer/*/devcontainer.json") // fails only for a bad pattern
	switch len(files) {
	case 0:
		return "", noFileError{}
	case 1:
		return files[0], nil
	}
	return "", fmt.Errorf("there are %d files named devcontainer.json, such as %q and %q", len(files), files[0], files[1])
}

// imageIn returns the image in a file's text. Its errors go after the file's name.
func imageIn(text []byte) (string, error) {
	var found description
	if err := json.Unmarshal(plainJSON(text), &found); err != nil {
		return "", unreadable(text, err)
	}
	switch {
	case strings.Contains(found.Image, "${"):
		return "", errors.New("has a variable in its image, which only an editor fills in")
	case found.Image != "" && !isImageName(found.Image):
		return "", fmt.Errorf("has an image that is not a valid name: %.80q", found.Image)
	case found.Image != "":
		return found.Image, nil
	case found.Build != nil, found.Dockerfile != nil:
		return "", errors.New("builds its image instead of naming one, so build and tag it first, as with 'devcontainer build --workspace-folder . --image-name NAME'")
	case found.Compose != nil:
		return "", errors.New("uses Docker Compose instead of naming an image")
	}
	return "", errors.New("names no image")
}

func unreadable(text []byte, err error) error {
	var syntax *json.SyntaxError
	if !errors.As(err, &syntax) {
		return errors.New(`must be an object whose "image" is a string`)
	}
	line := 1 + strings.Count(string(text[:max(syntax.Offset-1, 0)]), "\n")
	return fmt.Errorf("is not valid on line %d: %w", line, err)
}

// isImageName keeps out what an engine would take for an option, and what would disturb a terminal.
func isImageName(name string) bool {
	const longest = 512
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' }
	return len(name) <= longest && name[0] != '-' && !strings.ContainsFunc(name, isOdd)
}
