package gitops

import "github.com/git-deckent/git-deckent/internal/gitcmd"

// Error is a git command that failed.
type Error = gitcmd.Error

// Environ returns the environment for a child that works in another checkout:
// this process's own, less what would misdirect its git or is not its to have.
func Environ() []string { return gitcmd.Environ() }
