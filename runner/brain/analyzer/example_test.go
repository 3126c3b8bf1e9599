package analyzer_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
)

func ExampleAnalyze() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	setup := exec.Command("sh", "-ec", "git init; echo module shop >go.mod; echo package shop >shop.go; git add .")
	setup.Dir = dir
	check(setup.Run())

	repo, err := gitops.Open(ctx, dir)
	check(err)
	analysis, err := analyzer.Analyze(ctx, repo, repo.MainDir)
	check(err)
	fmt.Println(analysis.Summary())
	// Output:
	// Language: go
	// Tests: go test
	// Build: go
	// Size: small (files: 2, lines: 2)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
