package landed

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/merge"
)

// Merged is a task's work merged into a tree.
type Merged struct {
	merge.Result
	// Step is the part of the work that was merged, and Whole all that the review shows.
	Step, Whole Step

	// last is the tree of the last landing on the tips, or the base's, whichever
	// step was merged. arrival and maybeShared are that landing's.
	last        string
	arrival     string
	maybeShared []sharedChange
	tips        []string
}

// Merge is the one rule for what lands: it merges the snapshot into onto, starting
// from the task's last landing on the tips, or else from the review's base. A guess
// from contents may get past a conflict, and changes nothing that merged cleanly.
func (f Finder) Merge(ctx context.Context, merger *merge.Merger, work Work, onto string, tips ...string) (Merged, error) {
	known, err := f.progressOf(ctx, work, tips)
	if err != nil {
		return Merged{}, err
	}
	byRecord := Merged{Step: known.rest(), Whole: known.whole, arrival: known.last.arrival, maybeShared: known.last.maybeShared, tips: tips}
	byRecord.last = byRecord.Step.From
	byRecord.Result, err = merger.Trees(ctx, byRecord.Step.From, onto, work.Tree)
	if err != nil || byRecord.Clean() {
		return byRecord, err
	}

	byGuess := byRecord
	byGuess.arrival = "" // nothing says when a copy was made
	byGuess.Step, err = f.guess(ctx, known, work, tips)
	if err != nil || byGuess.Step.From == byRecord.Step.From {
		return byRecord, err
	}
	byGuess.Result, err = merger.Trees(ctx, byGuess.Step.From, onto, work.Tree)
	if err != nil {
		return Merged{}, err
	}
	better, err := f.onlySolvesConflicts(ctx, byRecord.Result, byGuess.Result)
	if better {
		return byGuess, err
	}
	return byRecord, err
}

// onlySolvesConflicts reports whether the guess has fewer conflicts, and is
// the same in every file that had none.
func (f Finder) onlySolvesConflicts(ctx context.Context, byRecord, byGuess merge.Result) (bool, error) {
	if len(byGuess.Conflicts) >= len(byRecord.Conflicts) {
		return false, nil
	}
	changes, err := f.Objects().Changes(ctx, byRecord.Tree, byGuess.Tree)
	if err != nil {
		return false, err
	}
	differing := byGuess.Paths()
	for _, change := range changes {
		differing = append(differing, merge.OwnPath(change.Path))
	}
	conflicted := byRecord.Paths()
	for _, path := range differing {
		covers := func(conflict string) bool { return path == conflict || strings.HasPrefix(path, conflict+"/") }
		if !slices.ContainsFunc(conflicted, covers) {
			return false, nil
		}
	}
	return true, nil
}

// Again merges all that the review shows into onto, whatever has landed before.
func (m Merged) Again(ctx context.Context, merger *merge.Merger, work Work, onto string) (Merged, error) {
	result, err := merger.Trees(ctx, m.Whole.From, onto, work.Tree)
	return Merged{Result: result, Step: m.Whole, Whole: m.Whole, last: m.last}, err
}
