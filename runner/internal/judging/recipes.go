package judging

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// valueOf returns the word after one of the flags, or else the fallback.
func valueOf(words []string, fallback string, flags ...string) string {
	if i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(flags, word) }); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return fallback
}

// inWorkspaces matches a word that makes a package manager run a script in other packages.
var inWorkspaces = lazy.Compile(`^(--?ws?|--workspaces?|workspaces?|-r|--recursive|--filter|-F|turbo|lerna)(=|$)`)

// readPackageScripts follows the scripts that the words name, in each package that they may mean.
func (f *scriptFinder) readPackageScripts(words []string, at place) {
	f.readScriptsIn(path.Join(at.dir, valueOf(words, ".", "--prefix", "--dir", "--cwd", "-C")), words)
	if !slices.ContainsFunc(words, inWorkspaces.MatchString) {
		return
	}
	for _, file := range slices.Sorted(maps.Keys(f.atBase)) {
		if path.Base(file) == "package.json" && conventionalRole(file) == Code {
			f.readScriptsIn(path.Dir(file), words)
		}
	}
}

func (f *scriptFinder) readScriptsIn(dir string, words []string) {
	file := path.Join(dir, "package.json")
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(f.text(file)), &manifest) // the check itself will fail on a broken one
	for name, script := range manifest.Scripts {
		named := slices.ContainsFunc(words, func(word string) bool {
			word = strings.TrimPrefix(word, "npm:")
			matches, _ := path.Match(word, name)
			return matches || name == "pre"+word || name == "post"+word || word == "t" && name == "test"
		})
		if key := file + " " + name; named && !f.followed[key] && !buildStep.MatchString(name) {
			f.followed[key] = true
			f.readShell(script, place{dir: dir})
		}
	}
}

var (
	// buildStep matches a script or a target that makes what is judged.
	buildStep    = lazy.Compile(`^(pre|post)?(build|compile|generate|gen|install|dist)\b`)
	makeRule     = lazy.Compile(`(?m)^@?([^\s:=#][^:=\n]*)::?([^=\n].*)?\n((?:[\t ].*\n|\n)*)`)
	makeVariable = lazy.Compile(`\$[({][^(){}]*[)}]|\{\{.*?\}\}`)
	recipePrefix = lazy.Compile(`(?m)^\s*[@+-]*`)
)

// readRecipes follows the targets that the words name, or else the first.
func (f *scriptFinder) readRecipes(program string, words []string, at place) {
	dir := path.Join(at.dir, valueOf(words, ".", "-C"))
	names := []string{valueOf(words, "GNUmakefile", "-f"), "makefile", "Makefile"}
	if program == "just" {
		names = []string{"justfile", "Justfile", ".justfile"}
	}
	i := slices.IndexFunc(names, func(name string) bool { return f.atBase[path.Join(dir, name)].Exists() })
	if i < 0 {
		return
	}
	file := path.Join(dir, names[i])
	f.found[file] = true
	rules := makeRule().FindAllStringSubmatch(withVariables(f.text(file))+"\n", -1)
	var phony []string
	for _, rule := range rules {
		if strings.TrimSpace(rule[1]) == ".PHONY" {
			phony = append(phony, strings.Fields(rule[2]+" "+rule[3])...)
		}
	}
	rules = slices.DeleteFunc(rules, func(rule []string) bool { return rule[1][0] == '.' })
	isNamed := func(rule []string) bool {
		return slices.ContainsFunc(strings.Fields(rule[1]), func(target string) bool { return slices.Contains(words, target) })
	}
	if len(rules) > 0 && !slices.ContainsFunc(rules, isNamed) {
		words = strings.Fields(rules[0][1])
	}
	for next := 0; next < len(rules); next++ {
		rule := rules[next]
		if key := file + " " + rule[0]; isNamed(rule) && !f.followed[key] && !buildStep.MatchString(rule[1]) {
			f.followed[key] = true
			for target := range strings.FieldsSeq(rule[1]) {
				if program != "just" && !slices.Contains(phony, target) {
					f.targets = append(f.targets, path.Join(dir, target))
				}
			}
			recipe := makeVariable().ReplaceAllString(strings.ReplaceAll(rule[3], "$(MAKE)", "make"), "$${V}")
			f.readShell(recipePrefix().ReplaceAllString(strings.ReplaceAll(recipe, "$$", "$"), ""), place{dir: dir})
			words = append(slices.Clone(words), strings.Fields(rule[2])...)
			next = -1 // a prerequisite may stand further up
		}
	}
}

var makeAssignment = lazy.Compile(`(?m)^(?:export )?(\w+)\s*[:?]*=[ \t]*(.*)$`)

// withVariables puts the value of each plain variable in its place.
func withVariables(makefile string) string {
	for _, found := range slices.Backward(makeAssignment().FindAllStringSubmatch(makefile, -1)) {
		if len(makefile) < maxFileSize && strings.Count(makefile, found[1])*len(found[2]) < maxFileSize {
			makefile = strings.NewReplacer("$("+found[1]+")", found[2], "${"+found[1]+"}", found[2]).Replace(makefile)
		}
	}
	return makefile
}

// makesTargetExist reports whether a new file has make find a target up to date, which it would have run.
func (f *scriptFinder) makesTargetExist(file string, baseHasFolder func(string) bool) bool {
	return slices.ContainsFunc(f.targets, func(target string) bool {
		return file == target || strings.HasPrefix(file, target+"/") && !baseHasFolder(target)
	})
}
