package brain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

// Briefs are tasks from a source that is not a file, such as a forge's issues.
type Briefs struct {
	// Source says where they are from, as in "the issues labelled ready".
	Source string
	// Tasks name each other by their place in this list, as ids in sprint 0. They form no cycle.
	Tasks []state.Brief
	// Warnings are given to the user, and kept with the plan.
	Warnings []state.Message
}

// PlanBriefs is [Brain.Plan] for tasks that need no reading. Of the options, it
// takes Draft, DryRun and Executor. [Brain.Start] then runs the plan as it is stored.
func (b *Brain) PlanBriefs(ctx context.Context, briefs Briefs, options PlanOptions) (*Sprint, error) {
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	if _, err := b.runner.HomeCheckout(); err != nil {
		return nil, err
	}
	data, err := json.Marshal(briefs.Tasks)
	if err != nil {
		return nil, err
	}
	warned := &warnings{runner: b.runner}
	warned.give(briefs.Warnings...)
	b.CatchUp(ctx)
	b.runner.Notice(b.resumableWarnings(false)...)

	p := &plan{
		document: &directives.Document{Title: briefs.Source, Goal: briefs.Source, Digest: fmt.Sprintf("%x", sha256.Sum256(data))},
		source:   &state.PlanSource{Name: briefs.Source},
		mode:     "structured", state: state.Todo, models: modelSettings(settings),
	}
	for _, brief := range briefs.Tasks {
		brief.Model = cmp.Or(brief.Model, settings.Active().DefaultModel)
		p.briefs = append(p.briefs, brief)
	}
	b.completeBriefs(p, settings, b.files(b.runner.Home).Read().Memory, warned)
	if err := p.chooseExecutors(settings, options.Executor, warned); err != nil {
		return nil, err
	}
	p.warnings = warned.after(nil)
	return b.showOrStore(ctx, p, options)
}
