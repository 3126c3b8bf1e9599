package parcel

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
)

// fileSwitch takes the checkout's files from one tree to another, which has the work in the tree Theirs.
type fileSwitch struct{ From, To, Theirs string }

// takeFiles repeats here what has changed in the files over there.
func (a *arrival) takeFiles(ctx context.Context) error {
	trees := without(a.back.trees(), []string{a.record.Files})
	if len(trees) == 0 {
		return nil
	}
	if err := a.admit(ctx, filepath.Join(a.folder, filesPack), trees, nil, []string{a.back.Files}); err != nil || a.back.Files == a.record.Files {
		return err
	}
	if err := a.removeSubmodules(ctx); err != nil {
		return err
	}
	return a.switchFiles(ctx, a.record.Files, a.back.Files, a.back.Files)
}

// finishSwitch completes what a crash has left, so that half-written files are not taken for the user's edits.
func (a *arrival) finishSwitch(ctx context.Context) error {
	if !a.record.Taking {
		return nil
	}
	if begun := a.record.Switch; begun != nil {
		if _, err := a.checkout.CompleteTorn(ctx, begun.From, begun.To); err != nil {
			return err
		}
		if err := showIgnored(ctx, a.checkout, begun.To); err != nil {
			return err
		}
		if err := a.switchFiles(ctx, begun.From, begun.To, begun.Theirs); err != nil {
			return err
		}
	}
	return showIgnored(ctx, a.checkout, a.record.Files)
}

// finishEarlier is [arrival.finishSwitch] for a checkout from whose last repository no parcel will come again.
func finishEarlier(ctx context.Context, checkout *gitops.Checkout) error {
	r, err := readRecord(checkout.GitDir)
	if err != nil {
		return nil // there is nothing to finish
	}
	return (&arrival{checkout: checkout, record: r, result: &Received{}}).finishSwitch(ctx)
}

// switchFiles makes the step between two trees in the checkout, and then records that it has the tree theirs.
func (a *arrival) switchFiles(ctx context.Context, from, to, theirs string) error {
	now, err := a.checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	goal, err := a.merge(ctx, now, from, to)
	if err != nil {
		return err
	}
	if err := a.makeRoom(ctx, now, goal); err != nil {
		return err
	}
	a.record.Taking = true
	a.record.Switch = &fileSwitch{From: now.Tree, To: goal, Theirs: theirs}
	if err := a.record.write(a.checkout); err != nil {
		return err
	}
	if err := a.checkout.SwitchFiles(ctx, now.Tree, goal); err != nil {
		return err
	}
	a.record.Switch = nil
	a.record.Files = theirs
	return a.record.write(a.checkout)
}

// merge returns the files with both the step and the user's edits. Where those
// conflict the worker wins, since it goes on from its own version and would never see a marker.
func (a *arrival) merge(ctx context.Context, now *gitops.Snapshot, from, to string) (string, error) {
	if now.Tree == from {
		return to, nil
	}
	repo := a.checkout.Repo
	edited, err := prepared.GiveWay(ctx, a.checkout, now, from, to)
	if err != nil {
		return "", err
	}
	merged, err := repo.Merge3(ctx, from, edited, to)
	if err != nil || merged.Clean() {
		return merged.Tree, err
	}
	ref, err := a.save(ctx, now.Tree, "Edited while the worker ran elsewhere", now.Head)
	if err != nil {
		return "", err
	}
	before, err := storeOf(repo).Files(ctx, from)
	if err != nil {
		return "", err
	}
	undo := map[string]objects.Entry{}
	var paths []string
	for _, path := range merged.Conflicts {
		path = gitops.OwnPath(path)
		undo[path] = before[path]
		paths = append(paths, path)
	}
	edited, err = storeOf(repo).With(ctx, edited, undo)
	if err != nil {
		return "", err
	}
	merged, err = repo.Merge3(ctx, from, edited, to)
	if err != nil {
		return "", err
	}
	if !merged.Clean() {
		a.warn("your edits conflict with the worker's, and the worktree now has only the worker's; %s keeps yours", ref)
		return to, nil
	}
	a.warn("you and the worker both changed %s, and the worktree now has the worker's version; %s keeps yours", names(paths), ref)
	return merged.Tree, nil
}

// makeRoom moves aside the files that are in the way and in no tree, such as ignored ones. Git would overwrite them.
func (a *arrival) makeRoom(ctx context.Context, now *gitops.Snapshot, goal string) error {
	var unsaved []string
	for _, one := range now.Unsaved {
		unsaved = append(unsaved, one.Path)
	}
	paths, err := a.checkout.Obstacles(ctx, now.Tree, goal, unsaved)
	if err != nil || len(paths) == 0 {
		return err
	}
	aside, err := a.setAside(paths...)
	if err != nil {
		return err
	}
	a.warn("the worker's files have taken the place of %s, which git did not track; you find what was there in %s", names(paths), aside)
	return nil
}

// setAside moves files or folders of the checkout into a new folder, which it returns.
func (a *arrival) setAside(paths ...string) (string, error) {
	aside, err := os.MkdirTemp(folderOf(a.checkout.GitDir), "aside-")
	if err != nil {
		return "", err
	}
	for _, path := range paths {
		to := filepath.Join(aside, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.Rename(filepath.Join(a.checkout.Dir, path), to)); err != nil {
			return "", err
		}
	}
	return aside, nil
}

func names(paths []string) string {
	const most = 5
	paths = distinct(paths)
	if len(paths) > most {
		paths = append(paths[:most], "others")
	}
	return plain(strings.Join(paths, ", "))
}
