package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// englishOnly are the folders whose words are for programs and models.
var englishOnly = []string{"testdata", "internal/lang", "cmd/internal/httpapi", "cmd/internal/mcp", "cmd/internal/web"}

// messageFields are the fields whose texts are printed through the catalogue.
var messageFields = []string{"summary", "details", "group", "Usage", "remark"}

// source is what the program's code says.
type source struct {
	files map[string]*ast.File
	// constants are keyed by folder and name.
	constants map[[2]string]ast.Expr
	// doors are the arguments that take a message. A function that hands its
	// parameter to a door is a door too.
	doors map[door]bool
	// messages must be translated, and texts may be. Both give a file that has one.
	messages, texts map[string]string
	order           []string
}

// door is scoped by a folder, by a file for a closure, or by nothing if exported.
type door struct {
	scope, name string
	arg         int
}

func readSource(t *testing.T, root fs.FS) *source {
	t.Helper()
	s := &source{
		files: map[string]*ast.File{}, constants: map[[2]string]ast.Expr{}, messages: map[string]string{}, texts: map[string]string{},
		doors: map[door]bool{{"", "Text", 0}: true, {"", "Table", 1}: true},
	}
	var names []string
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (slices.Contains(englishOnly, name) || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		code, err := fs.ReadFile(root, name)
		if err == nil {
			names = append(names, name)
			s.files[name], err = parser.ParseFile(token.NewFileSet(), name, code, parser.SkipObjectResolution)
		}
		return err
	}))
	for _, name := range names {
		s.readConstants(name)
	}
	for known := 0; known < len(s.doors); {
		known = len(s.doors)
		s.order = nil
		for _, name := range names {
			ast.PreorderStack(s.files[name], nil, func(node ast.Node, stack []ast.Node) bool {
				s.visit(name, node, stack)
				return true
			})
		}
	}
	return s
}

func projectSource(t *testing.T) *source {
	t.Helper()
	return readSource(t, os.DirFS("../.."))
}

func (s *source) readConstants(file string) {
	for node := range ast.Preorder(s.files[file]) {
		if declared, ok := node.(*ast.GenDecl); ok && declared.Tok == token.CONST {
			for _, spec := range declared.Specs {
				for i, value := range spec.(*ast.ValueSpec).Values {
					s.constants[[2]string{path.Dir(file), spec.(*ast.ValueSpec).Names[i].Name}] = value
				}
			}
		}
	}
}

func (s *source) visit(file string, node ast.Node, stack []ast.Node) {
	switch node := node.(type) {
	case *ast.BasicLit, *ast.BinaryExpr:
		text := s.spell(file, node.(ast.Expr))
		s.texts[text] = file
	case *ast.KeyValueExpr:
		if key, ok := node.Key.(*ast.Ident); ok && slices.Contains(messageFields, key.Name) && strings.HasPrefix(file, "cmd/") {
			s.take(file, node.Value, stack)
		}
	case *ast.Field:
		// Whatever is declared in the manner of Printf takes a message.
		if _, variadic := node.Type.(*ast.Ellipsis); variadic && node.Names != nil && node.Names[0].Name == "args" {
			s.openDoor(file, "format", stack)
		}
	case *ast.AssignStmt:
		for i, value := range node.Rhs {
			if node.Tok == token.ADD_ASSIGN {
				s.texts["%s"+s.spell(file, value)] = file
			}
			if alias, ok := node.Lhs[i].(*ast.Ident); ok && s.isDoor(file, value, 0) {
				s.doors[door{file, alias.Name, 0}] = true
			}
		}
	case *ast.CallExpr:
		for i, arg := range node.Args {
			if s.isDoor(file, node.Fun, i) {
				s.take(file, arg, stack)
			}
		}
	}
}

func (s *source) isDoor(file string, function ast.Expr, arg int) bool {
	var name, qualified string
	switch function := function.(type) {
	case *ast.Ident:
		name = function.Name
		if s.doors[door{file, name, arg}] {
			return true
		}
	case *ast.SelectorExpr:
		name = function.Sel.Name
		if owner, ok := function.X.(*ast.Ident); ok {
			qualified = owner.Name + "." + name
		}
	}
	return s.doors[door{path.Dir(file), name, arg}] || s.doors[door{"", name, arg}] || s.doors[door{"", qualified, arg}]
}

// take notes an expression that is given to a door.
func (s *source) take(file string, given ast.Expr, stack []ast.Node) {
	if list, ok := given.(*ast.CompositeLit); ok {
		for _, element := range list.Elts {
			s.take(file, element, stack)
		}
	} else if name, ok := given.(*ast.Ident); ok && s.openDoor(file, name.Name, stack) {
		return
	}
	text := s.spell(file, given)
	if texts, _ := split(text); countLetters(texts) > 0 {
		s.messages[text] = file
		s.order = append(s.order, text)
	}
	s.texts[text] = file
}

// openDoor makes a door of the nearest enclosing function with that parameter, if there is one.
func (s *source) openDoor(file, parameter string, stack []ast.Node) bool {
	for i, node := range slices.Backward(stack) {
		var signature *ast.FuncType
		found := door{scope: path.Dir(file)}
		switch node := node.(type) {
		case *ast.FuncDecl:
			signature = node.Type
			found.name = node.Name.Name
			if node.Name.IsExported() {
				found.scope = ""
			}
		case *ast.FuncLit:
			assigned, ok := stack[i-1].(*ast.AssignStmt)
			if !ok {
				continue
			}
			if name, ok := assigned.Lhs[0].(*ast.Ident); ok {
				signature = node.Type
				found.scope = file
				found.name = name.Name
			}
		}
		if signature == nil {
			continue
		}
		for _, field := range signature.Params.List {
			for _, name := range field.Names {
				if name.Name == parameter {
					s.doors[found] = true
					return true
				}
				found.arg++
			}
		}
	}
	return false
}

// spell writes a sum of strings as a format, with %s for each part that is not constant.
func (s *source) spell(file string, sum ast.Expr) string {
	switch sum := sum.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(sum.Value)
		return text
	case *ast.Ident:
		if value, ok := s.constants[[2]string{path.Dir(file), sum.Name}]; ok {
			return s.spell(file, value)
		}
	case *ast.BinaryExpr:
		if sum.Op == token.ADD {
			return s.spell(file, sum.X) + s.spell(file, sum.Y)
		}
	}
	return "%s"
}
