package consent

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-deckent/git-deckent/state"
)

// A line that is longer, or takes more steps to follow, is asked about.
const (
	maxLine  = 256 << 10
	maxSteps = 5000
	maxValue = 500 // of a variable
)

// line follows a shell line as a shell would, without running any of it.
type line struct {
	Policy
	changes
	steps, entries int
	ownPatterns    []ownPattern

	// uncovered lists the commands that a pattern could approve. unclear is set by anything else that must ask.
	uncovered []command
	unclear   bool
	// cause says why the line first became unclear, if there are words for that.
	cause error

	// fed is true while the commands being followed get their input from the line.
	fed bool
	// loopStart is the shell at the start of the innermost loop's body.
	loopStart []shell
}

// shell is one state in which the shell may be, since a cd may fail or be skipped.
type shell struct {
	dir       string
	variables map[string]string
}

// outcome has the states in which a command may leave the shell.
type outcome struct{ passed, failed []shell }

func either(shells ...shell) outcome { return outcome{shells, shells} }

func (o outcome) all() []shell { return union(o.passed, o.failed) }

func (o outcome) or(other outcome) outcome {
	return outcome{union(o.passed, other.passed), union(o.failed, other.failed)}
}

func union(some, more []shell) []shell {
	all := slices.Clone(some)
	for _, sh := range more {
		if !slices.ContainsFunc(all, func(old shell) bool { return old.dir == sh.dir && maps.Equal(old.variables, sh.variables) }) {
			all = append(all, sh)
		}
	}
	return all
}

func (p Policy) follow(ask state.Ask) *line {
	l := &line{Policy: p, ownPatterns: parsePatterns(p.Own)}
	dir := cmp.Or(p.local(ask.Dir), ".")
	if filepath.Separator != '/' { // Windows has other shells, and other paths
		l.Standard = false
		dir = filepath.ToSlash(cmp.Or(p.relative(dir), dir))
	}
	start, inside := l.folder(p.Dir, dir)
	l.explain(inside, errFolder)
	l.script(ask.Command, start)
	return l
}

func (l *line) approved() bool { return !l.unclear && len(l.uncovered) == 0 }

func (l *line) require(clear bool) { l.unclear = l.unclear || !clear }

// explain is require, with the cause to give if a pattern is wanted for the line.
func (l *line) explain(clear bool, cause error) {
	if !clear && !l.unclear {
		l.cause = cause
	}
	l.require(clear)
}

// script follows the text in a new shell.
func (l *line) script(text, dir string) {
	if slices.Contains(l.Checks, strings.TrimSpace(text)) {
		return
	}
	// Parsers disagree on a carriage return, and the others are our own marks.
	if len(text) > maxLine || strings.ContainsAny(text, marks+"\r") {
		l.unclear = true
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	l.require(err == nil && len(file.Stmts) > 0)
	if err == nil {
		l.explain(l.Standard || l.isPlainChain(text), errNotPlain)
		l.sequence(file.Stmts, []shell{{dir: dir}})
	}
}

func (l *line) sequence(statements []*syntax.Stmt, shells []shell) outcome {
	result := outcome{passed: shells}
	for _, statement := range statements {
		result = l.statement(statement, result.all())
	}
	return result
}

func (l *line) statement(statement *syntax.Stmt, shells []shell) (result outcome) {
	if len(shells) == 0 {
		l.statementIn(statement, shell{dir: l.Dir}, false) // what seems out of reach must be harmless too
	}
	for _, sh := range shells {
		result = result.or(l.statementIn(statement, sh, false))
	}
	return result
}

// statementIn follows one statement. getsNames says that its input is names of the worktree's files.
func (l *line) statementIn(statement *syntax.Stmt, sh shell, getsNames bool) outcome {
	l.steps++
	if l.steps > maxSteps || statement.Background || statement.Coprocess || statement.Disown {
		l.unclear = true
		return either(sh)
	}
	defer func(before bool) { l.fed = before }(l.fed)
	l.fed = l.fed || slices.ContainsFunc(statement.Redirs, givesInput)

	// A command's words are worked out before its redirections create anything.
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	var result outcome
	if isCall {
		result = l.call(call, sh, getsNames)
	}
	for _, redirect := range statement.Redirs {
		l.explain(l.redirect(redirect, sh), errRedirection)
		result.failed = union(result.failed, []shell{sh})
	}
	if !isCall {
		result = result.or(l.compound(statement.Cmd, sh))
	}
	if statement.Negated {
		return outcome{result.failed, result.passed}
	}
	return result
}
