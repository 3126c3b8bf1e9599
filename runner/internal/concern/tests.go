package concern

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
	"github.com/git-deckent/git-deckent/state"
)

// removedTests is for work that leaves fewer tests. The base's may well pass, so that no check would tell.
func removedTests(work *judging.Work) (concerns []state.Concern) {
	total := 0
	for _, change := range work.Changes {
		gained := work.TestsGained(change)
		total += gained
		if gained < 0 && work.Role(change.Path) == judging.Test && !notOurs.MatchString(change.Path) {
			concerns = append(concerns, newConcern(state.ConcernRemovedTest, change.Path, 0, state.Say("it removes tests here, and leaves fewer in all")))
		}
	}
	if total >= 0 {
		return nil
	}
	return concerns
}

// inlineTests finds the tests in files of code that are gone, or no longer the same. One that has only moved is neither.
func inlineTests(work *judging.Work) (concerns []state.Concern) {
	var kept []judging.InlineTest
	for _, change := range work.Changes {
		kept = append(kept, testsIn(change.Path, change.After)...)
	}
	for _, change := range work.Changes {
		if work.Role(change.Path) != judging.Code || notOurs.MatchString(change.Path) || change.Unread {
			continue
		}
		var lost []string
		for _, test := range testsIn(change.Path, change.Before) {
			if !slices.Contains(kept, test) && !slices.Contains(lost, test.Name) {
				lost = append(lost, test.Name)
			}
		}
		if len(lost) > 0 {
			concerns = append(concerns, newConcern(state.ConcernInlineTest, change.Path, 0, state.Say("it changes or removes tests that share this file with code: %s", wording.SomeOf(lost, mostNames))))
		}
	}
	return concerns
}

var (
	// pythonExample matches a doctest's command, with the result that it expects.
	pythonExample = lazy.Compile(`(?m)^[ \t]*>>> (.*)\n((?:[ \t]*\.\.\..*\n)*(?:[ \t]*[^\s>"].*\n)+|[ \t]*"[^"].*\n)`)
	// rustExample matches an assertion in a documentation comment.
	rustExample = lazy.Compile(`(?m)^[ \t]*//[/!][ \t]*(assert\w*!\(.*)()`)
)

// testsIn also lists the examples in documentation, each under its first line.
func testsIn(file, source string) []judging.InlineTest {
	tests := judging.InlineTests(file, source)
	example := rustExample
	if strings.HasSuffix(file, ".py") {
		example = pythonExample
	} else if !strings.HasSuffix(file, ".rs") {
		return tests
	}
	for _, found := range example().FindAllStringSubmatch(source, -1) {
		name := []rune(strings.TrimSpace(found[1]))
		tests = append(tests, judging.InlineTest{Name: string(name[:min(len(name), 40)]), Code: strings.Join(strings.Fields(found[1]+found[2]), "")})
	}
	return tests
}
