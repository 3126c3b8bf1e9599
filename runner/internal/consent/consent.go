// Package consent knows what the user has approved beforehand, so that
// unattended work gets somewhere. In any doubt it says no, and the user is asked.
package consent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// Policy is what one run may do unasked. The strict list is to edit its worktree,
// stage and commit, run the checks, and run what the patterns allow.
type Policy struct {
	Dir string
	// ContainerDir, if set, is where the worker has its checkout. Dir is then the copy by which paths are judged.
	ContainerDir string

	Checks []string
	// Allow holds the agent's command patterns, in which * stands for any text.
	Allow []string
	// Own holds the user's patterns for this repository, which reach less far: see [ownPattern].
	Own []string

	// Standard adds to the strict list whatever a worker's ordinary work needs.
	Standard bool
	// Home is the user's checkout. Its files say which toolchains the project has.
	Home       string
	ResultFile string
}

// For returns the policy of a task's run. A job that names no list gets the strict one.
func For(task *state.Task, job *state.Job, resultFile string, userPatterns []string) Policy {
	policy := Policy{
		Dir: task.Dir(), Home: task.Home, ResultFile: resultFile,
		Allow: job.Program.Allow, Own: userPatterns, Standard: job.Settings.Approvals == "standard",
	}
	for _, check := range job.Settings.Checks {
		policy.Checks = append(policy.Checks, check.Command)
	}
	return policy
}

// SamePatterns reports whether two policies allow the same patterns.
func (p Policy) SamePatterns(other Policy) bool {
	return slices.Equal(p.Allow, other.Allow) && slices.Equal(p.Own, other.Own)
}

// Covers reports whether the request is approved beforehand.
func (p Policy) Covers(ask state.Ask) bool {
	switch {
	case ask.Kind != state.Approval, ask.AlwaysAsk, ask.Dir != "" && !p.inside(ask.Dir):
		return false
	case ask.Command != "":
		return p.coversScript(ask.Command) || p.follow(ask).approved()
	}
	return len(ask.Paths) > 0 && !slices.ContainsFunc(ask.Paths, func(path string) bool { return !p.mayEdit(path) })
}

func (p Policy) mayEdit(path string) bool {
	return p.inside(path) && !p.isSetting(path) || p.Standard && p.isResultFile(path)
}

// isSetting reports whether a path of the worktree names a settings file, or leads to one.
func (p Policy) isSetting(path string) bool {
	path = p.absolute(path)
	resolved, _ := resolve(path)
	return slices.ContainsFunc([]string{path, resolved}, func(path string) bool {
		return settingsNames.namedIn(filepath.ToSlash(p.relative(path)))
	})
}

// isResultFile is false once something else than a plain file has taken that name.
func (p Policy) isResultFile(path string) bool {
	if path == "" || path != p.ResultFile {
		return false
	}
	if p.ContainerDir != "" {
		return true // it is not here to look at, and whatever it leads to is in the container
	}
	info, err := os.Lstat(path)
	return err != nil || info.Mode().IsRegular()
}

// inside reports whether a path is a file of the worktree, wherever links lead.
// Git's own files are not, nor are other tasks' worktrees below it.
func (p Policy) inside(path string) bool {
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") || strings.HasPrefix(path, "~") {
		return false // ".." after a link leads elsewhere than it seems to
	}
	path = p.absolute(path)
	path, known := resolve(path)
	relative, _ := filepath.Rel(p.Dir, path)
	return known && worktree.Inside(path, p.Dir) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(name string) bool {
		return strings.EqualFold(name, ".git") || strings.EqualFold(name, ".agentdeck")
	})
}

func (p Policy) absolute(path string) string {
	path = p.local(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// local returns this machine's name for a path in a container's checkout, and any other path as it is.
func (p Policy) local(path string) string {
	if p.ContainerDir == "" || !isAtOrBelow(path, p.ContainerDir) {
		return path
	}
	return p.Dir + strings.TrimPrefix(path, p.ContainerDir)
}

// resolve follows the links in a path that need not exist yet. It gives up on a
// dangling link, through which a write would create a file anywhere.
func resolve(path string) (resolved string, known bool) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, true
	}
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return "", false
	}
	parent, known := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), known
}
