package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/runner/brain/planner"
	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// makePlan plans tasks that are written out as they are, and asks the model
// about free-form goals, unless the mode says otherwise.
func (b *Brain) makePlan(ctx context.Context, document *directives.Document, settings *config.Config, mode, executor string, warned *warnings) (p *plan, err error) {
	known := b.files(b.runner.Home).Read()
	for _, problem := range known.Problems {
		warned.give(state.Say("%v", problem))
	}
	var spent state.Usage // includes answers that were of no use
	mode = cmp.Or(mode, settings.Active().BrainPlanning)
	switch {
	case !slices.Contains([]string{"structured", "ai", "auto"}, mode):
		return nil, state.Refuse("there is no planning mode %s", mode).WithHint("choose structured, ai or auto")
	case mode == "structured", mode == "auto" && (document.Headed || document.Listed):
		p, err = structuredPlan(document, settings, executor)
	default:
		p, err = b.modelPlan(ctx, document, settings, known, &spent, warned)
		untrusted := new(config.UntrustedError)
		switch {
		case err == nil, ctx.Err() != nil, errors.As(err, &untrusted):
		case mode == "auto" && len(document.Tasks) > 0:
			warned.give(state.Say("the model made no plan, so planning falls back to structured mode: %v", err))
			p, err = structuredPlan(document, settings, executor)
		case errors.Is(err, planner.ErrTooLong):
		default:
			err = state.Refuse("the model made no plan: %v", err).Because(err).WithHint("try again, or write the tasks out and use --mode structured")
		}
	}
	if err != nil {
		return nil, err
	}
	p.state = state.Todo
	p.usage = spent
	p.payDebtFirst(known.Debt, settings)
	p.stackSharedFiles()
	b.completeBriefs(p, settings, known.Memory, warned)
	if err := p.chooseExecutors(settings, executor, warned); err != nil {
		return nil, err
	}
	p.models = modelSettings(settings)
	p.warnings = warned.after(nil)
	return p, nil
}

func (b *Brain) modelPlan(ctx context.Context, document *directives.Document, settings *config.Config, known memory.Context, spent *state.Usage, warned *warnings) (*plan, error) {
	agent, err := runner.InstalledAgent(settings, "")
	if err != nil {
		return nil, err
	}
	analysis, err := analyzer.Analyze(ctx, b.runner.Repo, b.runner.Home)
	if err != nil {
		return nil, err
	}
	mode := settings.Active()
	input := planner.Input{
		ProjectName: settings.ProjectName, Directives: markdown.Tidy(document.Text),
		Memory: memory.Written(known.Memory), Retro: memory.Written(known.Retro), Debt: memory.Written(known.DebtText),
		Patterns: memory.Written(known.Patterns), Decisions: memory.Written(known.Decisions), Analysis: analysis.Summary(),
		MaxWorkers: mode.MaxWorkers, DefaultModel: mode.DefaultModel, HaikuAllowed: mode.HaikuAllowed,
		Agents: runner.InstalledAgents(settings),
	}

	result, err := planner.Plan(ctx, input, func(ctx context.Context, prompt string) (string, error) {
		warned.announce(state.Say("asking %s for a plan", agent))
		answer, usage, err := b.runner.Consult(ctx, settings, mode.BrainModel, prompt)
		*spent = spent.Plus(usage)
		return answer, withLastWords(err)
	})
	if err != nil {
		return nil, err
	}
	p := &plan{
		document: document, mode: "ai", briefs: result.Briefs,
		reasoning: strings.TrimSpace(result.Reasoning), contextLines: result.ContextLines,
	}
	for i := range p.briefs {
		p.briefs[i].Number = i + 1
	}
	return p, nil
}

// withLastWords adds the end of a failed agent's stderr to its error, since a planner has no log that would show it.
func withLastWords(err error) error {
	const most = 500 // characters
	var failure *state.Failure
	if !errors.As(err, &failure) {
		return err
	}
	said := []rune(strings.Join(strings.Fields(redact.Text(failure.Output)), " "))
	if len(said) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", err, string(said[max(0, len(said)-most):]))
}
