package judging

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// readShell looks at each command of a script. One that cannot be parsed is read line by line.
func (f *scriptFinder) readShell(script string, at place) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		if strings.Contains(script, "\n") {
			for line := range strings.SplitSeq(script, "\n") {
				f.readShell(line, at)
			}
		}
		return
	}
	outputIsRead := readOutputs(parsed)
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.WordIter:
			for _, glob := range wordsOf(node.Items) {
				f.runAll(glob, at)
			}
		case *syntax.CallExpr:
			words := withoutWrappers(wordsOf(node.Args))
			if len(words) == 2 && words[0] == "cd" {
				at.dir = path.Join(at.dir, words[1])
			} else if len(words) > 0 {
				f.readCommand(words, outputIsRead[node], at)
			}
		}
		return true
	})
}

// readOutputs finds the commands whose output another takes.
func readOutputs(script *syntax.File) map[*syntax.CallExpr]bool {
	calls := map[*syntax.CallExpr]bool{}
	markAll := func(within syntax.Node) {
		syntax.Walk(within, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok {
				calls[call] = true
			}
			return true
		})
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			markAll(node)
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				markAll(node.X)
			}
		case *syntax.Stmt:
			if slices.ContainsFunc(node.Redirs, savesOutput) {
				markAll(node)
			}
		}
		return true
	})
	return calls
}

func savesOutput(redirect *syntax.Redirect) bool {
	return redirect.Op == syntax.RdrOut && redirect.N == nil && redirect.Word.Lit() != "/dev/null"
}

// wordsOf keeps of each word what follows its last variable.
func wordsOf(words []*syntax.Word) (texts []string) {
	for _, word := range words {
		texts = append(texts, fixedEnd("", word.Parts))
	}
	return texts
}

func fixedEnd(text string, parts []syntax.WordPart) string {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text = fixedEnd(text, part.Parts)
		default:
			text = ""
		}
	}
	return text
}

var (
	// wrapper matches a word before the real command: a program that starts it, or that one's option.
	wrapper = lazy.Compile(`^(env|exec|command|time|timeout|nice|nohup|xvfb-run|npx|cross-env|c8|nyc|uv|poetry|pipenv|pdm|hatch|bundle|coverage|run|-.*|\w+=.*|\d[\d.]*[smh]?)$`)
	// An empty word was a variable, such as $(PYTHON).
	interpreter = lazy.Compile(`^((ba|z|da|k)?sh|bats|python[\d.]*|node|tsx|ts-node|deno|ruby|perl|java|groovy|awk|go|\.|source|)$`)
	// onlyParses matches a command that checks a file's syntax, and does not run it.
	onlyParses     = lazy.Compile(`^((node|deno) (-\S+ )*(--check|-c)|(ruby|perl) (-\S+ )*-w?cw?|(ba|z|da|k)?sh (-\S+ )*-n|python[\d.]* -m (py_compile|compileall)) `)
	packageManager = lazy.Compile(`^(npm|pnpm|yarn|bun|npm-run-all|run-[sp]|concurrently|turbo|lerna)$`)
	// settingsFlag comes before a file that a runner or a linter takes its settings from.
	settingsFlag = lazy.Compile(`^(-c|--config(-file)?|--rcfile|--project|--ignore-path|--setupFiles\w*)$`)
	// loadFlag comes before a file that runs before the tests.
	loadFlag = lazy.Compile(`^(-r|--require|--import|--loader|--file)$`)
)

func withoutWrappers(words []string) []string {
	for len(words) > 0 && wrapper.MatchString(words[0]) {
		words = words[1:]
	}
	return words
}

func (f *scriptFinder) readCommand(words []string, outputIsRead bool, at place) {
	program := words[0][strings.LastIndex(words[0], "/")+1:]
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") || word == "run" })
	switch {
	case program == "make", program == "gmake", program == "just":
		f.readRecipes(program, words[1:], at)
	case packageManager.MatchString(program):
		f.readPackageScripts(words, at)
	case program == "diff", program == "cmp":
		f.readComparison(operands, at)
	case onlyParses.MatchString(program + " " + strings.Join(words[1:], " ") + " "):
	case strings.HasSuffix(program, "sh") && len(words) > 2 && strings.HasPrefix(words[1], "-") && strings.HasSuffix(words[1], "c"):
		f.readShell(words[2], at)
	case interpreter.MatchString(program) && len(operands) > 0:
		how := use{outputIsRead: outputIsRead, isLibrary: program == "." || program == "source" || program == "go", hasArgs: len(operands) > 1}
		f.run(operands[0], how, at)
		if slices.Contains(words, "-m") {
			f.run(strings.ReplaceAll(operands[0], ".", "/")+".py", how, at)
		} else if program == "go" && words[1] == "run" {
			f.runAll(path.Join(operands[0], "*.go"), at)
		}
		f.readFlags(words, at)
	default:
		if strings.Contains(words[0], "/") {
			f.run(words[0], use{outputIsRead: outputIsRead, hasArgs: len(words) > 1}, at)
		}
		f.readFlags(words, at)
	}
}

// readFlags finds the files that options name. For tools such as grep and wc, -c means something else.
func (f *scriptFinder) readFlags(words []string, at place) {
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		file := f.resolve(value, at)
		switch {
		case file == "":
		case settingsFlag.MatchString(flag) && (flag != "-c" || settingsName.MatchString(file)):
			f.found[file] = true
		case loadFlag.MatchString(flag) && isSource(file) && !inFolder(file, codeFolders):
			f.found[file] = true
		}
	}
}

var settingsName = lazy.Compile(`\.(ini|cfg|toml|ya?ml|json|xml)$|conf`)

// readComparison takes a file for expected output if what it is compared with is made by the check.
func (f *scriptFinder) readComparison(operands []string, at place) {
	var files []string
	for _, operand := range operands {
		if file := f.resolve(operand, at); f.atBase[file].Exists() || f.added[file] {
			files = append(files, file)
		}
	}
	if len(files) == 1 && !f.added[files[0]] {
		f.found[files[0]] = true
	}
}
