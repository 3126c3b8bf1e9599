package parcel

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// returning describes a parcel that brings work back. Unless it is idle, there follow a parcel for each
// submodule that was sent, each of Large, a pack for the files, and a pack for the commits and the index.
type returning struct {
	// ID and Count are the record's, when the parcel was asked for.
	ID    string
	Count int
	// Idle is true if there is no work to look at: set-up runs, or this was a submodule and has gone.
	Idle       bool
	Submodules int

	Files   string // a tree
	Unsaved []unsaved
	Large   []extra
	// Hidden and Others are only in the last parcel.
	Hidden hiddenFiles
	Others []otherWorktree
	// Prepared is what set-up made and the worker has committed. Files lacks it.
	Prepared []prepared.Made

	// Broken is true if the git directory is of no use. What follows is then empty.
	Broken bool
	Index  index
	Refs   standin.Files
	// Log is the log of HEAD from where the receiver has it, up to LogSize.
	Log     []byte
	LogSize int
}

func (f *far) describe(ctx context.Context, back *returning, had have) (checkout *gitops.Checkout, err error) {
	checkout, back.Broken, err = f.open(ctx)
	if err != nil {
		return nil, err
	}
	// The files are read last, so that they never lag behind a commit that is made meanwhile.
	if !back.Broken {
		if err := back.readRefs(ctx, checkout, had.logSize); err != nil {
			return nil, err
		}
		back.Index, err = readIndex(ctx, checkout)
		if err != nil {
			return nil, err
		}
	}
	snap, err := checkout.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	hidden, err := prepared.Hide(ctx, checkout, snap, f.given.Base)
	if err != nil {
		return nil, err
	}
	back.Files, err = f.withoutNested(ctx, checkout, snap)
	if err != nil {
		return nil, err
	}
	back.Unsaved, err = f.unsavedIn(ctx, checkout, snap, hidden)
	if err != nil {
		return nil, err
	}
	back.Prepared, err = prepared.Committed(ctx, checkout, hidden, f.given.Head, snap.Head)
	if err != nil {
		return nil, err
	}
	if had.isLast {
		back.Hidden, err = f.hiddenIn(ctx, checkout, snap)
		if err != nil {
			return nil, err
		}
	}
	if had.isLast && !back.Broken {
		back.Others, err = f.otherWorktrees(ctx, checkout, back.Unsaved)
		if err != nil {
			return nil, err
		}
	}
	back.Large, err = f.newLargeFiles(checkout.GitDir, had.count)
	return checkout, err
}

func (back *returning) readRefs(ctx context.Context, checkout *gitops.Checkout, logSize int) error {
	branches, err := git(checkout, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads").Output(ctx)
	if err != nil {
		return err
	}
	back.Refs = standin.Operation(checkout.GitDir)
	back.Refs["packed-refs"] = []byte(branches)
	back.Refs["HEAD"], err = os.ReadFile(filepath.Join(checkout.GitDir, "HEAD"))
	// There is no log before its first entry.
	if stashes, _ := os.ReadFile(filepath.Join(checkout.GitDir, "logs", "refs", "stash")); len(stashes) > 0 {
		back.Refs["logs/refs/stash"] = stashes
	}
	log, _ := os.ReadFile(filepath.Join(checkout.GitDir, "logs", "HEAD"))
	if logSize > len(log) {
		logSize = 0 // the worker has shortened it
	}
	back.Log = log[logSize:]
	back.LogSize = len(log)
	return err
}

// trees lists the trees of the worker's files.
func (back *returning) trees() []string {
	trees := []string{back.Files, back.Hidden.Tree}
	for _, one := range back.Unsaved {
		trees = append(trees, one.Tree)
	}
	for _, other := range back.savedOthers() {
		trees = append(trees, other.Tree)
	}
	return distinct(trees)
}

// layOut makes a stand-in of the refs and the log.
func (back *returning) layOut(folder, like string) (standin.Copy, error) {
	files := standin.Files{}
	maps.Copy(files, back.Refs)
	files["logs/HEAD"] = back.Log
	return standin.NewCopy(folder, files, like)
}
