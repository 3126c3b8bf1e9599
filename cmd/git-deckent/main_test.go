package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// TestMain puts this program on PATH, where git finds it as "git deckent".
func TestMain(m *testing.M) {
	// These tests often wait for a process, so twice as many as there are cores
	// run at once. The flag -parallel is read later, and still wins.
	if err := flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	// Only the test binary counts coverage, so with -cover it stands for the program.
	if testing.CoverMode() != "" {
		testscript.Main(m, map[string]func(){"git-deckent": main, "deckent-mcp": main})
		return
	}
	// The real program starts sooner, and the tests start it thousands of times.
	testrepo.Install(fmt.Sprint("-race=", detectsRaces()))
	os.Exit(m.Run())
}

// detectsRaces reports whether the tests were built with -race.
func detectsRaces() bool {
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
