package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// A script starts with a bare PATH, and sees an optional program only once it
// has asked for it. So it cannot pass here and fail on a machine that has less.

type (
	// testKey is where a script keeps its test.
	testKey struct{}
	// optionalKey is where it keeps the folder, on its PATH, for what it has asked for.
	optionalKey struct{}
)

// needs puts programs on the script's PATH, or skips the script.
func needs(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		switch name {
		case "husky", "lefthook", "commitlint", "prettier":
			provideHookTool(ts, name)
		case "mocha", "pnpm", "yarn":
			provide(ts, "node")
			provide(ts, filepath.Join(toolFolder("runners"), "node_modules", ".bin", name))
		case "uv":
			provide(ts, filepath.Join(toolFolder("uv"), "bin", name))
		case "python3":
			provide(ts, systemPython)
		case "pytest":
			skipWithout(ts, exec.Command(systemPython, "-c", "import pytest").Run())
			provide(ts, systemPython)
		case "cargo":
			provideCargo(ts)
		case "bash-completion":
			provide(ts, "bash")
			_, err := os.Stat("/usr/share/bash-completion/bash_completion")
			skipWithout(ts, err)
		case "npm", "npx":
			provide(ts, "node")
			provide(ts, name)
		case "go":
			shareGoCache(ts)
		case "man":
			provideMan(ts)
		default:
			provide(ts, name)
		}
	}
}

// provide links a program, given by name or by path, into the script's PATH.
func provide(ts *testscript.TestScript, name string) {
	program, err := exec.LookPath(name)
	skipWithout(ts, err)
	err = os.Symlink(program, filepath.Join(ts.Value(optionalKey{}).(string), filepath.Base(program)))
	if !errors.Is(err, fs.ErrExist) {
		ts.Check(err)
	}
}

// systemPython is named by its path, since a version manager's stand-in would not work under the script's HOME.
const systemPython = "/usr/bin/python3"

// toolFolder is where .ci/install has put some programs.
func toolFolder(name string) string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return filepath.Join(cache, "git-deckent-ci", name)
}

// provideHookTool provides the pinned copy that .ci/install has made.
func provideHookTool(ts *testscript.TestScript, name string) {
	modules := filepath.Join(toolFolder("hooks"), "node_modules")
	provide(ts, "node")
	provide(ts, filepath.Join(modules, ".bin", name))
	ts.Setenv("HOOK_MODULES", modules)
}

// provideCargo provides the toolchain's own programs. The stand-ins that rustup
// puts on PATH would find no toolchain under the script's HOME.
func provideCargo(ts *testscript.TestScript) {
	sysroot, err := exec.Command("rustc", "--print", "sysroot").Output()
	skipWithout(ts, err)
	bin := filepath.Join(strings.TrimSpace(string(sysroot)), "bin")
	for _, name := range []string{filepath.Join(bin, "cargo"), filepath.Join(bin, "rustc"), "cc", "ld"} {
		provide(ts, name)
	}
}

// shareGoCache spares the script from compiling the standard library under its own HOME.
func shareGoCache(ts *testscript.TestScript) {
	skipWithout(ts, nil)
	for _, name := range []string{"GOCACHE", "CGO_ENABLED"} {
		value, err := exec.Command("go", "env", name).Output()
		ts.Check(err)
		ts.Setenv(name, strings.TrimSpace(string(value)))
	}
}

// provideMan provides man with the programs through which it formats a page.
func provideMan(ts *testscript.TestScript) {
	for _, name := range []string{"man", "manpath", "nroff", "groff", "troff", "grotty", "tbl", "preconv", "col", "locale"} {
		provide(ts, name)
	}
}

// skipWithout skips the script if an optional program is missing, and always with -short.
func skipWithout(ts *testscript.TestScript, missing error) {
	t := ts.Value(testKey{}).(testing.TB)
	testrepo.SkipIfShort(t)
	testrepo.SkipWithout(t, missing)
}
