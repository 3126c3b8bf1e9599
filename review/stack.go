package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// ConflictError reports work that cannot be combined with what came before it.
type ConflictError struct {
	Task  state.TaskID
	Paths []string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("the work of %s conflicts with the rest in %s", e.Task, strings.Join(e.Paths, ", "))
}

// Stack returns a commit that holds all of the works, on top of the commit
// onto unless that is empty. A conflict is a [*ConflictError].
func (r *Reviewer) Stack(ctx context.Context, onto string, works []state.Work) (string, error) {
	for _, work := range works {
		if onto == "" {
			onto = work.Snapshot
			continue
		}
		var err error
		if onto, err = r.stackOne(ctx, onto, work); err != nil {
			return "", err
		}
	}
	return onto, nil
}

func (r *Reviewer) stackOne(ctx context.Context, onto string, work state.Work) (string, error) {
	forks, err := r.Repo.MergeBases(ctx, onto, work.Snapshot)
	switch {
	case err != nil || slices.Contains(forks, work.Snapshot):
		return onto, err
	case slices.Contains(forks, onto):
		return work.Snapshot, nil
	}

	// History gives the right base unless what the work was built on has
	// arrived another way, squashed or uncommitted.
	arrived := false
	if len(forks) > 0 && forks[0] != work.Base {
		if arrived, err = r.landedIn(ctx, forks[0], work.Base, onto); err != nil {
			return "", err
		}
	}
	merged, err := r.Repo.MergeCommits(ctx, onto, work.Snapshot)
	if arrived {
		merged, err = r.Repo.Merge3(ctx, work.Base, onto, work.Snapshot)
	}
	if err != nil {
		return "", err
	}
	if !merged.Clean() {
		return "", &ConflictError{Task: work.Task, Paths: merged.Conflicts}
	}
	return r.Repo.CommitTree(ctx, merged.Tree, fmt.Sprintf("Add the work of task %s", work.Task), onto, work.Snapshot)
}
