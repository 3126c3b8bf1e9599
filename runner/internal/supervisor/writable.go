package supervisor

import (
	"os"
	"path/filepath"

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
