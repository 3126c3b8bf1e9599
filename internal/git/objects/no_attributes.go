package objects

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// standIn is a folder of links to the git directory's parts, all but "info".
const standIn = "deckent-no-attributes"

// WithoutAttributes builds a command that not even info/attributes can affect.
// A worker can write that file, and "-diff" in it would hide a change. No option
// of git turns it off, so git is shown a git directory that lacks it.
func (s Store) WithoutAttributes(args ...string) *gitcmd.Command {
	command := s.git(args...)
	if _, err := os.Lstat(filepath.Join(s.CommonDir, "info", "attributes")); err != nil {
		return command
	}
	dir := filepath.Join(s.CommonDir, standIn)
	_ = os.Mkdir(dir, 0o777) // a failure shows below
	for _, part := range []string{"config", "objects", "packed-refs", "refs", "reftable", "shallow"} {
		err := os.Symlink(filepath.Join("..", part), filepath.Join(dir, part))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return command // this file system has no links, or is read-only
		}
	}
	return command.Setenv("GIT_COMMON_DIR=" + dir)
}
