package consent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/worktree"
)

// maxEntries is how many files are looked at for one line before the user is asked instead.
const maxEntries = 200_000

// set is a list of words, written with spaces between them.
type set string

func (s set) has(word string) bool { return slices.Contains(strings.Fields(string(s)), word) }

const (
	devices set = "/dev/null /dev/stdin /dev/stdout /dev/stderr"
	// private names hold git's own files and other tasks' worktrees.
	private set = ".git .agentdeck"
	// settingsNames could give an agent more rights or run a hook.
	settingsNames set = `.claude .claude.json .codex .mcp.json .opencode opencode.json opencode.jsonc .gemini .cline .clinerules .cursor
		.deckent deckent.toml .husky .githooks lefthook.yml .lefthook.yml .pre-commit-config.yaml .envrc`
	// guardedNames add HEAD, which makes its folder a repository, with settings of its own, in the middle of a line.
	guardedNames = settingsNames + " head"
)

func (s set) namedIn(path string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path), "/"), s.has)
}

// place is where in the worktree a path leads.
type place struct {
	path string
	// linked is true if a link was followed, and guarded if a settings file is named on the way.
	linked, guarded bool
}

// locate follows a path as the system would, and is false unless it ends in the worktree.
func (l *line) locate(dir, path string) (found place, inside bool) {
	path = l.local(strings.TrimPrefix(path, matched))
	if isMarked(path) {
		return found, false
	}
	found.path = dir
	if filepath.IsAbs(path) {
		found.path = "/"
	}
	for name := range strings.SplitSeq(path, "/") {
		// What is above a folder changes when that folder is moved.
		if name == ".." && (found.linked || l.removed) {
			return found, false
		}
		found.path = filepath.Join(found.path, name)
		found.guarded = found.guarded || worktree.Inside(found.path, l.Dir) && guardedNames.namedIn(l.relative(found.path))
		if path != "." && l.mayBeNewLink(found.path) {
			return found, false
		}
		if info, err := os.Lstat(found.path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		// Links such as /proc/self/cwd lead elsewhere for the worker than for us.
		target, err := filepath.EvalSymlinks(found.path)
		if err != nil || l.removed || len(l.replaced) > 0 || !worktree.Inside(found.path, l.Dir) && !worktree.Inside(l.Dir, target) || strings.HasPrefix(found.path, "/proc/") {
			return found, false
		}
		found.linked = found.linked || worktree.Inside(found.path, l.Dir)
		found.path = target
	}
	if !worktree.Inside(found.path, l.Dir) {
		return found, false
	}
	found.guarded = found.guarded || guardedNames.namedIn(l.relative(found.path))
	return found, !private.namedIn(l.relative(found.path))
}

func (p Policy) relative(path string) string {
	relative, _ := filepath.Rel(p.Dir, path)
	return relative
}

func (l *line) mayRead(dir, path string) bool {
	_, inside := l.locate(dir, path)
	return inside || path == listed || devices.has(path) || l.isResultFile(path)
}

func (l *line) mayWrite(dir, path string) bool {
	found, inside := l.locate(dir, path)
	return inside && !found.guarded || devices.has(path) && path != "/dev/stdin" || l.isResultFile(path)
}

// mayCreate is mayWrite for a file that need not exist yet.
func (l *line) mayCreate(dir, path string) bool {
	if found, inside := l.locate(dir, path); inside && (l.removed || !exists(found.path)) {
		l.created = including(l.created, found.path)
	}
	return l.mayWrite(dir, path)
}

// mayRemove keeps the worktree itself, and all of the user's own checkout, where ignored files have no copy.
func (l *line) mayRemove(dir, path string) bool {
	found, inside := l.locate(dir, path)
	return inside && !found.guarded && found.path != l.Dir && l.Dir != l.Home
}

// folder returns where a cd leads. Through a link, the shell and the system would disagree on "..".
func (l *line) folder(dir, path string) (string, bool) {
	found, inside := l.locate(dir, path)
	return found.path, inside && !found.linked
}

// plainTree reports whether a path can be copied or moved without bringing a link or a settings file to a new place.
func (l *line) plainTree(dir, path string) bool {
	found, inside := l.locate(dir, path)
	return inside && !found.linked && len(l.replaced) == 0 && l.everyEntry(found.path, func(_ string, entry fs.DirEntry) bool {
		return entry.Type()&fs.ModeSymlink == 0 && !(private + " " + guardedNames).namedIn(entry.Name())
	})
}

// linksStayInside reports whether a program may follow every link of the worktree.
func (l *line) linksStayInside() bool {
	return len(l.replaced) == 0 && l.everyEntry(l.Dir, func(path string, entry fs.DirEntry) bool {
		return entry.Type()&fs.ModeSymlink == 0 || l.mayRead(l.Dir, path)
	})
}

// everyEntry reports whether all that is at or below the path is fine. A path that does not exist is.
func (l *line) everyEntry(path string, fine func(string, fs.DirEntry) bool) bool {
	return !exists(path) || filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		l.entries++
		if err != nil || l.entries > maxEntries || !fine(path, entry) {
			return fs.ErrInvalid
		}
		return nil
	}) == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func every(words []string, fine func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !fine(word) })
}
