// Package parcel moves work between a checkout and a repository elsewhere, as one stream each way.
package parcel

import (
	"context"
	"errors"
	"io"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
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
	// Limit is the most bytes that a parcel may have. Zero stands for 2 GiB.
	Limit int64
	// Last is true if the programs over there have ended, so that no other parcel will follow.
	Last bool
}

// Received is what a parcel did to the checkout.
type Received struct {
	// Changed is false if the parcel held nothing new.
	Changed bool
	// Kept lists the commits that were newly saved under KeepUnder.
	Kept []standin.Kept
	// Warnings are for the user. Each is given once.
	Warnings []string
	// Unsaved lists the work that is still only over there. A tree without it must not be judged as done.
	Unsaved []gitops.Unsaved
}

var errUnbuilt = errors.New("parcels are not built yet")

// Send writes the checkout as it is, for [Unpack]: its branch, its commits since the base, and what is staged, unstaged and untracked.
func Send(ctx context.Context, w io.Writer, checkout *gitops.Checkout, o SendOptions) error {
	return errUnbuilt
}

// SendCommit writes one commit, for [Unpack]. Nothing can come back from it.
func SendCommit(ctx context.Context, w io.Writer, repo *gitops.Repo, commit string, o SendOptions) error {
	return errUnbuilt
}

// Receive brings what [Pack] wrote into the checkout that was sent. It may be repeated, also by another process after a crash.
func Receive(ctx context.Context, r io.Reader, checkout *gitops.Checkout, o ReceiveOptions) (Received, error) {
	return Received{}, errUnbuilt
}

// Have returns a few short words that tell [Pack] what it may leave out. They are fit to be a program's arguments.
func Have(checkout *gitops.Checkout) ([]string, error) { return nil, errUnbuilt }

// Unpack makes a repository in dir, which must be empty or missing, from what [Send] or [SendCommit] wrote.
// It and [Pack] keep their own state beside it, in dir + ".parcel".
func Unpack(ctx context.Context, r io.Reader, dir string) error { return errUnbuilt }

// MarkSetup is called before and after set-up runs in dir, so that what set-up changes does not count as work.
func MarkSetup(ctx context.Context, dir string, before bool) error { return errUnbuilt }

// Pack writes the work in dir, for [Receive]. It leaves the index and its lock to whoever works there.
func Pack(ctx context.Context, w io.Writer, dir string, have []string) error { return errUnbuilt }
