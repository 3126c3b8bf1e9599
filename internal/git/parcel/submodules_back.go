package parcel

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

func (f *far) packSubmodules(ctx context.Context, w io.Writer, repo *gitops.Repo, tree string, words []string) error {
	if len(f.given.Submodules) == 0 {
		return nil
	}
	files, err := storeOf(repo).Files(ctx, tree)
	if err != nil {
		return err
	}
	for i, path := range f.given.Submodules {
		inner := f.submodule(i)
		entries, _ := os.ReadDir(inner.dir) // "git submodule deinit" leaves an empty folder
		if err := inner.pack(ctx, w, words, len(entries) == 0 || !files[string(path)].Submodule()); err != nil {
			return inSubmodule(path, err)
		}
	}
	return nil
}

// readSubmodule goes by the record, so a parcel cannot choose the repository that it is taken into.
func (a *arrival) readSubmodule(ctx context.Context, r *reader, sent submoduleRecord) error {
	path := string(sent.Path)
	checkout := openAt(ctx, filepath.Join(a.checkout.Dir, path))
	if checkout == nil || checkout.GitDir != string(sent.GitDir) {
		idle, err := skipParcel(r, 0)
		if !idle {
			a.leaveUnsaved(path, "a submodule that is no longer checked out in the worktree")
		}
		return err
	}
	inner := &arrival{checkout: checkout, limit: a.limit, last: a.last, prefix: a.prefix + path + "/", result: a.result}
	a.submodules = append(a.submodules, inner)
	return inner.read(ctx, r)
}

func skipParcel(r *reader, depth int) (idle bool, err error) {
	const deepest = 20
	if depth > deepest {
		return false, errors.New("its submodules are nested too deeply")
	}
	var back returning
	if err := r.readDescription(&back); err != nil || back.Idle {
		return back.Idle, err
	}
	for range back.Submodules {
		if _, err := skipParcel(r, depth+1); err != nil {
			return false, err
		}
	}
	const packs = 2
	for range len(back.Large) + packs {
		if err := r.readPart(io.Discard); err != nil {
			return false, err
		}
	}
	return false, nil
}

// removeSubmodules empties the folders of those that the worker has removed. Left
// there, each would read as added again. Its commits stay in the git directory.
func (a *arrival) removeSubmodules(ctx context.Context) error {
	if len(a.submodules) == 0 {
		return nil
	}
	changes, err := storeOf(a.checkout.Repo).Changes(ctx, a.record.Files, a.back.Files)
	if err != nil {
		return err
	}
	for _, change := range changes {
		i := slices.IndexFunc(a.submodules, func(inner *arrival) bool { return inner.prefix == a.prefix+change.Path+"/" })
		if i < 0 || change.New.Submodule() {
			continue
		}
		inner := a.submodules[i]
		if err := inner.record.release(ctx, inner.checkout); err != nil {
			return err
		}
		// Git refuses to open a clone whose folder is gone.
		_ = git(inner.checkout, "config", "--unset", "core.worktree").Run(ctx)
		aside, err := a.setAside(change.Path)
		if err != nil {
			return err
		}
		a.warn("the worker has removed the submodule %s; you find its files in %s", plain(change.Path), aside)
		// An empty folder stands for the submodule until the files are switched.
		if err := os.Mkdir(filepath.Join(a.checkout.Dir, change.Path), 0o777); err != nil {
			return err
		}
	}
	return nil
}
