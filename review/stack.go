package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/merge"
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
		onto, err = r.stackOne(ctx, onto, work)
		if err != nil {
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
		arrived, err = r.finder().In(ctx, forks[0], work.Base, onto)
		if err != nil {
			return "", err
		}
	}
	merger, err := r.mergerFor(ctx, work.Task)
	if err != nil {
		return "", err
	}
	var merged merge.Result
	if arrived {
		merged, err = merger.Trees(ctx, work.Base, onto, work.Snapshot)
	} else {
		merged, err = merger.Commits(ctx, onto, work.Snapshot)
	}
	if err != nil {
		return "", err
	}
	if !merged.Clean() {
		return "", &ConflictError{Task: work.Task, Paths: merged.Paths()}
	}
	return r.Repo.CommitTree(ctx, merged.Tree, fmt.Sprintf("Add the work of task %s", work.Task), onto, work.Snapshot)
}

// mergerFor merges by the attributes of a task's target. Work that is no task's merges by lines.
func (r *Reviewer) mergerFor(ctx context.Context, id state.TaskID) (*merge.Merger, error) {
	task, err := r.Store.Task(id)
	if errors.Is(err, state.ErrNotFound) {
		return r.finder().Merger(ctx, "", "")
	} else if err != nil {
		return nil, err
	}
	target, err := r.trialTargetOf(ctx, task)
	if err != nil {
		return nil, err
	}
	return target.merger, nil
}
