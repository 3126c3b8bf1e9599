package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// maxGone is how many lost files and folders are named for one task.
const maxGone = 100

// Remains is what is left of a cleaned task.
type Remains struct {
	// Says what a restore would bring back.
	Says string `json:"says"`
	// Whole is true if nothing is known to be lost.
	Whole bool `json:"whole"`
	// Gone names the first of the files and folders that are lost, and MoreGone counts the rest.
	Gone     []string `json:"gone,omitempty"`
	MoreGone int      `json:"moreGone,omitempty"`
}

// markLostWork finds the cleaned tasks whose refs were deleted, and whose work git has pruned since.
func (c *Caller) markLostWork(ctx context.Context, findings []finding) []finding {
	var snapshots []string
	for _, found := range findings {
		if snapshot := found.Lineage.Saved.Snapshot; found.State == state.Cleaned && found.Task.Path != "" && snapshot != "" {
			snapshots = append(snapshots, snapshot)
		}
	}
	if len(snapshots) == 0 {
		return findings
	}
	kept, err := c.runner().Repo.ExistingCommits(ctx, snapshots)
	if err != nil {
		return findings // the restore itself will say what is wrong
	}
	for i, found := range findings {
		snapshot := found.Lineage.Saved.Snapshot
		findings[i].lostWork = found.State == state.Cleaned && slices.Contains(snapshots, snapshot) && !slices.Contains(kept, snapshot)
	}
	return findings
}

func canRestore(task taskFacts) bool {
	return task.State == state.Cleaned && !task.lostWork || isHalfRestored(task)
}

// remainsOf is nil unless the task is cleaned.
func (c *Caller) remainsOf(task taskFacts) *Remains {
	switch {
	case task.State != state.Cleaned || task.Recovery == nil:
		return nil
	case !canRestore(task):
		return &Remains{Says: say("git no longer has the work that was saved, so it cannot be restored")}
	case task.Here || task.Path == "":
		return &Remains{Says: say("it had no worktree, so a restore brings back only its record"), Whole: true}
	case task.Lineage.Saved.Snapshot == "":
		return &Remains{Says: say("it had lost its folder and its branch, so a restore brings back only its record")}
	}

	gone := c.runner().GoneFromTrash(task.Task)
	remains := &Remains{Gone: gone[:min(len(gone), maxGone)], MoreGone: max(len(gone)-maxGone, 0)}
	switch {
	case slices.Contains(task.Recovery.Dropped, "."):
		remains.Says = say("its trash was purged, so a restore brings back only what git holds: its commits and its changes, without any ignored file")
	case len(gone) > 0:
		remains.Says = say("some of its trash is gone, and a restore brings back the rest")
	default:
		remains.Says = say("a restore brings it back as it was")
		remains.Whole = true
	}
	return remains
}
