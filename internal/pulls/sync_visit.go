package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// visit is one round's dealings with one pull request.
type visit struct {
	*syncer
	publisher *Publisher
	reader    *feedbackReader
	branch    *Branch
	history   *history
	report    *Report

	// waiting is what the user has to do. It is worked out afresh each round.
	waiting state.Message
	// workWaits says why work is not pushed. That can wait while an agent is at work on it again.
	workWaits state.Message
	// holdAll says why no feedback can be sent in this round, if none can.
	holdAll state.Message
}

func (v *visit) run(ctx context.Context) error {
	pull, err := v.readPull(ctx)
	if err != nil {
		return err
	}
	switch {
	case isOver(v.branch.Pull()):
		return v.recordEnd(ctx)
	case pull == nil && v.publisher.Forge != nil:
		v.waitFor("its branch has no pull request yet; open one with 'git deckent pr %s'", v.branch.typed())
		return v.record(func(*state.PullRequest) {})
	case pull == nil:
		v.notice(state.Say("the remote %s is on no known forge, so there is no CI or comment to read", v.report.Remote))
		return nil
	}

	v.history, err = readHistory(v.runner.Store, v.branch.Pull())
	if err != nil {
		return err
	}
	if err := v.catchUp(ctx); err != nil {
		return err
	}
	if err := v.dealWithFixes(ctx); err != nil {
		return err
	}
	commit := pull.Commit
	if v.report.PushedFix || v.report.Moved {
		commit = v.branch.Pull().Commit
	}
	found, err := v.reader.read(ctx, pull.Number, commit, v.history.heard(v.branch.Tasks))
	if err != nil {
		return err
	}
	if commit != v.branch.Pull().Commit && v.holdAll.Format == "" && !v.options.DryRun {
		// Either the forge lags behind a push, or someone has pushed since the fetch.
		found.ci = ""
		found.remarks = slices.DeleteFunc(found.remarks, func(r remark) bool { return r.check != nil })
	}
	sendErr := v.deliver(ctx, found.remarks)
	v.noteUnanswered(found)
	v.noteStale()
	return errors.Join(sendErr, v.record(func(pull *state.PullRequest) {
		pull.CI = found.ci
		pull.Review = found.review
		pull.Unsent = found.unsent
	}))
}

// readPull returns nil if the forge has nothing more to say.
func (v *visit) readPull(ctx context.Context) (*forge.Pull, error) {
	// A visit to the branch beneath may have moved this one.
	if err := v.publisher.reread(v.branch); err != nil || v.branch.is(state.PullMerged) {
		return nil, err
	}
	return v.publisher.Read(ctx, v.branch)
}

// recordEnd is for a pull request that is merged or closed.
func (v *visit) recordEnd(ctx context.Context) error {
	if v.branch.is(state.PullMerged) && v.report.State != state.PullMerged {
		views := v.runner.Views(ctx, v.branch.Tasks...)
		v.report.Landed = !slices.ContainsFunc(views, func(view *runner.View) bool { return !view.Landed })
	}
	if v.publisher.isStranded(ctx, v.branch) {
		v.waitFor("it was merged into a branch that went on without it; open a new one with 'git deckent pr %s'", v.branch.typed())
		return v.record(func(*state.PullRequest) {})
	}
	if pull := v.branch.Pull(); pull.State == state.PullMerged && pull.Waiting == "" {
		v.report.PullRequest = *pull
		return nil
	}
	all, err := v.publisher.allBranches()
	if err != nil {
		return err
	}
	// The one beneath need not be among those that were named.
	if parent := all.find(v.branch.Pull().Base); parent != nil {
		if err := v.publisher.readOnce(ctx, parent); err != nil {
			return err
		}
	}
	if v.branch.is(state.PullClosed) && v.publisher.lostItsBase(all, v.branch) {
		v.waitFor("it was closed, and the branch beneath it is gone; open a new one with 'git deckent pr %s'", v.branch.typed())
	}
	return v.record(func(*state.PullRequest) {})
}

// endsVisit reports an error that is the command's, and not something that this pull request waits for.
func endsVisit(ctx context.Context, err error) bool {
	return mayPass(ctx, err) || errors.Is(err, forge.ErrLogin)
}

// waitFor keeps the first reason, which the later ones may follow from.
func (v *visit) waitFor(format string, args ...any) {
	if v.waiting.Format == "" {
		v.waiting = state.Say(format, args...)
	}
}

func (v *visit) waitForRefusal(err error) {
	what := plainLine(err.Error())
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) && hinted.Hint() != "" {
		v.waitFor("%v; %v", what, hinted.Hint())
	} else {
		v.waitFor("%v; try again with 'git deckent pr %s'", what, v.branch.typed())
	}
}

// record stores what was read, and puts it into the report.
func (v *visit) record(change func(*state.PullRequest)) error {
	waited := v.branch.Pull().Waiting
	err := v.publisher.Record(v.branch, func(pull *state.PullRequest) {
		change(pull)
		pull.Waiting = cmp.Or(v.waiting.String(), v.workWaits.String())
		pull.SyncedAt = time.Now().UTC()
	})
	if err != nil {
		return err
	}
	v.report.PullRequest = *v.branch.Pull()
	// A supervisor tells of its agent's request itself.
	isAsked := slices.ContainsFunc(v.branch.Tasks, func(task *state.Task) bool { return task.State == state.AwaitingInput })
	if v.report.Waiting != "" && v.report.Waiting != waited && !isAsked {
		v.newlyWaiting = append(v.newlyWaiting, v.branch.Tasks[0])
	}
	return nil
}
