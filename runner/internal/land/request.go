package land

import (
	"cmp"
	"context"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Request is how the user has asked for work to land.
type Request struct {
	Squash, Force   bool
	Branch, Message string
	// Edit is true if the user edits the messages.
	Edit bool
	Repeat
	// Names and Except are the tasks and sprints as they were typed.
	Names, Except []string
}

// Repeat says how a task lands again where the rule alone would go against its
// review, as after a revert. With neither choice made, such a task is refused.
type Repeat struct {
	// OnlyNew merges the step since the last landing, and Again all that the review shows.
	OnlyNew, Again bool
	// Holder is the branch that has the earlier landing, if that is not the target.
	Holder string
}

// Command returns what to type to land the tasks in the same way.
func (r Request) Command(ids ...state.TaskID) string { return r.commandFor(joinIDs(ids, " ")) }

// AsTyped returns the command for this landing, with the tasks named as the user named them.
func (r Request) AsTyped() string {
	var words []string
	for _, name := range r.Names {
		words = append(words, quote(name))
	}
	for _, name := range r.Except {
		words = append(words, "--except", quote(name))
	}
	return r.commandFor(strings.Join(words, " "))
}

// ResolveCommand returns what to type to have the clashes of this landing resolved.
func (r Request) ResolveCommand() string {
	r.Force = false // none of these three goes with --resolve
	r.Repeat = Repeat{}
	return r.AsTyped() + " --resolve"
}

func (r Request) commandFor(tasks string) string {
	words := []string{"git deckent land", tasks}
	for _, flag := range []struct {
		name string
		set  bool
	}{{"--squash", r.Squash}, {"--force", r.Force}, {"--only-new", r.OnlyNew}, {"--again", r.Again}, {"--edit", r.Edit}} {
		if flag.set {
			words = append(words, flag.name)
		}
	}
	if r.Branch != "" {
		words = append(words, "--branch", quote(r.Branch))
	}
	if r.Message != "" {
		for paragraph := range strings.SplitSeq(r.Message, "\n\n") {
			words = append(words, "-m", quote(paragraph))
		}
	}
	return strings.Join(words, " ")
}

// UpdateCommand returns what to type to update the task with the same choice. target may be empty.
func (r Repeat) UpdateCommand(id state.TaskID, target string) string {
	command := "git deckent update " + string(id)
	if target != "" {
		command += " --target " + quote(target)
	}
	switch {
	case r.OnlyNew:
		command += " --only-new"
	case r.Again:
		command += " --again"
	}
	return command
}

// quote makes the text one word of a shell command.
func quote(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash) // fails only on NUL, which no argument or path holds
	return word
}

// merge merges a task's work into onto by the one rule, as the target stands at tip.
// If the user must first choose between OnlyNew and Again, it also says why.
func (r Repeat) merge(ctx context.Context, finder landed.Finder, merger *merge.Merger, look *review.Look, onto, tip string) (landed.Merged, *state.Refusal, error) {
	work := workOf(look)
	task := look.Task
	merged, err := finder.Merge(ctx, merger, work, onto, tip)
	if err != nil || r.OnlyNew {
		return merged, nil, err
	}
	if r.Again {
		merged, err = merged.Again(ctx, merger, work, onto)
		return merged, nil, err
	}

	holder := cmp.Or(r.Holder, task.Target)
	undone, err := finder.Undone(ctx, work, merged, onto)
	if len(undone) > 0 {
		return merged, state.Refuse("task %s has landed before, and %s has since undone a part of what its review shows, in %s", task.ID, holder, Names(undone)), err
	} else if err != nil {
		return merged, nil, err
	}
	others, err := finder.OthersTakenBack(ctx, merger, work, merged, onto)
	if len(others) > 0 {
		return merged, state.Refuse("since it last landed, task %s has taken back a change that %s may have from someone else, in %s", task.ID, holder, Names(others)), err
	}
	return merged, nil, err
}

func workOf(look *review.Look) landed.Work {
	return landed.WorkOf(look.Task, look.Base, look.Tree, look.Head)
}
