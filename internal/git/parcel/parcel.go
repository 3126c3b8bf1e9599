// Package parcel moves work between a checkout and a repository elsewhere, as one stream each way.
//
// [Send] and [Unpack] make the far repository. [Pack] and [Receive] then bring its work
// back, as often as one likes. What comes back is not trusted.
//
// A parcel is a row of parts: first a description in JSON, and then the packs, files
// and submodules that it announces. A submodule is a parcel inside the parcel.
package parcel

import (
	"context"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/git/standin"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// SendOptions says what travels besides the work. The user's name and ignore rules always do.
type SendOptions struct {
	// Base is the oldest commit that travels. If it is empty, that is HEAD.
	Base string
	// History sends the commits before the base too.
	History bool
	// Files are ignored files that travel too, by their paths below FilesFrom.
	// For [Send], FilesFrom may be empty, and private.Read(checkout.GitDir) lists those that were included.
	Files     []string
	FilesFrom string
	// Branch is the task's own: the only one that [Receive] will move. [SendCommit] ignores it.
	Branch string
	// KeepUnder starts the names of the refs that save other branches and stashes, as in [standin.Options].
	KeepUnder string
}

// ReceiveOptions limits what is accepted.
type ReceiveOptions struct {
	// Limit is the most bytes that a parcel may have, and that it may unpack to. Zero stands for 2 GiB.
	Limit int64
	// Last is true if the programs over there have ended, so that no other parcel will follow.
	Last bool
}

// Received is what a parcel did to the checkout.
type Received struct {
	// Changed is false if the parcel held nothing new.
	Changed bool
	// Kept lists the branches and stashes that were saved under KeepUnder. Since
	// those come and go while a worker runs, only the last parcel reports them.
	Kept []standin.Kept
	// Warnings are for the user. Each is given once.
	Warnings []string
	// Unsaved lists the work that is not in the checkout. A tree without it must not be judged as done.
	Unsaved []gitops.Unsaved
}

func git(checkout *gitops.Checkout, args ...string) *gitcmd.Command {
	return gitcmd.InCheckout(checkout.Dir, checkout.GitDir, args...).Internal()
}

// onObjects builds a command that sees the objects as they are stored.
func onObjects(repo *gitops.Repo, args ...string) *gitcmd.Command {
	return gitcmd.OnObjects(repo.CommonDir, args...).Setenv("GIT_NO_REPLACE_OBJECTS=1")
}

func storeOf(repo *gitops.Repo) objects.Store { return objects.Store{CommonDir: repo.CommonDir} }

// openAt returns the checkout whose top folder is dir, or nil. It never falls back on one further up.
func openAt(ctx context.Context, dir string) *gitops.Checkout {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return nil
	}
	repo, err := gitops.Open(ctx, dir)
	if err != nil || repo.Current == nil {
		return nil
	}
	wanted, _ := os.Lstat(dir)
	found, _ := os.Stat(repo.Current.Dir)
	if !os.SameFile(wanted, found) {
		return nil
	}
	return repo.Current
}
