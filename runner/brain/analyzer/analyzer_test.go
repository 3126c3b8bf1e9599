package analyzer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

func analyze(t testing.TB, r testrepo.Repo) *Analysis {
	t.Helper()
	repo, err := gitops.Open(t.Context(), r.Dir)
	require.NoError(t, err)
	a, err := Analyze(t.Context(), repo, repo.MainDir)
	require.NoError(t, err)
	return a
}

func TestStacks(t *testing.T) {
	for _, c := range []struct {
		name  string
		files []string
		// stack is the language, framework, test framework, build tool and CI.
		stack, checks, setup string
	}{
		{"prose", []string{"README.md", "go test"}, "unknown - - - -", "", ""},
		{
			"go",
			[]string{
				"go.mod", "module x\nrequire github.com/gin-gonic/gin v1.0.0 // indirect\nrequire github.com/labstack/echo/v4 v4.0.0\n", "a.go", "",
				"testdata/a.py", "", "vendor/x/package.json", `{"dependencies":{"react":"1"}}`, ".github/workflows/ci.yaml", "",
			},
			"go echo go test go github-actions", "vet=go vet ./...; test=go test ./...", "",
		},
		{
			"next before react, with a BOM",
			[]string{
				"package.json", "\ufeff" + `{"scripts":{"test":"jest","lint":"eslint","dev":"next"},"dependencies":{"react":"1","next":"1"},"devDependencies":{"jest":"1"}}`,
				"pnpm-lock.yaml", "", "tsconfig.json", "{}", "app.tsx", "", "next.config.js", "", ".gitlab-ci.yml", "",
			},
			"typescript next jest tsc gitlab-ci", "lint=pnpm run lint; test=pnpm run test", "pnpm install --frozen-lockfile",
		},
		{
			"npm's placeholder",
			[]string{"package.json", `{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"},"dependencies":{"express":"1"}}`, "a.js", ""},
			"javascript express - - -", "", "npm install --no-package-lock",
		},
		{"broken manifest", []string{"package.json", `{"scripts":`, "a.js", ""}, "javascript - - - -", "", ""},
		{
			"monorepo",
			[]string{"package.json", "{}", "turbo.json", "{}", "apps/web/package.json", `{"dependencies":{"vue":"1","vite":"1","vitest":"1"}}`, "apps/web/a.ts", ""},
			"typescript vue vitest turbo -", "", "",
		},
		{
			"python",
			[]string{"pyproject.toml", "# not django\r\ndependencies = [\"Flask>=3\", \"pytest\"]\r\n", "uv.lock", "", "a.py", "", ".circleci/config.yml", ""},
			"python flask pytest - circleci", "test=uv run pytest", "uv sync --frozen",
		},
		{
			"mixed",
			[]string{"Cargo.toml", "", "src/a.rs", "", "package.json", `{"scripts":{"test":"mocha"}}`, "package-lock.json", "{}", "a.js", ""},
			"mixed - cargo test cargo -", "test=cargo test; node-test=npm run test", "npm ci",
		},
		{"make", []string{"Makefile", "test: all\n\t./run\n", "a.c", ""}, "c - - - -", "test=make test", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := analyze(t, testrepo.New(t, c.files...))
			stack := a.Language
			checks := []string{}
			for _, found := range []*string{a.Framework, a.TestFramework, a.BuildTool, a.CI} {
				if found == nil {
					found = new("-")
				}
				stack += " " + *found
			}
			for _, check := range a.Checks {
				checks = append(checks, check.Name+"="+check.Command)
			}
			assert.Equal(t, c.stack, stack)
			assert.Equal(t, c.checks, strings.Join(checks, "; "))
			assert.Equal(t, c.setup, strings.Join(a.Setup, "; "))
		})
	}
}

func TestOnlyTrackedTextCounts(t *testing.T) {
	r := testrepo.New(t, "a.go", "one\r\ntwo", "long.txt", strings.Repeat("line\n", 20000), "image", "\x00\n\n", "gone", "x\n")
	require.NoError(t, os.Symlink("long.txt", filepath.Join(r.Dir, "link")))
	r.Commit("Add a link")
	require.NoError(t, os.Remove(filepath.Join(r.Dir, "gone")))
	r.Write("package.json", `{"scripts":{"test":"jest"}}`, "package-lock.json", "{}", "b.js", "x\n")

	a := analyze(t, r)
	assert.Equal(t, "Language: go\nSize: small (files: 5, lines: 20002)", a.Summary())
	assert.Empty(t, a.Checks)
	assert.Empty(t, a.Setup)
}

func TestSizeClasses(t *testing.T) {
	workers := map[string]int{"small": 3, "medium": 5, "large": 8, "enterprise": 8}
	for files, want := range map[int]string{0: "small", 49: "small", 50: "medium", 499: "medium", 500: "large", 1999: "large", 2000: "enterprise"} {
		assert.Equal(t, want, classify(files), "%d files", files)
		assert.Equal(t, workers[want], recommend(Size{Classification: want}).MaxWorkers)
	}
}

func BenchmarkAnalyze(b *testing.B) {
	var files []string
	for i := range 15000 {
		files = append(files, fmt.Sprintf("pkg%d/file%d.go", i/50, i), strings.Repeat("// a line of source\n", 200))
	}
	r := testrepo.New(b, files...)
	b.Run("analyze", func(b *testing.B) {
		for b.Loop() {
			analyze(b, r)
		}
	})
	b.Run("git grep", func(b *testing.B) {
		for b.Loop() {
			r.Git("grep", "--count", "")
		}
	})
}
