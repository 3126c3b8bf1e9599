package ops

import (
	"context"
	"maps"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Completion is a word that a shell can offer. One for a task also has its standing and title.
type Completion struct {
	Word     string
	Standing Standing
	Title    string
}

// CompletionKind says which words are wanted.
type CompletionKind int

// The kinds of word.
const (
	CompleteTasks CompletionKind = iota + 1
	CompleteCleanedTasks
	CompleteSprints
	CompleteAgents
	CompleteExecutors
	CompleteSettings
)

// Complete lists words from the caller's repository. It only
// reads: opening the repository as other operations do would repair records.
func Complete(ctx context.Context, c *Caller, kind CompletionKind) ([]Completion, error) {
	if err := onlyTerminal.check(c.role); err != nil {
		return nil, err
	}
	repo, err := gitops.Open(ctx, c.dir)
	if err != nil {
		return nil, err
	}
	store, err := state.OpenStore(repo.CommonDir)
	if err != nil {
		return nil, err
	}
	var words []string
	switch kind {
	case CompleteTasks, CompleteCleanedTasks:
		return completeTasks(store, kind == CompleteCleanedTasks)
	case CompleteSprints:
		words, err = store.SprintIDs()
	case CompleteAgents, CompleteExecutors, CompleteSettings:
		words, err = completeFromSettings(repo.MainDir, kind)
	}
	completions := make([]Completion, len(words))
	for i, word := range words {
		completions[i].Word = word
	}
	return completions, err
}

func completeTasks(store *state.Store, cleaned bool) ([]Completion, error) {
	read := store.LiveTasks
	if cleaned {
		read = store.AllTasks
	}
	tasks, err := read()
	var completions []Completion
	for _, task := range tasks {
		if (task.State == state.Cleaned) == cleaned {
			standing, _ := standingOf(taskFacts{finding: finding{View: runner.Recorded(task)}})
			completions = append(completions, Completion{Word: string(task.ID), Standing: standing, Title: task.Title})
		}
	}
	return completions, err
}

func completeFromSettings(home string, kind CompletionKind) ([]string, error) {
	settings, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	if kind == CompleteAgents {
		return slices.Sorted(maps.Keys(settings.Agents)), nil
	}
	if kind == CompleteExecutors {
		return settings.ExecutorChoices(), nil
	}
	var keys []string
	for _, setting := range settings.Settings() {
		keys = append(keys, setting.Key)
	}
	return keys, nil
}
