package supervisor

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state/config"
)

const separator = string(filepath.Separator)

// writable lists the folders outside its checkout that any worker needs: for a
// commit, its result file, build caches, and what the user has added.
func (s *supervisor) writable() []string {
	paths := []string{filepath.Dir(s.resultFile()) + separator}
	if checkout, err := s.repo.CheckoutAt(s.task.Path); err == nil {
		paths = append(paths, sandbox.CommitPaths(s.repo.CommonDir, checkout.GitDir)...)
	}
	home, _ := os.UserHomeDir()
	paths = append(paths, sandbox.CachePaths([]string{home, s.task.Home, s.task.Root, s.repo.CommonDir, s.store.Path()})...)
	for _, path := range s.job.Settings.Sandbox.Writable {
		path = config.ResolvePath(s.task.Home, path)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			path += separator
		}
		paths = append(paths, path)
	}
	return paths
}

// confine has the agent's programs started through this binary, which gives up
// all other writes before it becomes them.
func (s *supervisor) confine(writable []string) (release func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The shared temporary folder is closed if the repository lies in it.
	temp, err := os.MkdirTemp("", "deckent-")
	if err != nil {
		return nil, err
	}
	s.env = append(slices.Clone(s.env), "TMPDIR="+temp)
	s.wrapper = slices.Concat([]string{self, "internal", "confine", s.task.Dir() + separator, temp + separator}, writable, []string{"--"})
	return func() { _ = os.RemoveAll(temp) }, nil
}
