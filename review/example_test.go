package review_test

import (
	"fmt"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

func ExampleInScope() {
	scope := state.Scope{Directories: []string{"src/core/"}, FilesWrite: []string{"docs/*.md"}}
	for _, file := range []string{"src/core/a.go", "src/core-extra/a.go", "docs/use.md"} {
		fmt.Println(file, review.InScope(file, scope))
	}
	// Output:
	// src/core/a.go true
	// src/core-extra/a.go false
	// docs/use.md true
}
