// Package install looks after the installed program: which build it is, its
// manual page, and replacing it with a newer one.
package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/git-deckent/git-deckent/state"
)

// The linker sets these in a packaged build, and commit in an upgrade.
var version, commit = "0.1.0", ""

// Build identifies a binary.
type Build struct {
	Version string `json:"version"`
	// Commit is empty if it is unknown, or the source had uncommitted changes.
	Commit   string `json:"commit,omitempty"`
	Platform string `json:"platform"`
}

func (b Build) String() string {
	if b.Commit == "" {
		return b.Version
	}
	return fmt.Sprintf("%s (%.10s)", b.Version, b.Commit)
}

// Running identifies this binary.
func Running() Build {
	build := Build{Version: version, Commit: commit, Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		stamps := map[string]string{}
		for _, setting := range info.Settings {
			stamps[setting.Key] = setting.Value
		}
		if stamps["vcs.modified"] == "false" {
			build.Commit = stamps["vcs.revision"]
		}
	}
	return build
}

// Program returns the file of this binary, whichever link it was called by.
func Program() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// manualPath is a place that man derives from the program's folder being on PATH.
func manualPath(program string) string {
	dir := filepath.Dir(program)
	if filepath.Base(dir) == "bin" {
		dir = filepath.Join(dir, "..", "share")
	}
	return filepath.Join(dir, "man", "man1", "git-deckent.1")
}

// Manual installs the program's manual page, and returns its path.
func Manual(program, page string) (string, error) {
	path := manualPath(program)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(page), 0o644)
	}
	if err != nil {
		return "", state.Refuse("the manual page could not be installed: %v", err).
			WithHint("save what 'git deckent man' prints as man1/git-deckent.1, in a folder that 'manpath' lists")
	}
	return path, nil
}
