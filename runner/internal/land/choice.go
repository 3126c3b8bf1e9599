package land

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// aside is [state.Choice.Left] where both sides are in the worktree.
const aside = "aside"

// leaveChoices finds the conflicts of an update's merge that have no markers, and
// returns the tree to leave in the worktree. Where both sides have the file, that
// is the task's version: the target's is safe on the target, and the review shows both.
func leaveChoices(ctx context.Context, store objects.Store, merged merge.Result) (string, []state.Choice, error) {
	if merged.Clean() {
		return merged.Tree, nil, nil
	}
	files, err := store.Files(ctx, merged.Tree)
	if err != nil {
		return "", nil, err
	}
	movedAside := map[string]bool{}
	for name := range files {
		if own := merge.OwnPath(name); own != name {
			movedAside[own] = true
		}
	}

	var choices []state.Choice
	replaced := map[string]objects.Entry{}
	for _, conflict := range merged.Conflicts {
		target := conflict.Ours
		task := conflict.Theirs
		left := files[conflict.Path]
		if target == task {
			continue // the old name of a renamed file
		}
		if movedAside[conflict.Path] {
			choices = append(choices, state.Choice{Path: conflict.Path, Task: task.String(), Target: target.String(), Left: aside})
			continue
		}
		marked, err := hasMarkers(ctx, store, conflict, left)
		if err != nil {
			return "", nil, err
		}
		if marked {
			if !conflict.Base.Exists() && task.Regular() {
				replaced[conflict.Path] = objects.Entry{Mode: task.Mode, ID: left.ID} // so that the review shows a clash of modes
			}
			continue
		}
		if target.Exists() && task.Exists() {
			left = task
			replaced[conflict.Path] = task
		}
		choices = append(choices, state.Choice{Path: conflict.Path, Task: task.String(), Target: target.String(), Left: left.String()})
	}
	tree, err := store.With(ctx, merged.Tree, replaced)
	return tree, choices, err
}

// hasMarkers reports whether the merge has put markers into the file.
func hasMarkers(ctx context.Context, store objects.Store, conflict merge.Conflict, result objects.Entry) (bool, error) {
	if conflict.Discarded || result == conflict.Ours || result == conflict.Theirs {
		return false, nil
	}
	content, err := store.Content(ctx, result)
	return merge.CountMarkers(content) > 0, err
}

// leftEntries returns what the worktree holds for each choice.
func leftEntries(choices []state.Choice) map[string]objects.Entry {
	entries := map[string]objects.Entry{}
	for _, choice := range choices {
		if choice.Left != aside {
			entries[choice.Path] = objects.ParseEntry(choice.Left)
		}
	}
	return entries
}

// HowToChoose says, for each of the files, what its two sides are and what to type to keep one.
func HowToChoose(task *state.Task, paths []string) []state.Message {
	return describeChoices(task, paths, func(choice state.Choice, clash state.Message) state.Message {
		command := "git deckent update " + string(task.ID)
		return state.Say("%s can take no conflict markers (%v); choose a side with '%s' or '%s'", Names([]string{choice.Path}), clash,
			command+" --keep-task "+quote(choice.Path), command+" --keep-target "+quote(choice.Path))
	})
}

// HowAgentChooses is [HowToChoose] for the task's own agent. In a container that has git alone, and no store.
func HowAgentChooses(task *state.Task, paths []string) []state.Message {
	if task.Executor == "" {
		return HowToChoose(task, paths)
	}
	return describeChoices(task, paths, func(choice state.Choice, clash state.Message) state.Message {
		return state.Say("%s can take no conflict markers (%v); the newer code is in the commit %s. Only the user can choose to keep the file as it is now, so say if that is right",
			Names([]string{choice.Path}), clash, task.Lineage.Base)
	})
}

func describeChoices(task *state.Task, paths []string, describe func(state.Choice, state.Message) state.Message) []state.Message {
	var lines []state.Message
	for _, choice := range task.Lineage.Choices {
		if !slices.ContainsFunc(paths, func(name string) bool { return merge.OwnPath(name) == choice.Path }) {
			continue
		}
		clash := state.Say("both have changed it")
		switch {
		case choice.Left == aside:
			clash = state.Say("one side has a file there, and the other a folder or a link")
		case choice.Task == "":
			clash = state.Say("the task has no such file, and the target has changed it")
		case choice.Target == "":
			clash = state.Say("the target has no such file, and the task has changed it")
		}
		lines = append(lines, describe(choice, clash))
	}
	return lines
}

