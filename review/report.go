package review

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/memo"
	"github.com/git-deckent/git-deckent/state"
)

// Report is a task's work, laid out for a reader.
type Report struct {
	Baseline string `json:"baseline"`
	// Base and Tree are the two ends of the diff.
	Base    string          `json:"base"`
	Tree    string          `json:"tree"`
	Commits []gitops.Commit `json:"commits"`
	Files   []File          `json:"files"`
	// Hidden lists files that the diff lacks because of an ignore rule that
	// came after the task began.
	Hidden []string `json:"hidden"`
	// Unsaved lists changes that the diff lacks because no tree can hold them.
	Unsaved []gitops.Unsaved `json:"unsaved"`
	// Prepared lists files that the diff lacks because only the checkout or set-up changed them.
	Prepared []string `json:"prepared,omitempty"`
	// Mixed warns that the diff may include others' work.
	Mixed bool `json:"mayIncludeOthers"`
	// SinceLast is true if Base is the work as it was last seen.
	SinceLast bool `json:"sinceLast"`
	// Remerged lists the files in which that conflicts with what the task has
	// taken in since. Their diff runs from the conflict to its resolution.
	Remerged []string `json:"remerged,omitempty"`
}

// File is one changed file.
type File struct {
	gitops.FileChange
	InScope bool `json:"inScope"`
}

// Size adds up the report's files.
func (r *Report) Size() state.Size {
	changes := make([]gitops.FileChange, len(r.Files))
	for i, file := range r.Files {
		changes[i] = file.FileChange
	}
	return SizeOf(changes)
}

// SizeOf adds up the changes.
func SizeOf(changes []gitops.FileChange) state.Size {
	size := state.Size{Files: len(changes)}
	for _, change := range changes {
		size.Added += change.Added
		size.Removed += change.Removed
	}
	return size
}

// Size measures the work.
func (r *Reviewer) Size(ctx context.Context, look *Look) (state.Size, error) {
	return memo.Answer(r.Store, look.Task.ID, "size", []string{look.Base, look.Tree}, func() (state.Size, error) {
		changes, err := r.changes(ctx, look, look.Base)
		return SizeOf(changes), err
	})
}

// changes lists the files that differ from a commit or tree. Several parts of
// a review want those of the work itself, which git is asked for once.
func (r *Reviewer) changes(ctx context.Context, look *Look, from string) ([]gitops.FileChange, error) {
	if from != look.Base {
		return r.Repo.Diff(ctx, from, look.Tree)
	}
	diff := &look.diff
	diff.once.Do(func() { diff.changes, diff.err = r.Repo.Diff(ctx, from, look.Tree) })
	return diff.changes, diff.err
}

// Report lays out the step to the look's tree from a commit or tree, which for
// the task's work is look.Base.
func (r *Reviewer) Report(ctx context.Context, look *Look, from string) (*Report, error) {
	report := &Report{Baseline: look.Task.Baseline, Base: from, Tree: look.Tree, Mixed: look.Mixed, Prepared: look.Prepared, Files: []File{}}
	if look.Snapshot != nil {
		report.Unsaved = look.Snapshot.Unsaved
	}
	var parts errgroup.Group
	parts.Go(func() (err error) {
		report.Commits, err = r.finder().Commits(ctx, look.work())
		return err
	})
	parts.Go(func() (err error) {
		report.Hidden, err = r.hidden(ctx, look)
		return err
	})
	parts.Go(func() error {
		changes, err := r.changes(ctx, look, from)
		for _, change := range changes {
			report.Files = append(report.Files, File{change, changeInScope(change, look.Task.Scope)})
		}
		return err
	})
	if err := parts.Wait(); err != nil {
		return nil, err
	}
	report.Commits = state.OrEmpty(report.Commits)
	report.Hidden = state.OrEmpty(report.Hidden)
	report.Unsaved = state.OrEmpty(report.Unsaved)
	return report, nil
}
