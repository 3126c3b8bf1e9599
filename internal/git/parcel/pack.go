package parcel

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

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
	// Idle is true if there is no work to look at: set-up runs, or the folder is gone.
	Idle bool

	Files   string // a tree
	Unsaved []unsaved
	Large   []extra

	// Broken is true if the git directory is of no use. What follows is then empty.
	Broken bool
	Index  index
	Refs   standin.Files
	// Log is the log of HEAD from where the receiver has it, up to LogSize.
	Log     []byte
	LogSize int
}

// Pack writes the work in dir, for [Receive]. It leaves the index and its lock to whoever works there.
func Pack(ctx context.Context, w io.Writer, dir string, have []string) error {
	if _, err := os.Stat(dir); err != nil {
		return fmt.Errorf("pack the work: %w", err)
	}
	if err := farAt(dir).pack(ctx, w, have); err != nil {
		return fmt.Errorf("pack the work: %w", err)
	}
	return nil
}

func (f *far) pack(ctx context.Context, w io.Writer, words []string) error {
	if err := readJSON(f.folder, givenFile, &f.given); err != nil {
		return err
	}
	had := parseHave(words, f.given.ID)
	back := &returning{ID: f.given.ID, Count: had.count}
	// Git leaves an empty folder for a submodule that it has put away.
	if entries, _ := os.ReadDir(f.dir); len(entries) == 0 || f.inSetup() {
		back.Idle = true
		return writeDescription(w, back)
	}
	checkout, err := f.describe(ctx, back, had)
	if err != nil {
		return err
	}
	if err := writeDescription(w, back); err != nil {
		return err
	}
	for i, path := range f.given.Submodules {
		if err := f.submodule(i).pack(ctx, w, words); err != nil {
			return inSubmodule(path, err)
		}
	}
	if err := writeExtras(w, back.Large); err != nil {
		return err
	}
	return f.writePacks(ctx, w, checkout.Repo, back, had.objects)
}

func (f *far) describe(ctx context.Context, back *returning, had have) (checkout *gitops.Checkout, err error) {
	checkout, back.Broken, err = f.open(ctx)
	if err != nil {
		return nil, err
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
	if err != nil || back.Broken {
		return checkout, err
	}
	back.Index, err = readIndex(ctx, checkout)
	if err != nil {
		return nil, err
	}
	if err := back.readRefs(ctx, checkout, had.logSize); err != nil {
		return nil, err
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

// writePacks keeps the files apart from the commits, so that they are accepted even if a commit is not.
func (f *far) writePacks(ctx context.Context, w io.Writer, repo *gitops.Repo, back *returning, had []string) error {
	scratch, err := os.MkdirTemp(f.folder, "pack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	shallowFile, err := cut(distinct(f.given.Cut, cutOf(repo.CommonDir))).writeIn(scratch)
	if err != nil {
		return err
	}
	refs, err := back.layOut(scratch, f.given.Head)
	if err != nil {
		return err
	}
	history := distinct(refs.Commits(), []string{back.Index.Tree})
	// The worker may have pruned some.
	present, err := existing(ctx, repo, slices.Concat(had, history))
	if err != nil {
		return err
	}
	had = without(had, without(had, present))
	history = without(history, without(history, present))
	if err := writePack(ctx, w, repo, shallowFile, back.trees(), had); err != nil {
		return err
	}
	return writePack(ctx, w, repo, shallowFile, history, slices.Concat(had, back.trees()))
}

// trees lists the trees of the worker's files.
func (back *returning) trees() []string {
	trees := []string{back.Files}
	for _, one := range back.Unsaved {
		trees = append(trees, one.Tree)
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