// CheckResolved refuses work in which a conflict from an update is still open.
func CheckResolved(ctx context.Context, reviewer *review.Reviewer, look *review.Look) error {
	paths, err := reviewer.Unresolved(ctx, look)
	if len(paths) == 0 {
		return err
	}
	hints := []error{state.Refuse("resolve them, or go back with 'git deckent update %s --undo'", look.Task.ID)}
	for _, line := range HowToChoose(look.Task, paths) {
		hints = append(hints, &state.Refusal{What: line})
	}
	return state.Refuse("task %s still has unresolved conflicts in %s", look.Task.ID, Names(paths)).WithHint("%v", errors.Join(hints...))
}

// Choose resolves conflicts that have no markers, each for the task's side or the target's.
func (u Updater) Choose(ctx context.Context, look *review.Look, keepTask, keepTarget []string) (*state.Task, error) {
	chosen := map[string]objects.Entry{}
	for i, name := range slices.Concat(keepTask, keepTarget) {
		choice, err := findChoice(look.Task, name)
		if err != nil {
			return nil, err
		}
		side := objects.ParseEntry(choice.Task)
		if i >= len(keepTask) {
			side = objects.ParseEntry(choice.Target)
		}
		if other, twice := chosen[choice.Path]; twice && other != side {
			return nil, state.Refuse("%s is named for both sides", choice.Path).WithHint("name it for one")
		}
		chosen[choice.Path] = side
	}

	if err := u.removeOtherSides(ctx, look, chosen); err != nil {
		return nil, err
	}

	// The file may have been edited since the update, and that edit is to stay within reach.
	work, err := u.Save(ctx, look)
	if err != nil {
		return nil, err
	}
	if err := u.Keep(ctx, work, "before-choice/"+work.Snapshot); err != nil {
		return nil, err
	}
	tree, err := u.finder().Objects().With(ctx, look.Tree, chosen)
	if err != nil {
		return nil, err
	}
	tree, err = u.listChosen(ctx, look, tree, chosen)
	if err != nil {
		return nil, err
	}
	if err := checkOverwrites(ctx, look, tree); err != nil {
		return nil, err
	}
	inherited := look.Task.Lineage.Inherited
	if err := u.readySubmodules(ctx, look, state.Standing{Tree: tree, Inherited: inherited}); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	submodules := u.submodules(look.Task, look.Checkout, inherited)
	if err := submodules.Vacate(ctx, look.Tree, tree); err != nil {
		return nil, err
	}
	if err := look.Checkout.SwitchFiles(ctx, look.Tree, tree); err != nil {
		return nil, err
	}
	if err := submodules.Run(ctx, look.Tree, tree); err != nil {
		return nil, err
	}
	if err := objects.Stage(ctx, look.Checkout.Dir, look.Checkout.GitDir, chosen, tree); err != nil {
		return nil, err
	}
	isChosen := func(name string) bool { _, found := chosen[name]; return found }
	return u.Store.EditTask(look.Task.ID, func(t *state.Task) {
		t.Lineage.ChosenAt = time.Now().UTC()
		t.Lineage.Conflicted = slices.DeleteFunc(t.Lineage.Conflicted, isChosen)
		t.Lineage.Choices = slices.DeleteFunc(t.Lineage.Choices, func(c state.Choice) bool { return isChosen(c.Path) })
	})
}

// removeOtherSides adds the removal of files that were moved aside, and of folders where a file is chosen.
func (u Updater) removeOtherSides(ctx context.Context, look *review.Look, chosen map[string]objects.Entry) error {
	files, err := u.finder().Objects().Files(ctx, look.Tree)
	for name, side := range maps.Clone(chosen) {
		for file := range files {
			movedAside := file != name && merge.OwnPath(file) == name
			if movedAside || side.Exists() && strings.HasPrefix(file, name+"/") {
				chosen[file] = objects.Entry{}
			}
		}
	}
	return err
}

func findChoice(task *state.Task, name string) (state.Choice, error) {
	clean := merge.OwnPath(path.Clean(strings.TrimPrefix(name, task.Path+"/")))
	var open []string
	for _, choice := range task.Lineage.Choices {
		if choice.Path == clean {
			return choice, nil
		}
		open = append(open, choice.Path)
	}
	refusal := state.Refuse("task %s has no side to choose in %s", task.ID, name)
	if len(open) == 0 {
		return state.Choice{}, refusal.WithHint("a conflict with markers is resolved by editing the file, in %s", task.Path)
	}
	return state.Choice{}, refusal.WithHint("name one of these, from the top of the worktree: %s", Names(open))
}
