package manifest

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// lineFormat is a manifest that is a program, or has no parser here. Its changes
// are kept or taken back line by line.
type lineFormat struct {
	// unit matches what counts as one line.
	unit lazy.Regexp
	// dependency matches a line that asks for a package. Its groups make up the name.
	dependency lazy.Regexp
	// harmless matches the other lines that may change, and addable those that may only be added.
	harmless, addable lazy.Regexp
}

var (
	oneLine  = lazy.Compile(`.*\n|.+`)
	anything = lazy.Compile(``)
	nothing  = lazy.Compile(`$.`)
)

var requirementLines = lineFormat{
	unit: lazy.Compile(`(.*\\\r?\n)*(.*\n|.+)`), dependency: lazy.Compile(`^\x{feff}?([A-Za-z0-9][\w.-]*)`), harmless: anything, addable: nothing,
}

var gemLines = lineFormat{
	unit: oneLine, dependency: lazy.Compile(`^\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']([^"']+)`), harmless: anything, addable: nothing,
}

var catalogLines = lineFormat{
	unit: oneLine, dependency: lazy.Compile(`"([\w.-]+):([\w.-]+)`), harmless: anything, addable: nothing,
}

var workspaceLines = lineFormat{
	unit: oneLine, dependency: lazy.Compile(`^\s+["']?(@?[\w./-]+)["']?: ["']?[\^~]?\d`),
	harmless: lazy.Compile(`^\s*(#.*|catalogs?:)?\s*$`), addable: lazy.Compile(`^\s*- ["']?[^!"']`),
}

var gradleLines = lineFormat{
	unit: oneLine,
	dependency: lazy.Compile(`^\s*(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|[aA]nnotationProcessor)|kapt|ksp)[ (]+(?:\w+\()?` +
		`(?:["']([\w.-]+):([\w.-]+)|(libs\.[\w.]+)|["']:)[^;{]*$|"([\w.-]+)" %%? "([\w.-]+)"`),
	harmless: lazy.Compile(`^\s*(//.*|(version|group|description|\w+Version) :?= ["'][^"']*["'])?\s*$`),
	addable:  lazy.Compile(`^\s*include\b[ (]+["']:[^;{]*$`),
}

var pomLines = lineFormat{
	unit:       lazy.Compile(`(?s)\s*(<!--.*?-->|<plugin>.*?</plugin>|<profile>.*?</profile>|<dependency>.*?</dependency>|<[\w.-]+>[^<]*</[\w.-]+>|<[^>]*>|[^<]+)|\s+`),
	dependency: lazy.Compile(`(?s)^\s*<dependency>.*?<groupId>\s*([^<\s]+).*?<artifactId>\s*([^<\s]+)`),
	harmless:   lazy.Compile(`^\s*($|<!--|</?(dependencies|dependencyManagement)>|<(name|description|url|tag|[\w.-]*[vV]ersion)>)`),
	addable:    lazy.Compile(`^\s*<module>`),
}

var goModLines = lineFormat{
	unit: oneLine, dependency: lazy.Compile(`^\s*(?:require\s+)?(\S+\.\S+) v\S+\s*(?://.*)?\s*$`),
	harmless: lazy.Compile(`^\s*($|[^i\s]|i[^g])`), addable: nothing, // all but "ignore", which leaves packages out
}

func (f lineFormat) nameIn(line string) string {
	found := f.dependency().FindStringSubmatch(line)
	if found == nil {
		return ""
	}
	return strings.Join(slices.DeleteFunc(found[1:], func(part string) bool { return part == "" }), ":")
}

func (f lineFormat) dependencies(text string) (names []string) {
	for _, line := range f.unit().FindAllString(text, -1) {
		if name := f.nameIn(line); name != "" && !strings.Contains(line, "// indirect") {
			names = append(names, name)
		}
	}
	return names
}

// mayChange reports whether the work may add, or remove, the line without touching what judges.
func (f lineFormat) mayChange(line string, added bool, before string) bool {
	switch {
	case f.dependency.MatchString(line) && added:
		return !isGuarded(f.nameIn(line), line, before) && (!isRunner(f.nameIn(line)) || !f.had(before, f.nameIn(line)))
	case f.dependency.MatchString(line):
		return !isRunner(f.nameIn(line))
	}
	isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
	return isComment || !isRunner(line) && (f.harmless.MatchString(line) || added && f.addable.MatchString(line))
}

func (f lineFormat) had(text, name string) bool { return slices.Contains(f.dependencies(text), name) }

func (f lineFormat) restore(before, after string) string {
	var lines []string
	numbers := map[string]rune{}
	// The library compares characters, so each different line becomes one.
	const first = 0x10000
	encode := func(text string) (encoded []rune) {
		for _, line := range f.unit().FindAllString(text, -1) {
			if numbers[line] == 0 {
				numbers[line] = first + rune(len(lines))
				lines = append(lines, line)
			}
			encoded = append(encoded, numbers[line])
		}
		return encoded
	}
	var restored strings.Builder
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(endLine(before)), encode(endLine(after)), false) {
		added := part.Type == diffmatchpatch.DiffInsert
		for _, number := range part.Text {
			line := lines[number-first]
			if part.Type == diffmatchpatch.DiffEqual || f.mayChange(line, added, before) == added {
				restored.WriteString(line)
			}
		}
	}
	if restored.String() == endLine(after) {
		return after
	}
	return restored.String()
}

func endLine(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

var goBlock = lazy.Compile(`(?ms)^(\w+)\s*\(\s*$(.*?)^\)`)

// withoutBlocks gives each line of a block in go.mod its keyword, so that it means the same wherever it stands.
func withoutBlocks(text string) string {
	return goBlock().ReplaceAllStringFunc(text, func(block string) (lines string) {
		parts := goBlock().FindStringSubmatch(block)
		for line := range strings.Lines(parts[2]) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "//") {
				lines += parts[1] + " " + line + "\n"
			}
		}
		return lines
	})
}

func restoreGoMod(before, after string) string {
	// Whether a package is needed directly changes nothing about it.
	flatten := func(text string) string { return strings.ReplaceAll(withoutBlocks(text), " // indirect", "") }
	restored := goModLines.restore(flatten(before), flatten(after))
	if slices.Equal(slices.Sorted(strings.Lines(endLine(restored))), slices.Sorted(strings.Lines(endLine(flatten(after))))) {
		return after
	}
	return restored
}

func goDependencies(text string) []string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(withoutBlocks(text))), func(line string) bool { return !strings.HasPrefix(line, "require") })
	return goModLines.dependencies(strings.Join(lines, ""))
}

var (
	judgingSection  = lazy.Compile(`(?m)^\[(tool:pytest|pytest|flake8|pycodestyle|mypy.*|coverage:.*|tox:.*|testenv.*|pylint.*|aliases)\].*\n(?:[^\[\n].*\n|\n)*`)
	installRequires = lazy.Compile(`(?m)^install_requires\s*=(.*\n(?:[ \t].*\n)*)`)
)

func restoreSetupCfg(before, after string) string {
	sections := judgingSection().FindAllString(endLine(before), -1)
	if slices.Equal(sections, judgingSection().FindAllString(endLine(after), -1)) {
		return after
	}
	return judgingSection().ReplaceAllString(endLine(after), "") + strings.Join(sections, "")
}

func setupCfgDependencies(text string) (names []string) {
	for _, list := range installRequires().FindAllStringSubmatch(endLine(text), -1) {
		for line := range strings.Lines(list[1]) {
			if name := requirementName(line); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
