package launch

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Confinement limits where programs may write.
type Confinement struct {
	// self is this binary, and temp the programs' own temporary folder.
	self, temp string
	writable   []string
}

// Confine returns a confinement to the given paths, of which a folder's ends in a
// separator. The caller releases it once the programs have ended.
func Confine(writable []string) (*Confinement, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The shared temporary folder is closed if the repository lies in it.
	temp, err := os.MkdirTemp("", "deckent-")
	if err != nil {
		return nil, err
	}
	writable = append(slices.Clone(writable), temp+string(filepath.Separator))
	return &Confinement{self: self, temp: temp, writable: writable}, nil
}

// Release deletes the temporary folder.
func (c *Confinement) Release() error { return os.RemoveAll(c.temp) }

// apply has the program started through this binary, which gives up all other
// writes before it becomes that program.
func (c *Confinement) apply(spec proc.Spec) proc.Spec {
	spec.Argv = slices.Concat([]string{c.self, "internal", "confine"}, c.writable, []string{"--"}, spec.Argv)
	spec.Env = append(slices.Clone(spec.Env), "TMPDIR="+c.temp)
	return spec
}
