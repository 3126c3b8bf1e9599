package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCompatibilityPageNamesExist(t *testing.T) {
	page, err := os.ReadFile("../../docs/compatibility.md")
	require.NoError(t, err)
	spans := regexp.MustCompile("`([a-z]+(?:\\.[A-Z]\\w*)+)`").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, spans)

	declared := publicNames(t)
	for _, span := range spans {
		if name := span[1]; !strings.HasPrefix(name, "errors.") {
			assert.True(t, declared[name], "no public package declares %s", name)
		}
	}
}

// publicNames holds package.Name, and package.Type.Name for methods and fields.
func publicNames(t *testing.T) map[string]bool {
	t.Helper()
	names := map[string]bool{}
	for _, top := range []string{"review", "runner", "state"} {
		require.NoError(t, filepath.WalkDir(filepath.Join("..", "..", top), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "internal", entry.Name() == "testdata":
				return filepath.SkipDir
			case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"):
				return nil
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				addDeclared(names, file)
			}
			return err
		}))
	}
	return names
}

func addDeclared(names map[string]bool, file *ast.File) {
	add := func(owner string, idents ...*ast.Ident) {
		for _, ident := range idents {
			names[file.Name.Name+"."+owner+ident.Name] = true
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.ValueSpec:
			add("", node.Names...)
		case *ast.TypeSpec:
			add("", node.Name)
			if record, ok := node.Type.(*ast.StructType); ok {
				for _, field := range record.Fields.List {
					add(node.Name.Name+".", field.Names...)
				}
			}
		case *ast.FuncDecl:
			owner := ""
			if node.Recv != nil {
				owner = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "."
			}
			add(owner, node.Name)
		}
		return false
	})
}
