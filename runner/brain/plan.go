package brain

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

// planLock keeps two plans or starts from overtaking each other.
const planLock = "plan"

// PlanOptions says what to plan.
type PlanOptions struct {
	// File replaces the working tree's DirectivesFile.
	File string
	// Mode is "structured", "ai" or "auto". Empty means brain_planning.
	Mode string
	// Executor names where every task runs. Empty leaves that to its label, and then to the setting executor.
	Executor string
	// Draft leaves the tasks DRAFT, until [Brain.Confirm] or [Brain.Start].
	Draft bool
	// DryRun returns the plan without storing it.
	DryRun bool
	// Only cuts a dry run down as [StartOptions] would.
	Only []int
	// AsStart makes a dry run show what [Brain.Start] would run, which may be a waiting plan of another file.
	AsStart bool
	// Quiet leaves out the notices that only say what is under way, for a caller who reads them afterwards.
	Quiet bool
}

// plan is a sprint that has no number yet. Its briefs name each other by ids in sprint 0.
type plan struct {
	document     *directives.Document
	source       *state.PlanSource
	mode         string
	briefs       []state.Brief
	state        state.State
	reasoning    string
	contextLines int
	usage        state.Usage
	models       string // as modelSettings gives them
	executors    state.ExecutorChoice
	warnings     []string
}

// Plan turns the directives into a sprint, which replaces any plan that has not
// started. It starts no worker.
func (b *Brain) Plan(ctx context.Context, options PlanOptions) (*Sprint, error) {
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	if err := checkAskedExecutor(settings, options.Executor); err != nil {
		return nil, err
	}
	if !options.DryRun {
		if _, err := b.latestIfIdle(); err != nil { // refuse before paying a model for a plan
			return nil, err
		}
	}
	warned := &warnings{runner: b.runner, quiet: options.Quiet}
	var waiting *state.Sprint
	if options.DryRun && options.AsStart {
		waiting, _ = b.Latest() // a damaged sprint does not keep a file from being shown
	}
	document, file, err := b.readToStart(options.File, waiting, warned)
	if err != nil {
		return nil, err
	}
	if isWithoutText(document) {
		return b.previewStored(ctx, waiting, settings, options)
	}
	b.CatchUp(ctx)
	b.runner.Notice(b.resumableWarnings(false)...)
	plan, err := b.makePlan(ctx, document, settings, options.Mode, options.Executor, warned)
	if !options.DryRun {
		b.recordPlanning(ctx, document, err)
	}
	if err != nil {
		return nil, err
	}
	plan.source = b.sourceOf(file)
	return b.showOrStore(ctx, plan, options)
}

func (b *Brain) showOrStore(ctx context.Context, plan *plan, options PlanOptions) (*Sprint, error) {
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
