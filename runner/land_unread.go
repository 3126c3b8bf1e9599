package runner

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/land"
	"github.com/git-deckent/git-deckent/runner/internal/words"
	"github.com/git-deckent/git-deckent/state"
)

// askAboutUnread names what each task has gained since it was last read, and lets the user stop.
func (a *landAttempt) askAboutUnread(ctx context.Context) error {
	var refusal error
	for _, step := range a.builder.Steps {
		look := step.Look
		if look.Task.Lineage.Seen.Snapshot == "" || step.Method == land.Skip {
			continue
		}
		change, err := a.unreadIn(ctx, step)
		if err != nil {
			return err
		}
		news := newsOf(change, step)
		if len(news) == 0 {
			continue
		}
		a.result.Unread = append(a.result.Unread, change)
		a.Notice(news...)
		if refusal == nil {
			refusal = refuseUnread(change, step, news[0])
		}
	}
	if refusal == nil || a.result.DryRun || a.options.ConfirmUnread == nil {
		return nil
	}
	confirmed := a.options.ConfirmUnread()
	if confirmed {
		return nil
	}
	return refusal
}

// unreadIn finds what the step would land, and the worker has said of it, that the user has not read.
func (a *landAttempt) unreadIn(ctx context.Context, step land.Step) (change UnreadChange, err error) {
	task := step.Look.Task
	inEditor := a.planner.Edit && !a.result.DryRun
	change = UnreadChange{ID: task.ID, Account: words.AnyUnread(task, words.OfAccount(task.Runs)...)}
	change.CommitMessage = !inEditor && step.UsesTaskMessage() && MessageUnread(task)
	if step.Method == land.Keep || step.Method == land.Replay && !inEditor {
		change.Commits, err = words.CommitsUnread(ctx, a.Reviewer, step.Look)
		if err != nil {
			return change, err
		}
	}
	paths, err := a.unreadFiles(ctx, step)
	change.Paths = state.OrEmpty(paths)
	return change, err
}

// unreadFiles lists the files in which the step's work is not what the user last read.
func (a *landAttempt) unreadFiles(ctx context.Context, step land.Step) (paths []string, err error) {
	read := step.Look
	seen := read.Task.Lineage.Seen
	if seen.Tree == read.Tree && seen.Base == read.Base {
		return nil, nil
	}
	if step.GoBack != nil && seen.Base != read.Base { // the user has read the stacked work
		read = step.Stacked
		paths = slices.Clone(step.Differs)
	}
	report, err := a.Reviewer.SinceSeen(ctx, read)
	if err != nil {
		return nil, err
	}
	for _, file := range report.Files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// newsOf has a sentence for each part of the change.
func newsOf(change UnreadChange, step land.Step) (news []state.Message) {
	id := change.ID
	if len(change.Paths) > 0 && step.GoBack == nil {
		news = append(news, state.Say("task %s has changed since you read it, in %s", id, land.Names(change.Paths)))
	} else if len(change.Paths) > 0 {
		news = append(news, state.Say("the earlier work of task %s is not what you read, in %s; 'git diff %.10s %.10s' shows it", id, land.Names(change.Paths), step.Look.Base, step.Look.Tree))
	}
	if change.Account {
		news = append(news, state.Say("the agent of task %s has said more since you read it", id))
	}
	if change.Commits {
		news = append(news, state.Say("the commits of task %s have changed since you read it", id))
	}
	if change.CommitMessage {
		news = append(news, state.Say("the commit message of task %s has changed since you read it", id))
	}
	return news
}

func refuseUnread(change UnreadChange, step land.Step, why state.Message) error {
	if len(change.Paths) > 0 && step.GoBack != nil {
		return state.Refuse("nothing has landed: task %s has changed since you read it, in %s", change.ID, land.Names(change.Paths)).
			WithHint("read its earlier work with 'git diff %.10s %.10s'", step.Look.Base, step.Look.Tree)
	}
	return state.Refuse("nothing has landed: %v", why).WithHint("read what is new with 'git deckent review %s --since-last'", change.ID)
}
