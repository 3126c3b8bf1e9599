package brain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/runner/brain/planner"
	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// planLock keeps two plans or starts from overtaking each other.
const planLock = "plan"

// PlanOptions says what to plan.
type PlanOptions struct {
	// File replaces the working tree's DirectivesFile.
	File string
	// Mode is "structured", "ai" or "auto". Empty means brain_planning.
	Mode string
	// Draft leaves the tasks DRAFT, until [Brain.Confirm] or [Brain.Start].
	Draft bool
	// DryRun returns the plan without storing it.
	DryRun bool
	// Only cuts a dry run down as [StartOptions] would.
	Only []int
}

// plan is a sprint that has no number yet. Its briefs name each other by ids in sprint 0.
type plan struct {
	document     *directives.Document
	mode         string
	briefs       []state.Brief
	state        state.State
	reasoning    string
	contextLines int
	usage        state.Usage
	models       string // as modelSettings gives them
	warnings     []string
}

// Plan turns the directives into a sprint, which replaces any plan that has not
// started. It starts no worker.
func (b *Brain) Plan(ctx context.Context, options PlanOptions) (*Sprint, error) {
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	if !options.DryRun {
		if _, err := b.latestIfIdle(); err != nil { // refuse before paying a model for a plan
			return nil, err
		}
	}
	warned := &warnings{runner: b.runner}
	document, err := b.readDirectives(options.File, warned)
	if err != nil {
		return nil, err
	}
	b.CatchUp(ctx)
	b.runner.Notice(b.resumableWarnings(false)...)
	plan, err := b.makePlan(ctx, document, settings, options.Mode, warned)
	if !options.DryRun {
		b.recordPlanning(ctx, document, err)
	}
	if err != nil {
		return nil, err
	}
	if options.Draft {
		plan.state = state.Draft
	}
	if options.DryRun {
		return b.preview(ctx, plan, options.Only)
	}

	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	sprint, err := b.latestIfIdle()
	if err == nil {
		sprint, err = b.storePlan(ctx, plan, sprint)
	}
	if err != nil {
		return nil, err
	}
	return b.View(ctx, sprint)
}

// Confirm turns the DRAFT tasks of the waiting plan into TODO ones.
func (b *Brain) Confirm(ctx context.Context) (*Sprint, error) {
	sprint, err := b.latestIfIdle()
	if err == nil && (sprint == nil || sprint.Status != state.SprintPlanning) {
		err = state.Refuse("no plan is waiting").Because(state.ErrNotFound).WithHint("make one with 'git deckent plan --draft'")
	}
	if err == nil {
		err = b.editTasks(sprint, confirm)
	}
	if err != nil {
		return nil, err
	}
	return b.View(ctx, sprint)
}

func confirm(task *state.Task) {
	if task.State == state.Draft {
		task.State = state.Todo
	}
}

func (b *Brain) editTasks(sprint *state.Sprint, change func(*state.Task)) error {
	for _, id := range sprint.TaskIDs {
		if _, err := b.store.EditTask(id, change); err != nil {
			return err
		}
	}
	return nil
}

// makePlan plans tasks that are written out as they are, and asks the model
// about free-form goals, unless the mode says otherwise.
func (b *Brain) makePlan(ctx context.Context, document *directives.Document, settings *config.Config, mode string, warned *warnings) (p *plan, err error) {
	known := b.files(b.runner.Home).Read()
	for _, problem := range known.Problems {
		warned.give(state.Say("%v", problem))
	}
	var spent state.Usage // includes answers that were of no use
	mode = cmp.Or(mode, settings.Active().BrainPlanning)
	switch {
	case !slices.Contains([]string{"structured", "ai", "auto"}, mode):
		return nil, state.Refuse("there is no planning mode %s", mode).WithHint("choose structured, ai or auto")
	case mode == "structured", mode == "auto" && document.Headed:
		p, err = structuredPlan(document, settings)
	default:
		p, err = b.modelPlan(ctx, document, settings, known, &spent)
		untrusted := new(config.UntrustedError)
		switch {
		case err == nil, ctx.Err() != nil, errors.As(err, &untrusted):
		case mode == "auto" && len(document.Tasks) > 0:
			warned.give(state.Say("the model made no plan, so planning falls back to structured mode: %v", err))
			p, err = structuredPlan(document, settings)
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
	p.models = modelSettings(settings)
	p.warnings = warned.after(nil)
	return p, nil
}

func (b *Brain) modelPlan(ctx context.Context, document *directives.Document, settings *config.Config, known memory.Context, spent *state.Usage) (*plan, error) {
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
		b.runner.Notice(state.Say("asking %s for a plan", agent))
		answer, usage, err := b.runner.Consult(ctx, settings, mode.BrainModel, prompt)
		*spent = spent.Plus(usage)
		return answer, err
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
