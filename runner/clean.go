package runner

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// CleanOptions says how far a clean goes.
type CleanOptions struct {
	// Discard cleans named tasks despite uncommitted changes or a paused git
	// operation. Both are saved all the same. It also cleans despite a teardown
	// that fails, or that has not been accepted, and gives up work that cannot be collected from a container.
	Discard bool
	// DryRun reports what would happen, with sizes, and changes nothing.
	DryRun bool
	// Purge empties the trash: of the named tasks, or else all of it and the spare checkouts.
	Purge bool
}

// Cleanup is what a clean did, or would do.
type Cleanup struct {
	DryRun  bool          `json:"dryRun"`
	Cleaned []CleanedTask `json:"cleaned"`
	Kept    []KeptTask    `json:"kept"`
	// Branches lists the merged branches that went with their tasks, and KeptBranches those that stayed.
	Branches     []CleanedBranch `json:"branches,omitempty"`
	KeptBranches []CleanedBranch `json:"keptBranches,omitempty"`
	// Swept lists the bulky ignored folders whose week in the trash was over.
	Swept []SweptFolders `json:"swept"`
	// Purged lists the ignored files that a purge deleted from the trash.
	Purged []PurgedFiles `json:"purged,omitempty"`
	// FreedBytes left the trash, and TrashBytes are still in it.
	FreedBytes int64 `json:"freedBytes"`
	TrashBytes int64 `json:"trashBytes"`
	// Spares counts the checkouts that are kept for new tasks to use.
	Spares int `json:"spares"`
}

// CleanedTask is a task whose worktree went.
type CleanedTask struct {
	ID    state.TaskID `json:"id"`
	Title string       `json:"title"`
	Path  string       `json:"path"`
	// Unlanded is true if it has work that only a restore will show again.
	Unlanded bool `json:"unlanded"`
	// Bytes is the worktree's size. Only a dry run measures it.
	Bytes int64 `json:"bytes,omitempty"`
	// Ignored lists the ignored files that were written in it, which go to the
	// trash. A folder of many files is one entry, ending in a slash.
	Ignored []string `json:"ignored,omitempty"`
	// Bulky lists its ignored folders that the trash keeps only for a week.
	Bulky []string `json:"bulky,omitempty"`
}

// KeptTask is a task that a guard kept.
type KeptTask struct {
	ID     state.TaskID `json:"id"`
	Reason string       `json:"reason"`
	Bytes  int64        `json:"bytes,omitempty"`
	Err    error        `json:"-"`
}

// SweptFolders is what went from one task's trash.
type SweptFolders struct {
	ID      state.TaskID `json:"id"`
	Folders []string     `json:"folders"`
}

// PurgedFiles is the ignored files that a purge took from one task.
type PurgedFiles struct {
	ID    state.TaskID `json:"id"`
	Files []string     `json:"files"`
}

// Clean removes the worktrees and branches of the named tasks, or with none
// named, of every task whose work has landed, is empty or was marked done. A
// task that a guard refuses is listed as kept. A branch that a landing made for them
// goes too, once all of it is merged. [Runner.Restore] undoes it.
func (r *Runner) Clean(ctx context.Context, ids []state.TaskID, options CleanOptions) (*Cleanup, error) {
	if err := r.OutsideRun("clean"); err != nil {
		return nil, err
	}
	consent := worktree.Named
	tasks, err := r.Store.Tasks(ids)
	switch {
	case len(ids) == 0 && options.Discard:
		return nil, state.Refuse("--discard needs the ids of the tasks whose changes are to be set aside").
			WithHint("see which would be kept with 'git deckent clean --dry-run'")
	case len(ids) == 0:
		consent = worktree.Unnamed
		tasks, err = r.Store.LiveTasks()
	case options.Discard:
		consent = worktree.Discard
	}
	if err != nil {
		return nil, err
	}

	spares := 0
	if settings, err := r.Settings(); err == nil && !options.Purge {
		spares = settings.Worktree.Pool
	}
	if !options.DryRun {
		defer r.deleteWasteLater()
		r.recoverBeforeClean(ctx)
	}
	teardowns := &teardowns{runner: r, homes: map[string]homeSettings{}}
	result := &Cleanup{DryRun: options.DryRun, Cleaned: []CleanedTask{}, Kept: []KeptTask{}, Swept: []SweptFolders{}}
	for _, task := range tasks {
		if task.State == state.Cleaned && options.Purge {
			continue
		}
		var size int64
		if options.DryRun {
			size = worktree.DiskUse(task)
		}
		cleaned, err := r.cleanOne(ctx, task, consent, teardowns, spares, options.DryRun)
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		} else if err != nil {
			result.Kept = append(result.Kept, KeptTask{ID: task.ID, Reason: err.Error(), Bytes: size, Err: err})
			continue
		}
		cleaned.Bytes = size
		result.Cleaned = append(result.Cleaned, cleaned)
	}
	return result, errors.Join(r.cleanBranches(ctx, ids, result), r.tidyTrash(ctx, ids, options, result))
}

