package verdict

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/concern"
	"github.com/git-deckent/git-deckent/runner/internal/judging"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// ConcernsOfStep lists the concerns about the change from one tree to another.
func ConcernsOfStep(ctx context.Context, repo *gitops.Repo, settings *config.Config, from, to string, fixesCI bool) ([]state.Concern, error) {
	read, err := judging.Read(ctx, repo, settings, from, to)
	if err != nil {
		return nil, err
	}
	concerns := concern.Shortlist(concern.Find(read))
	// The checks cannot catch these: they may not be CI's, and the base lacks the task's own tests.
	for _, change := range read.Changes {
		if fixesCI && mayAskLess(change, read.Role(change.Path)) {
			text := state.Say("it fixes CI by changing what judges the work")
			concerns = append(concerns, state.Concern{Kind: state.ConcernTestEdit, Path: change.Path, Text: text.String()})
		}
	}
	return concerns, nil
}

// mayAskLess reports any change to a runner's or linter's settings, and a test or fixture that has lost a line.
func mayAskLess(change judging.Change, role judging.Role) bool {
	switch {
	case role == judging.Configuration:
		return true
	case role == judging.Code || !change.Old.Exists():
		return false
	case change.Binary || change.Unread:
		return true
	}
	// A formatter changes only spacing.
	squeezed := func(line string) string { return strings.Join(strings.Fields(line), "") }
	kept := map[string]int{}
	for line := range strings.Lines(change.After) {
		kept[squeezed(line)]++
	}
	for line := range strings.Lines(change.Before) {
		text := squeezed(line)
		if text != "" && kept[text] == 0 {
			return true
		}
		kept[text]--
	}
	return false
}
