package analyzer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// sign tells a tool by a dependency, or by a pattern for a tracked file's path.
// In each list a tool comes before those that it builds on.
type sign struct{ name, need, file string }

var frameworks = []sign{
	{"next", "npm:next", ""},
	{"nestjs", "npm:@nestjs/core", ""},
	{"angular", "npm:@angular/core", ""},
	{"svelte", "npm:svelte", ""},
	{"vue", "npm:vue", ""},
	{"vue", "npm:nuxt", ""},
	{"react", "npm:react", ""},
	{"express", "npm:express", ""},
	{"django", "py:django", ""},
	{"fastapi", "py:fastapi", ""},
	{"flask", "py:flask", ""},
	{"gin", "go:github.com/gin-gonic/gin", ""},
	{"echo", "go:github.com/labstack/echo", ""},
}

var testFrameworks = []sign{
	{"vitest", "npm:vitest", "vitest.config.*"},
	{"jest", "npm:jest", "jest.config.*"},
	{"mocha", "npm:mocha", ".mocharc.*"},
	{"pytest", "py:pytest", "pytest.ini"},
	{"pytest", "", "conftest.py"},
	{"pytest", "", "tests/conftest.py"},
	{"go test", "", "go.mod"},
	{"cargo test", "", "Cargo.toml"},
}

var buildTools = []sign{
	{"turbo", "npm:turbo", "turbo.json"},
	{"vite", "npm:vite", "vite.config.*"},
	{"webpack", "npm:webpack", "webpack.config.*"},
	{"esbuild", "npm:esbuild", ""},
	{"tsc", "npm:typescript", "tsconfig.json"},
	{"go", "", "go.mod"},
	{"cargo", "", "Cargo.toml"},
}

var ciServices = []sign{
	{"github-actions", "", ".github/workflows/*.y*ml"},
	{"gitlab-ci", "", ".gitlab-ci.yml"},
	{"circleci", "", ".circleci/config.y*ml"},
}

// detect believes the top of the project before the packages inside it.
func (p *project) detect(signs []sign) *string {
	i := slices.IndexFunc(signs, p.shows)
	if i < 0 {
		i = slices.IndexFunc(signs, func(s sign) bool { return p.needs[s.need] })
	}
	if i < 0 {
		return nil
	}
	return new(signs[i].name)
}

func (p *project) shows(s sign) bool {
	prefix, _, _ := strings.Cut(s.file, "*")
	return p.topNeeds[s.need] || s.file != "" && slices.ContainsFunc(p.paths, func(file string) bool {
		if !strings.HasPrefix(file, prefix) {
			return false
		}
		matched, _ := path.Match(s.file, file)
		return matched
	})
}

func languageOf(file string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".ts", ".tsx", ".mts", ".cts":
		return "typescript"
	case ".js", ".jsx", ".mjs", ".cjs":
		return "javascript"
	case ".py":
		return "python"
	case ".rs":
		return "rust"
	case ".go":
		return "go"
	case ".java":
		return "java"
	case ".kt":
		return "kotlin"
	case ".rb":
		return "ruby"
	case ".php":
		return "php"
	case ".cs":
		return "csharp"
	case ".swift":
		return "swift"
	case ".c":
		return "c"
	case ".cc", ".cpp":
		return "c++"
	}
	return ""
}

// languagesOf lists the languages that have a quarter of the largest one's files or more.
func languagesOf(paths []string) []string {
	counts := map[string]int{}
	for _, file := range paths {
		if language := languageOf(file); language != "" && !borrowed(file) {
			counts[language]++
		}
	}
	// A TypeScript project has some JavaScript, and the reverse: they are one stack.
	if both := counts["typescript"] + counts["javascript"]; both > 0 {
		stack := "javascript"
		if 4*counts["typescript"] >= both {
			stack = "typescript"
		}
		delete(counts, "typescript")
		delete(counts, "javascript")
		counts[stack] = both
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	languages := []string{}
	for _, language := range ranked {
		if 4*counts[language] >= counts[ranked[0]] {
			languages = append(languages, language)
		}
	}
	return languages
}
