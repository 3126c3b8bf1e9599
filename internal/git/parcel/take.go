package parcel

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// take puts the work into the checkout. The record says how far that has come, so any step may be the last before a crash.
func (a *arrival) take(ctx context.Context) error {
	if a.back.Idle {
		return a.report(ctx)
	}
	for _, inner := range a.submodules {
		if err := inner.take(ctx); err != nil {
			return inSubmodule(rawPath(inner.prefix), err)
		}
	}
	if err := a.finishSwitch(ctx); err != nil {
		return err
	}
	isNew := a.back.Files != a.record.Files || a.hasNewHistory() || a.record.Taking
	isNext := a.back.Count == a.record.Count
	if isNew && !isNext {
		return errors.New("a newer parcel has arrived before it")
	}
	if isNew || isNext && (len(a.back.Large) > 0 || a.last && (len(a.back.Unsaved) > 0 || a.back.Hidden.Tree != "" || len(a.back.Others) > 0)) {
		if err := a.takeNew(ctx); err != nil {
			return err
		}
	}
	a.result.Changed = a.result.Changed || isNew
	return a.report(ctx)
}

func (a *arrival) hasNewHistory() bool {
	return !a.back.Broken && (a.hasNewRefs() || !a.back.Index.equal(a.record.Index) || len(a.record.Staging) > 0)
}

func (a *arrival) hasNewRefs() bool {
	return a.back.LogSize != a.record.LogSize || !maps.EqualFunc(a.back.Refs, a.record.Refs, bytes.Equal)
}

func (a *arrival) takeNew(ctx context.Context) (err error) {
	if err := a.record.forgetPruned(ctx, a.checkout); err != nil {
		return err
	}
	a.known = a.record.known()
	if len(a.back.Large) > 0 {
		if err := a.refs.TakeObjects(ctx, a.checkout); err != nil {
			return err
		}
	}
	if err := a.takeFiles(ctx); err != nil {
		return err
	}
	if a.hasNewHistory() {
		err = a.takeHistory(ctx)
	}
	if errors.As(err, new(refusal)) {
		a.leaveUnsaved(".git", "the files are as the worker left them, but its commits were refused: "+err.Error())
	} else if err != nil {
		return err
	}
	if err := showIgnored(ctx, a.checkout, a.record.Files); err != nil {
		return err
	}
	if !a.last {
		if err := a.record.hold(ctx, a.checkout); err != nil {
			return err
		}
	}
	a.record.Count++
	a.record.Taking = false
	return a.record.write(a.checkout)
}

// takeHistory brings in the commits, the refs and the index.
func (a *arrival) takeHistory(ctx context.Context) error {
	r := a.record
	head := a.refs.Head()
	commits := a.refs.Commits()
	if head == "" || len(commits) > maxCommits {
		return refuse("its HEAD names no commit, or it has more than %d refs", maxCommits)
	}
	if err := checkIDs(commits, r.Head); err != nil {
		return err
	}
	if err := a.admit(ctx, filepath.Join(a.folder, historyPack), []string{a.back.Index.Tree}, commits, []string{a.back.Index.Tree, head}); err != nil {
		return err
	}
	if err := prepared.NoteElsewhere(a.checkout, a.back.Prepared); err != nil {
		return err
	}
	r.Taking = true
	if !a.back.Index.equal(r.Index) {
		r.Staging = append(r.Staging, a.back.Index.Tree)
	}
	if err := r.write(a.checkout); err != nil {
		return err
	}
	if a.hasNewRefs() {
		kept, err := a.refs.TakeBack(ctx, a.checkout, standin.Options{Branch: r.Branch, KeepUnder: r.KeepUnder}, r.Head)
		if err != nil {
			return err
		}
		r.Kept = append(r.Kept, kept...)
	}
	now, err := a.checkout.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	// If the user has committed here meanwhile, HEAD and the index stay theirs.
	if now == head {
		if err := a.takeIndex(ctx); err != nil {
			return err
		}
		r.Head = head
	}
	r.Kept = slices.DeleteFunc(r.Kept, func(kept standin.Kept) bool { return !slices.Contains(commits, kept.Commit) })
	r.Commits = append([]string{head}, commits...)
	r.Index = a.back.Index
	r.Staging = nil
	r.Refs = a.back.Refs
	r.LogSize = a.back.LogSize
	return nil
}

func (a *arrival) takeIndex(ctx context.Context) error {
	if len(a.record.Staging) == 0 {
		return nil
	}
	staged, err := a.checkout.IndexTree(ctx)
	if err != nil {
		return err
	}
	if staged != a.record.Index.Tree && staged != a.back.Index.Tree && !slices.Contains(a.record.Staging, staged) {
		ref, err := a.save(ctx, staged, "Staged while the worker ran elsewhere")
		if err != nil {
			return err
		}
		a.warn("the worker's index has replaced what you staged meanwhile; %s keeps that", ref)
	}
	return a.back.Index.write(ctx, a.checkout, a.record.Files)
}
