package pulls

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Update publishes the present work of a pull request's tasks. If there are trees, it publishes
// only those tasks' work, and refuses unless each is at its tree.
func (p *Publisher) Update(ctx context.Context, b *Branch, trees map[state.TaskID]string) (Outcome, error) {
	if trees == nil {
		p.asked = b.IDs()
		defer func() { p.asked = nil }()
	}
	outcome, err := p.publish(ctx, b, trees)
	return outcome.of(b, err), err
}

// publish takes one branch all the way. Each step looks at what is there, so a second run finishes what the first has left.
func (p *Publisher) publish(ctx context.Context, b *Branch, trees map[state.TaskID]string) (outcome Outcome, err error) {
	if err := p.reread(b); err != nil {
		return outcome, err
	}
	if err := p.checkParents(ctx, b); err != nil {
		return outcome, err
	}
	if trees != nil && !isActive(b.Pull()) {
		return outcome, state.Refuse("the pull request of %s is no longer open", b.Name).WithHint("open a new one with 'git deckent pr %s'", b.typed())
	}
	if err := p.chooseBranch(ctx, b); err != nil {
		return outcome, err
	}
	before := p.tips[b.Name]
	if err := p.CatchUp(ctx, b); err != nil {
		return outcome, err
	}
	landing, err := p.land(ctx, b, trees)
	if landing != nil {
		outcome.Checks = landing.Checks
		// Vetting has the last word on the commits that are really pushed.
		outcome.Concerns = slices.DeleteFunc(slices.Clone(landing.Concerns), isInHistory)
	}
	if err != nil {
		return outcome, err
	}
	if landing.Before == "" && !addsWork(landing) {
		outcome.Action = Empty
		return outcome, p.checkLandingIsPushed(ctx, b)
	}
	if p.options.DryRun {
		return p.foresee(ctx, b, landing, outcome)
	}

	if err := p.reread(b); err != nil {
		return outcome, err
	}
	if err := p.push(ctx, b); err != nil {
		return outcome, err
	}
	outcome.Action, err = p.openOrDescribe(ctx, b, landing)
	switch {
	case outcome.Action != Unchanged || p.tips[b.Name] == before:
	case p.Forge == nil:
		outcome.Action = Pushed
	default:
		outcome.Action = Updated
	}
	return outcome, err
}

func addsWork(landing *runner.Landing) bool {
	return slices.ContainsFunc(landing.Tasks, func(task runner.LandedTask) bool { return task.Method != "skip" })
}

// land builds and checks the local branch. What could not be pushed never gets onto it.
func (p *Publisher) land(ctx context.Context, b *Branch, trees map[state.TaskID]string) (*runner.Landing, error) {
	names := namesOf(slices.DeleteFunc(b.IDs(), func(id state.TaskID) bool { return trees[id] == "" && !slices.Contains(p.asked, id) }))
	options := runner.LandOptions{
		Branch: b.Name, Squash: p.options.Squash, Force: p.options.Force, DryRun: p.options.DryRun, Message: p.options.Message,
		ForPull: &runner.PullLanding{
			Together: len(b.Tasks) > 1, Planned: p.planned,
			Vet: func(ctx context.Context, tip string) error { return p.vet(ctx, b, tip) },
		},
	}
	if trees == nil {
		return p.Runner.Land(ctx, names, options)
	}
	options.Force = false
	options.DryRun = true
	shown, err := p.Runner.Land(ctx, names, options)
	if err != nil {
		return nil, err
	}
	for _, task := range shown.Tasks {
		if task.Tree != trees[task.ID] {
			return nil, state.Refuse("task %s has changed since its verdict, so it was not pushed", task.ID).
				WithHint("read it with 'git deckent review %s', and publish it with 'git deckent pr %[1]s'", task.ID)
		}
	}
	options.DryRun = false
	options.Shown = shown
	return p.Runner.Land(ctx, names, options)
}
