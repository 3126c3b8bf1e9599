package ops

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// CheckTogether runs the checks on the tasks as one tree, if they are still as they were shown.
// It lands nothing. Every briefing of the same work then has the answer.
func CheckTogether(ctx context.Context, c *Caller, shown []ShownTask) (*Together, error) {
	tasks, err := c.findShown(ctx, shown...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(tasks, byID) // as a briefing tries them
	var combined *state.Combined
	err = c.withProgress(ctx, DoingCheck, func(reporting *Caller) (err error) {
		combined, err = reporting.runner().CheckTogether(ctx, idsOfRecords(tasks))
		c.pass(reporting.TakeNotices())
		return err
	})
	if err != nil {
		return nil, err
	}
	return togetherOf(combined), nil
}
