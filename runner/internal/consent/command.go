package consent

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

var shellOptions = lazy.Compile(`^([-+][euxo]+|pipefail|errexit|nounset)$`)

// command is a program's words, and the folder in which it runs.
type command struct {
	*line
	dir  string
	argv []string
	// getsNames is true if its input is names of the worktree's files.
	getsNames bool
}

func (c command) args() []string { return c.argv[1:] }

func (c command) reads(path string) bool   { return c.mayRead(c.dir, path) }
func (c command) writes(path string) bool  { return c.mayWrite(c.dir, path) }
func (c command) creates(path string) bool { return c.mayCreate(c.dir, path) }
func (c command) removes(path string) bool { return c.mayRemove(c.dir, path) }

// running returns the command that this one starts.
func (c command) running(argv ...string) command {
	c.argv = argv
	return c
}

// call follows a simple command. Only these few can change the shell itself.
func (l *line) call(call *syntax.CallExpr, sh shell, getsNames bool) outcome {
	if len(call.Args) == 0 {
		return either(l.assign(call.Assigns, sh, func(dir, name, value string) bool {
			return ownVariable(name) || l.harmlessVariable(dir, name, value)
		}))
	}
	typed, fixed := literals(call.Args)
	named := fixed && l.names(typed)
	argv := typed
	if !named || typed[0] == "cd" {
		argv = l.words(call.Args, sh)
	}
	l.assign(call.Assigns, sh, l.harmlessVariable)
	switch {
	case len(argv) == 0:
		l.unclear = true
	case argv[0] == "cd":
		return l.changeFolder(argv[1:], sh)
	case !l.Standard:
		command{l, sh.dir, argv, getsNames}.judge()
	case argv[0] == "exit" && len(argv) <= 2:
		l.require(every(argv[1:], func(status string) bool { return strings.Trim(status, "0123456789"+token) == "" }))
		return outcome{}
	case argv[0] == "set":
		l.require(len(argv) > 1 && every(argv[1:], shellOptions.MatchString))
	case len(argv) == 1 && set("break continue").has(argv[0]):
		l.require(len(l.loopStart) > 0 && len(union(l.loopStart, []shell{sh})) == 1)
	case !testsEmptiness(call.Args, argv):
		command{l, sh.dir, argv, getsNames}.judge()
	}
	return either(sh)
}

func (l *line) changeFolder(args []string, sh shell) outcome {
	// With CDPATH, a bare name may be looked up anywhere.
	if len(args) != 1 || args[0] == "" || strings.ContainsAny(args[0][:1], "-+") || os.Getenv("CDPATH") != "" && !path.IsAbs(args[0]) {
		l.explain(false, errFolder)
		return either(sh)
	}
	dir, inside := l.folder(sh.dir, args[0])
	l.explain(inside, errFolder)
	result := outcome{passed: []shell{{dir, sh.variables}}}
	if _, err := os.Stat(l.joinAsTyped(sh.dir, args[0]) + "/."); err != nil || l.removed {
		result.failed = []shell{sh}
	}
	return result
}

// judge notes the command unless it is approved.
func (c command) judge() {
	plain := make([]string, len(c.argv))
	for i, word := range c.argv {
		plain[i] = strings.TrimPrefix(word, matched)
	}
	fixed := !slices.ContainsFunc(plain, isMarked)
	switch {
	case fixed && (c.names(plain) || c.running(plain...).hasOwnPattern()):
		c.noteEffects()
	case c.Standard && c.wraps(), c.startsShell(), c.isOrdinary():
	default:
		c.explain(!c.fed, errFed(plain[0]))
		c.explain(fixed, errUnknownWords)
		c.uncovered = append(c.uncovered, c.running(plain...))
	}
}

// name is the program's, also if it was typed with the system's own folder.
func (c command) name() string {
	if dir, name := path.Split(c.argv[0]); dir == "/bin/" || dir == "/usr/bin/" {
		return name
	}
	return c.argv[0]
}

// isOrdinary reports whether the command is on the list that is in force.
func (c command) isOrdinary() bool {
	if !c.Standard {
		return stagesOrCommits(c.argv) && c.isOrdinaryGit()
	}
	switch c.name() {
	case "echo", "true", "false", ":":
		return true
	case "printf":
		return printsOnly(c.args())
	case "git", "git-deckent":
		return c.isOrdinaryGit()
	}
	if slices.ContainsFunc(c.argv, isUnknown) {
		return false
	}
	for _, kind := range []func() (known, fine bool){c.asFilter, c.asFileOperation, c.asQuery} {
		if known, fine := kind(); known {
			return fine
		}
	}
	return len(c.Checks) > 0 && (c.isToolchainWork() || c.isCheck())
}