func (r *Runner) cleanOne(ctx context.Context, known *state.Task, consent worktree.Consent, teardowns *teardowns,
	spares int, dryRun bool,
) (cleaned CleanedTask, err error) {
	id := known.ID
	if consent == worktree.Discard && !dryRun && r.uncollected(known) {
		if err := r.giveUpContainers(ctx, id); err != nil {
			return cleaned, err
		}
	}
	_, err = r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		removal, err := r.worktrees.Guard(ctx, task, consent)
		slog.Debug("clean guard", "task", id, "allowed", err == nil, "reason", err)
		if err == nil && !dryRun {
			removal, err = teardowns.runBefore(ctx, removal, consent)
		}
		if err != nil {
			return nil, err
		}
		cleaned = CleanedTask{ID: id, Title: task.Title, Path: task.Path, Unlanded: removal.Unlanded, Ignored: removal.Ignored}
		if dryRun {
			return task, nil
		}
		removal.Spares = spares
		task, err = r.worktrees.Retire(ctx, removal)
		if err == nil {
			cleaned.Bulky = task.Recovery.Bulky
			r.Notice(removal.Notices...)
		}
		return task, err
	})
	return cleaned, err
}

// tidyTrash purges or sweeps the trash, and measures what is left.
func (r *Runner) tidyTrash(ctx context.Context, named []state.TaskID, options CleanOptions, result *Cleanup) error {
	trashed, err := r.Store.TrashedTasks()
	for _, task := range trashed {
		before := task.Recovery.TrashBytes
		left := task.Recovery.TrashBytes
		var drop func(*state.Task) (*state.Task, error)
		var purged []string
		switch {
		case options.Purge && (len(named) == 0 || slices.Contains(named, task.ID)):
			drop = func(task *state.Task) (*state.Task, error) { return r.purge(ctx, task) }
			left = 0
			purged = r.worktrees.IgnoredInTrash(task)
		case worktree.Expired(task, time.Now()):
			drop = r.worktrees.Sweep
			result.Swept = append(result.Swept, SweptFolders{task.ID, task.Recovery.Bulky})
		}
		if drop != nil && !options.DryRun {
			_, dropErr := r.withTask(ctx, task.ID, func(task *state.Task) (*state.Task, error) {
				if task.State != state.Cleaned || task.Recovery.Trash == "" {
					return task, nil // restored or purged meanwhile
				}
				task, err := drop(task)
				if err == nil {
					left = task.Recovery.TrashBytes
				}
				return task, err
			})
			if dropErr != nil {
				err = errors.Join(err, dropErr)
				result.TrashBytes += before
				continue
			}
		}
		if len(purged) > 0 {
			result.Purged = append(result.Purged, PurgedFiles{task.ID, purged})
		}
		result.FreedBytes += before - left
		result.TrashBytes += left
	}
	if options.Purge && !options.DryRun && len(named) == 0 {
		err = errors.Join(err, r.worktrees.DropScratch(ctx), r.worktrees.DropSpares(ctx, r.roots()...))
	}
	result.Spares = r.worktrees.CountSpares(r.roots()...)
	return err
}

func (r *Runner) purge(ctx context.Context, task *state.Task) (*state.Task, error) {
	task, notices, err := r.worktrees.PurgeContext(ctx, task)
	r.Notice(notices...)
	return task, err
}

// GoneFromTrash lists the files and folders of a cleaned task that a restore cannot bring back as they were.
func (r *Runner) GoneFromTrash(task *state.Task) []string { return r.worktrees.GoneFromTrash(task) }

// Restore undoes a task's clean, at the same path.
func (r *Runner) Restore(ctx context.Context, id state.TaskID) (*state.Task, error) {
	return r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		task, notices, err := r.worktrees.Restore(r.withHooksOf(ctx, task), task)
		r.Notice(notices...)
		if err != nil {
			return task, err
		}
		if err := r.restoreBranch(ctx, task); err != nil {
			r.Notice(state.Say("the branch %s could not be brought back: %v", task.Published.Branch, err))
		}
		return task, nil
	})
}
