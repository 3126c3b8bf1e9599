package worktree

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// mostNamed is how many paths one notice of a restore names.
const mostNamed = 100

// losses is what a clean put aside, and a restore does not find.
type losses struct {
	// trash is true if all of the trash is gone, and gitDir if the worktree's git directory is.
	trash, gitDir bool
	// listed is false if the clean left no inventory. Then files and edited are empty.
	listed        bool
	files, edited []string
	// nested lists the nested repositories, and refs what a purge took from those and from submodules.
	nested []string
	refs   []submodule.LostRef
}

// findLosses compares the trash with the inventory, before anything is written in its place.
func (m *Manager) findLosses(task *state.Task) losses {
	recovery := task.Recovery
	folder := recovery.Trash
	gitDir := m.retiredGitDir(task.ID)
	// A clean or restore that was cut short may have left either in its place.
	if exists(task.Path) {
		folder = task.Path
	}
	if checkout, _ := m.repo.Registered(task.Path); checkout != nil {
		gitDir = checkout.GitDir
	}
	isThere := func(name string) bool { return folder != "" && exists(filepath.Join(folder, name)) }
	return losses{
		trash:  slices.Contains(recovery.Dropped, ".") || recovery.Trash != "" && !exists(folder),
		gitDir: recovery.GitDirName != "" && !exists(gitDir),
		listed: exists(filepath.Join(gitDir, trashedList)),
		files:  slices.DeleteFunc(readList(gitDir, trashedList), isThere),
		edited: slices.DeleteFunc(readList(gitDir, editedList), isThere),
		nested: readList(gitDir, nestedList),
		refs:   readLostRefs(gitDir),
	}
}

// report names what is still missing from a restored worktree.
func (l losses) report(task *state.Task) []state.Message {
	var notices []state.Message
	dropped := task.Recovery.Dropped
	purged := slices.Contains(dropped, ".")
	missing := outermostMissing(task.Path, l.files)
	if !purged && len(dropped) > 0 {
		notices = append(notices, state.Say("these ignored folders were swept from the trash and are not back: %s", strings.Join(dropped, ", ")))
		missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(dropped, strings.TrimSuffix(name, "/")) })
	}
	switch {
	case purged && !l.listed:
		notices = append(notices, state.Say("the trash was purged, so ignored files and nested repositories are not back"))
	case l.trash && !l.listed:
		notices = append(notices, state.Say("the trash at %s is gone, so ignored files and nested repositories are not back", task.Recovery.Trash))
	case purged && len(missing) > 0:
		notices = append(notices, state.Say("the trash was purged, so these are not back: %s", nameAll(missing)))
	case len(missing) > 0:
		notices = append(notices, state.Say("these have gone from the trash, and are not back: %s", nameAll(missing)))
	}

	edited := slices.DeleteFunc(slices.Clone(l.edited), func(name string) bool { return !exists(filepath.Join(task.Path, name)) })
	if len(edited) > 0 {
		notices = append(notices, state.Say("these are back only as git holds them, without changes that it did not save: %s", nameAll(edited)))
	}
	if l.gitDir {
		notices = append(notices, state.Say("the worktree's git directory is gone, so its reflog, any paused rebase or merge, and its submodules' own commits are not back"))
	}
	return notices
}

// outermostMissing returns the files that dir lacks. A folder that has lost
// more than a few, and is gone itself, stands for them.
func outermostMissing(dir string, files []string) []string {
	byFolder := map[string][]string{}
	for _, file := range files {
		if exists(filepath.Join(dir, file)) {
			continue
		}
		gone := file
		for path.Dir(gone) != "." && !exists(filepath.Join(dir, path.Dir(gone))) {
			gone = path.Dir(gone)
		}
		byFolder[gone] = append(byFolder[gone], file)
	}
	var missing []string
	for folder, inside := range byFolder {
		if len(inside) > fewFiles {
			inside = []string{folder + "/"}
		}
		missing = append(missing, inside...)
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func nameAll(paths []string) string { return nameSome(paths, mostNamed) }

// nameSome joins the first paths, and counts the rest.
func nameSome(paths []string, most int) string {
	if len(paths) <= most {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s, +%d", strings.Join(paths[:most], ", "), len(paths)-most)
}

// refillSubmodules checks out again the submodules whose files were lost, at
// the commits that the snapshot names. It reports those that it cannot.
func (m *Manager) refillSubmodules(ctx context.Context, task *state.Task, lost losses) []state.Message {
	intact := lost.listed && len(lost.files) == 0
	if intact || !exists(filepath.Join(task.Path, ".gitmodules")) {
		return nil
	}
	unfilled, err := m.refill(ctx, task, lost)
	switch {
	case err != nil:
		return []state.Message{state.Say("not every submodule could be filled again; run 'git submodule update --init' in %s", task.Path)}
	case len(unfilled) > 0:
		return []state.Message{state.Say("these submodules could not be filled again: %s; run 'git submodule update --init' in %s", nameAll(unfilled), task.Path)}
	}
	return nil
}

func (m *Manager) refill(ctx context.Context, task *state.Task, lost losses) (unfilled []string, err error) {
	checkout, err := m.repo.CheckoutAt(task.Path)
	if err != nil {
		return nil, err
	}
	// Neither step's error matters, since what they leave undone is found at the end.
	if lost.trash && !exists(filepath.Join(checkout.GitDir, "modules")) {
		_, _ = checkout.PopulateSubmodules(ctx, task.Home) // only this can clone from a URL
	}
	clone := submodule.Clone{Dir: checkout.Dir, GitDir: checkout.GitDir}
	tree := task.Lineage.Saved.Tree
	_ = submodule.Switch{Checkout: clone, Sources: submodule.Own(m.repo, task.Home)}.Run(ctx, "", tree)
	return clone.Unfilled(ctx, tree)
}

// reportDetached tells of a branch that [Manager.leaveStaleBranch] has left.
func (m *Manager) reportDetached(ctx context.Context, task *state.Task) []state.Message {
	was := task.Recovery.Branch
	checkout, err := m.repo.CheckoutAt(task.Path)
	if was == "" || err != nil {
		return nil
	}
	if now, err := checkout.Branch(ctx); err != nil || now == was {
		return nil
	}
	return []state.Message{state.Say("the worktree is not back on the branch %s, which has moved or is in use; HEAD is detached at the commit that it had", was)}
}
