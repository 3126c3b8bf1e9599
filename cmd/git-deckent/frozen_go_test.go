package main

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/git-deckent/git-deckent/testdata/frozen"
)

const module = "github.com/git-deckent/git-deckent/"

func TestFrozenGoNames(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes},
		module+"gitops/...", module+"review/...", module+"runner/...", module+"state/...", module+"worktree/...")
	require.NoError(t, err)
	var lines []string
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		if strings.Contains(pkg.PkgPath, "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range describeObject(object) {
					lines = append(lines, strings.TrimPrefix(pkg.PkgPath, module)+"."+name+line)
				}
			}
		}
	}
	frozen.Hold(t, "go", lines)
}

// describeObject gives a line for a name, and one for each of its fields and methods.
func describeObject(object types.Object) []string {
	if _, isType := object.(*types.TypeName); !isType {
		return []string{" " + typeText(object.Type())}
	}
	lines := []string{" type"}
	receiver := object.Type()
	switch inner := receiver.Underlying().(type) {
	case *types.Struct:
		for i := range inner.NumFields() {
			if field := inner.Field(i); field.Exported() {
				line := fmt.Sprintf(".%s %s", field.Name(), typeText(field.Type()))
				if key, _, _ := strings.Cut(reflect.StructTag(inner.Tag(i)).Get("json"), ","); key != "" {
					line += " json:" + key
				}
				lines = append(lines, line)
			}
		}
	case *types.Interface:
	default:
		lines[0] += " " + typeText(inner)
	}
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf(".%s %s", method.Obj().Name(), typeText(method.Type())))
		}
	}
	return lines
}

// typeText leaves out the names of parameters, which are free to change.
func typeText(t types.Type) string {
	signature, isFunc := t.(*types.Signature)
	if !isFunc {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple, variadic bool) string {
		var texts []string
		for variable := range tuple.Variables() {
			texts = append(texts, typeText(variable.Type()))
		}
		if last := len(texts) - 1; variadic {
			texts[last] = "..." + strings.TrimPrefix(texts[last], "[]")
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return strings.TrimSuffix("func"+list(signature.Params(), signature.Variadic())+" "+list(signature.Results(), false), " ()")
}
