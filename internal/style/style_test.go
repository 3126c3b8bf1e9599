package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// projectFiles lists the files with one of the extensions, by their path from the project's root.
func projectFiles(t *testing.T, extensions ...string) []string {
	t.Chdir("../..")
	var names []string
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".agentdeck", "vendor", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case slices.Contains(extensions, filepath.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	require.NoError(t, err)
	require.NotEmpty(t, names)
	return names
}

func TestOneStepToALine(t *testing.T) {
	for _, name := range projectFiles(t, ".go") {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, finding := range compressedLines(t, name, string(source)) {
			t.Error(finding)
		}
	}
}

func TestCompressedLinesAreFound(t *testing.T) {
	for statement, findings := range map[string]int{
		"a, b := 1, 2":                            1,
		"if a, b := 1, 2; a < b {}":               1,
		"if a = f(); a > 0 {}":                    1,
		"if a++; a > 0 {}":                        1,
		"if x {} else if a, err = f(); a {}":      1,
		"switch a = f(); a {}":                    1,
		"a, b = b, a":                             0,
		"a, err := f()":                           0,
		"if a := f(); a > 0 {}":                   0,
		"if _, err = f(); err != nil {}":          0,
		"for i, j := 0, 9; i < j; i, j = 1, 2 {}": 0,
	} {
		assert.Len(t, compressedLines(t, "a.go", "package a\nfunc _() {\n"+statement+"\n}"), findings, statement)
	}
}

// compressedLines finds the lines that take several steps at once.
func compressedLines(t *testing.T, name, source string) []string {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	require.NoError(t, err)

	var findings []string
	report := func(node ast.Node, advice string) {
		findings = append(findings, positions.Position(node.Pos()).String()+": "+advice)
	}
	loopClauses := map[ast.Stmt]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ForStmt:
			loopClauses[node.Init] = true
			loopClauses[node.Post] = true
		case *ast.AssignStmt:
			if len(node.Rhs) > 1 && !loopClauses[node] && !isSwap(node) {
				report(node, "give each assignment its own line")
			}
		case *ast.IfStmt:
			if changesState(node.Init) {
				report(node, "make the change on a line before the if")
			}
		case *ast.SwitchStmt:
			if changesState(node.Init) {
				report(node, "make the change on a line before the switch")
			}
		}
		return true
	})
	return findings
}

func isSwap(assignment *ast.AssignStmt) bool {
	return slices.Equal(sortedTexts(assignment.Lhs), sortedTexts(assignment.Rhs))
}

func sortedTexts(expressions []ast.Expr) []string {
	var texts []string
	for _, expression := range expressions {
		texts = append(texts, types.ExprString(expression))
	}
	slices.Sort(texts)
	return texts
}

// changesState allows new variables, and Go's usual "if err = f(); err != nil".
func changesState(first ast.Stmt) bool {
	assignment, isAssignment := first.(*ast.AssignStmt)
	if !isAssignment {
		return first != nil
	}
	if assignment.Tok == token.DEFINE {
		return false
	}
	return strings.Trim(strings.Join(sortedTexts(assignment.Lhs), " "), "_ ") != "err"
}
