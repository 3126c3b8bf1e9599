package pulls

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Publish takes the named tasks, or a sprint's passing ones, to pull requests. One that fails does
// not stop the others: its outcome has the error.
func Publish(ctx context.Context, r *runner.Runner, names []string, options Options) (*Result, error) {
	if err := r.OutsideRun("pr"); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, askForNames(ctx, r)
	}
	if !options.DryRun {
		release, err := Lock(r)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	tasks, inSprint, err := namedTasks(ctx, r, names)
	if err != nil {
		return nil, err
	}
	result := &Result{DryRun: options.DryRun, Pulls: []Outcome{}, Skipped: []state.TaskID{}}
	tasks = slices.DeleteFunc(tasks, func(task *state.Task) bool {
		isSkipped := inSprint[task.ID] && (!task.Passed() || task.State == state.Cleaned)
		if isSkipped {
			result.Skipped = append(result.Skipped, task.ID)
		}
		return isSkipped
	})
	if len(tasks) == 0 {
		return nil, state.Refuse("there is no passing task to publish").WithHint("see the verdicts with 'git deckent review'")
	}

	publishers, err := Connect(ctx, r, tasks, options)
	if err != nil {
		return nil, err
	}
	if options.Single && len(publishers) > 1 {
		return nil, state.Refuse("one pull request cannot hold tasks for several targets or remotes").WithHint("leave out --single")
	}
	for _, p := range publishers {
		outcomes, err := p.publishAll(ctx, inSprint)
		result.Pulls = append(result.Pulls, outcomes...)
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// askForNames answers a command without an ID. Nothing leaves the machine unless it is named.
func askForNames(ctx context.Context, r *runner.Runner) error {
	tasks, err := Existing(ctx, r, nil)
	if err != nil {
		return err
	}
	refusal := state.Refuse("'pr' needs the IDs of tasks, or a sprint").Because(errcode.Usage)
	open := Branch{Tasks: slices.DeleteFunc(tasks, func(task *state.Task) bool { return !isActive(task.PullRequest) })}
	if len(open.Tasks) == 0 {
		return refusal.WithHint("see the tasks with 'git deckent list'")
	}
	return refusal.WithHint("update the open pull requests with 'git deckent pr %s', or read them with 'git deckent pr --sync'", open.typed())
}

func (p *Publisher) publishAll(ctx context.Context, inSprint map[state.TaskID]bool) (outcomes []Outcome, err error) {
	p.asked = p.IDs
	p.progress("asking %s", p.Head.Name)
	if err := p.Fetch(ctx); err != nil {
		return nil, err
	}
	if p.Forge != nil {
		// A refused login shows here, before anything is pushed.
		if _, err := p.Forge.Repository(ctx); err != nil {
			return nil, err
		}
	}
	if err := p.catchUpRelatives(ctx); err != nil {
		return nil, err
	}
	branches, outcomes, err := p.group(ctx, inSprint)
	if err != nil {
		return nil, err
	}
	var general error
	for i, b := range branches {
		outcome := Outcome{Tasks: b.IDs()}
		err := general
		if err == nil {
			p.progress("publishing %s (%d of %d)", strings.Join(namesOf(b.IDs()), ", "), i+1, len(branches))
			outcome, err = p.publish(ctx, b, nil)
		}
		if ctx.Err() != nil {
			return outcomes, ctx.Err()
		}
		if isGeneral(err) {
			general = err
		}
		if err != nil {
			p.failed = append(p.failed, b.IDs()...)
		}
		outcome.Title = titleOf(b.Tasks, p.options.Message)
		outcomes = append(outcomes, outcome.of(b, err))
	}
	return outcomes, nil
}

// catchUpRelatives reads the pull requests of the named tasks and those beneath them. It moves
// the children of each that has been merged, even if they were not named.
func (p *Publisher) catchUpRelatives(ctx context.Context) error {
	all, err := p.allBranches()
	if err != nil {
		return err
	}
	related := slices.Clone(p.IDs)
	for _, id := range p.IDs {
		task, err := p.task(id)
		if err != nil {
			return err
		}
		for _, work := range task.Lineage.Inherited {
			related = append(related, work.Task)
		}
	}
	var merged stack
	for _, b := range all {
		if b.hasAny(related) && !b.is(state.PullMerged) {
			if _, err := p.Read(ctx, b); err != nil {
				return err
			}
		}
		if b.hasAny(related) && b.is(state.PullMerged) {
			merged = append(merged, b)
		}
	}
	for _, b := range all {
		if merged.find(b.on()) == nil || b.hasAny(p.IDs) || !isActive(b.Pull()) {
			continue
		}
		err := p.readOnce(ctx, b)
		if err == nil {
			err = p.CatchUp(ctx, b)
		}
		if isGeneral(err) {
			return err
		}
		p.noteNotMoved(b, err)
	}
	return nil
}

// isGeneral reports whether every other pull request would meet the same failure.
func isGeneral(err error) bool {
	return errors.Is(err, forge.ErrUnreachable) || errors.Is(err, forge.ErrLogin) || errors.Is(err, forge.ErrRateLimited)
}
