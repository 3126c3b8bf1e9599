package consent

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// coversScript reports whether every command of a shell script is on the strict list. A
// script that does more than chain commands with fixed arguments is not.
func (p Policy) coversScript(script string) bool {
	if slices.Contains(p.Checks, strings.TrimSpace(script)) {
		return true
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	return err == nil && len(file.Stmts) > 0 && p.coversAll(file.Stmts...)
}

func (p Policy) coversAll(statements ...*syntax.Stmt) bool {
	for _, statement := range statements {
		if statement.Background || statement.Coprocess || slices.ContainsFunc(statement.Redirs, reachesFile) {
			return false
		}
		switch command := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
			if !p.coversAll(command.X, command.Y) {
				return false
			}
		case *syntax.CallExpr:
			if words, fixed := literals(command.Args); !fixed || len(command.Assigns) > 0 || !p.coversCommand(words) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (p Policy) coversCommand(words []string) bool {
	switch name := filepath.Base(words[0]); {
	case stagesOrCommits(words) && !slices.ContainsFunc(words, mayNameFile):
		return true
	case len(words) == 2 && words[0] == "cd":
		// Only to the top: further steps could not be followed without running them.
		return filepath.Clean(p.local(words[1])) == p.Dir
	case len(words) == 3 && isSystemShell(words[0], name) && (words[1] == "-c" || words[1] == "-lc"):
		if p.coversScript(words[2]) {
			return true
		}
	}
	return p.names(words)
}

func stagesOrCommits(words []string) bool {
	return len(words) >= 2 && words[0] == "git" && (words[1] == "add" || words[1] == "commit")
}

// mayNameFile reports whether a word as typed may make git read a file. Only following the line tells where that is.
func mayNameFile(word string) bool {
	word = strings.ReplaceAll(word, `\`, "")
	start, _, hasBraces := strings.Cut(word, "{")
	return gitFileOption.MatchString(word) || hasBraces && (start == "" || isOption(start) && !strings.ContainsAny(start, " ="))
}

// isPlainChain reports whether the strict list would take a script if it allowed every program.
func (p Policy) isPlainChain(script string) bool {
	return Policy{Dir: p.Dir, ContainerDir: p.ContainerDir, Allow: []string{"*"}}.coversScript(script)
}

// names reports whether the user has named this very command, as a check or by a pattern.
func (p Policy) names(words []string) bool {
	line := strings.Join(words, " ")
	return slices.Contains(p.Checks, line) || slices.ContainsFunc(p.Allow, func(pattern string) bool { return matches(pattern, line) })
}

func isSystemShell(program, name string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh"}, name) && slices.Contains([]string{name, "/bin/" + name, "/usr/bin/" + name}, program)
}

// matches lets "make *" cover a bare "make" too.
func matches(pattern, line string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(pattern)), `\*`, ".*")
	if start, anyArguments := strings.CutSuffix(expression, " .*"); anyArguments {
		expression = start + "( .*)?"
	}
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", line)
	return matched
}

// reachesFile is false for 2>&1, for /dev/null and for fixed text as input.
func reachesFile(redirect *syntax.Redirect) bool {
	if redirect.Hdoc != nil {
		_, fixed := literal(redirect.Hdoc.Parts)
		return !fixed
	}
	target, fixed := literal(redirect.Word.Parts)
	return !fixed || target != "/dev/null" && (redirect.Op != syntax.DplOut || target != "1" && target != "2")
}

func literals(words []*syntax.Word) (texts []string, fixed bool) {
	for _, word := range words {
		text, fixed := literal(word.Parts)
		if !fixed {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, len(texts) > 0
}

// literal returns a word's text, unless working it out would run or look up anything.
func literal(parts []syntax.WordPart) (text string, fixed bool) {
	for _, part := range parts {
		piece := ""
		fixed := true
		switch part := part.(type) {
		case *syntax.Lit:
			piece = part.Value
		case *syntax.SglQuoted:
			piece = part.Value
			fixed = !part.Dollar
		case *syntax.DblQuoted:
			piece, fixed = literal(part.Parts)
		case *syntax.CmdSubst:
			piece, fixed = hereText(part)
		default:
			fixed = false
		}
		if !fixed {
			return "", false
		}
		text += piece
	}
	return text, true
}

// hereText reads $(cat <<'EOF' ... EOF), which is how agents quote a commit message.
func hereText(substitution *syntax.CmdSubst) (string, bool) {
	if len(substitution.Stmts) != 1 {
		return "", false
	}
	statement := substitution.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" ||
		len(statement.Redirs) != 1 || statement.Redirs[0].Hdoc == nil {
		return "", false
	}
	return literal(statement.Redirs[0].Hdoc.Parts)
}
