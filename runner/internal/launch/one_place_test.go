package launch

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// forNoTask start fixed commands that run none of a project's code: to keep the machine awake, to probe the sandbox and to ask a tool.
var forNoTask = []string{"runner/internal/awake/hold_unix.go", "runner/internal/sandbox/probe.go", "runner/internal/sandbox/toolchain/toolchain.go"}

// allowedIn lists, for each way to start a program or to make a judge, the files that may
// use it. The linter keeps os/exec itself inside package proc.
var allowedIn = map[string][]string{
	"proc.NewFamily": append([]string{"runner/internal/launch/launch.go"}, forNoTask...),
	"proc.Family":    {"runner/internal/launch/launch.go"},
	"proc.Spec": append([]string{
		"runner/internal/launch/launch.go", "runner/internal/launch/confinement.go",
		"runner/internal/sandbox/cell.go", "runner/internal/sandbox/toolchain/registries.go",
	}, forNoTask...),
	// These start our own binary, and what the user types at: 'shell', 'chat' and the editor of 'land --edit'.
	"proc.Detach":      {"runner/detach.go", "runner/spares.go"},
	"proc.Interactive": {"runner/shell.go", "runner/reply.go", "runner/internal/message/edit.go"},

	"os.StartProcess":  nil,
	"syscall.ForkExec": {"runner/internal/sandbox/init_linux.go"}, // inside the sandbox that the launcher has made
	"verdict.Judge":    {"runner/internal/verdict/judge.go"},
	"verdict.NewJudge": {"runner/foreground.go", "runner/internal/supervisor/judge.go"},
}

func TestOnePlaceLaunchesAndOneBuildsAJudge(t *testing.T) {
	t.Chdir("../../..")
	usedIn := map[string][]string{}
	// Nothing outside runner can import its internal packages.
	err := fs.WalkDir(os.DirFS("."), "runner", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		if strings.HasPrefix(name, "runner/internal/executor/") { // the launcher's other end, and the engines that lead there
			return nil
		}
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, used := range guardedUses(t, string(source)) {
			usedIn[used] = append(usedIn[used], name)
		}
		return nil
	})
	require.NoError(t, err)
	for name, files := range allowedIn {
		assert.ElementsMatch(t, files, usedIn[name], "the files that use %s", name)
	}
}

func TestGuardedUsesAreFound(t *testing.T) {
	for source, want := range map[string][]string{
		"package a; var _ = proc.NewFamily(``)":          {"proc.NewFamily"},
		"package a; var _ = &verdict.Judge{}":            {"verdict.Judge"},
		"package a; var _ = new(verdict.Judge)":          {"verdict.Judge"},
		"package a; var j verdict.Judge":                 {"verdict.Judge"},
		"package verdict; var _ = Judge{}":               {"verdict.Judge"},
		"package a; func _(j *verdict.Judge) {}":         nil,
		"package a; var _ = verdict.Judgement{}.Verdict": nil,
	} {
		assert.Equal(t, want, guardedUses(t, source), source)
	}
}

// guardedUses lists the names in allowedIn that a file uses.
func guardedUses(t *testing.T, source string) []string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	require.NoError(t, err)
	used := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		name := qualifiedName(file, node)
		if _, guarded := allowedIn[name]; guarded && file.Name.Name != "proc" {
			used[name] = true
		}
		// A pointer only passes on a judge that has been built.
		pointer, isPointer := node.(*ast.StarExpr)
		return !isPointer || qualifiedName(file, pointer.X) != "verdict.Judge"
	})
	return slices.Sorted(maps.Keys(used))
}

// qualifiedName gives PACKAGE.NAME for a name from another package, or a literal of the file's own.
func qualifiedName(file *ast.File, node ast.Node) string {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if pkg, ok := node.X.(*ast.Ident); ok {
			return pkg.Name + "." + node.Sel.Name
		}
	case *ast.CompositeLit:
		if kind, ok := node.Type.(*ast.Ident); ok {
			return file.Name.Name + "." + kind.Name
		}
	}
	return ""
}
