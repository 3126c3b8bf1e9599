package gitops_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-deckent/git-deckent/gitops"
)

// A snapshot holds work that was never staged.
func ExampleCheckout_Snapshot() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	setup := exec.Command("sh", "-ec", "git init; git commit --allow-empty -m Start; echo hello >notes.txt")
	setup.Dir = dir
	check(setup.Run())

	repo, err := gitops.Open(ctx, dir)
	check(err)
	snap, err := repo.Current.Snapshot(ctx)
	check(err)
	changes, err := repo.Diff(ctx, snap.Head, snap.Tree)
	check(err)
	for _, change := range changes {
		fmt.Println(change.Status, change.Path)
	}
	// Output: A notes.txt
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
