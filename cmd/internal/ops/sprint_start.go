package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
)

// ReadDirectives returns the text of DIRECTIVES.md, which is empty if there is none.
func ReadDirectives(ctx context.Context, c *Caller) (string, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return "", err
	}
	return b.Directives()
}

// SavedDirectives is DIRECTIVES.md, with what planning makes of it.
type SavedDirectives = brain.SavedDirectives

// InspectDirectives is [ReadDirectives] with the file's tasks and problems, and why its last planning failed.
func InspectDirectives(ctx context.Context, c *Caller) (*SavedDirectives, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	return b.InspectDirectives()
}

// WriteDirectives replaces DIRECTIVES.md.
func WriteDirectives(ctx context.Context, c *Caller, content string) (*WrittenDirectives, error) {
	b, err := c.openBrain(ctx, starters)
	if err != nil {
		return nil, err
	}
	if err := c.runner().OutsideRun("deckent_set_directives"); err != nil {
		return nil, err
	}
	return b.SetDirectives(content)
}

// checkPlanning refuses a mode that is unknown. Only the terminal may name the file to plan from.
func (c *Caller) checkPlanning(file, mode string) error {
	if !slices.Contains([]string{"", "ai", "structured", "auto"}, mode) {
		return invalid("mode must be ai, structured or auto")
	}
	if file != "" {
		return onlyTerminal.check(c.role)
	}
	return nil
}

// Plan turns the directives into tasks, and starts none.
func Plan(ctx context.Context, c *Caller, options PlanOptions) (*Sprint, error) {
	b, err := c.openBrain(ctx, starters)
	if err = cmp.Or(err, c.checkPlanning(options.File, options.Mode)); err != nil {
		return nil, err
	}
	options.Quiet = c.role != Terminal // all others get their notices with the result
	view, err := b.Plan(ctx, options)
	return c.describePlan(ctx, view, options, err)
}

// describePlan takes the outcome of planning.
func (c *Caller) describePlan(ctx context.Context, view *brain.Sprint, options PlanOptions, err error) (*Sprint, error) {
	if err != nil && CodeOf(err) != errcode.Busy && CodeOf(err) != errcode.Untrusted {
		return nil, recoded{err, errcode.PlanningFailed}
	}
	sprint, err := c.describeSprint(ctx, view, err)
	if err == nil && options.DryRun {
		sprint.forgetActions()
	}
	return sprint, err
}

// forgetActions is for a plan that was not stored: nothing can be done to it, or to its tasks.
func (s *Sprint) forgetActions() {
	s.Actions = []Action{}
	s.Withheld = nil
	for _, task := range s.Tasks {
		task.Actions = []Action{}
		task.Withheld = nil
	}
}

// LeftOut is the work that a sprint would start without.
type LeftOut = brain.LeftOut

// GetLeftOut says in advance what starting a sprint would warn of.
func GetLeftOut(ctx context.Context, c *Caller) (*LeftOut, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	return b.LeftOut(ctx), nil
}

// StartOptions says what to run, and from where.
type StartOptions struct {
	brain.StartOptions
	// Force skips the doctor's pre-flight.
	Force bool
}

// prepareStart opens the repository, and checks what the caller asks for.
func (c *Caller) prepareStart(ctx context.Context, options *StartOptions) (*brain.Brain, error) {
	b, err := c.openBrain(ctx, accessTo[ActionStart])
	if err != nil {
		return nil, err
	}
	if !options.Force {
		options.Preflight = project.Preflight
	}
	return b, cmp.Or(c.checkPlanning(options.File, options.Mode), c.checkPermissions(options.Permissions))
}

// StartSprint plans if it must, and returns once the sprint has a process of its own.
func StartSprint(ctx context.Context, c *Caller, options StartOptions) (*SprintRecord, error) {
	b, err := c.prepareStart(ctx, &options)
	if err != nil {
		return nil, err
	}
	sprint, err := b.Start(ctx, options.StartOptions)
	if err != nil {
		return nil, err
	}
	return c.recordOf(sprint), nil
}

// Job is how far a sprint that [StartJob] asked for has got.
type Job struct {
	*brain.Launch
	Result *Sprint `json:"result,omitempty"`
	// Notices are the warnings that starting it gave.
	Notices []string `json:"notices,omitempty"`
}

// StartJob is [StartSprint] for a caller who cannot wait for the planning. It
// returns a job's id at once, and the work, which the caller must run.
func StartJob(ctx context.Context, c *Caller, options StartOptions) (id string, work func(context.Context), err error) {
	b, err := c.prepareStart(ctx, &options)
	if err != nil {
		return "", nil, err
	}
	id, work, err = b.Launch(options.StartOptions)
	if err == nil {
		c.readings().jobs.Store(id, c.opened.Load().notices)
	}
	return id, work, err
}

// GetJob says how far a job has got.
func GetJob(ctx context.Context, c *Caller, id string) (*Job, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	launch, err := b.Launched(ctx, id)
	if err != nil {
		return nil, err
	}
	launch.Error = c.maskText(launch.Error)
	job := &Job{Launch: launch}
	if notices, started := c.readings().jobs.Load(id); started {
		job.Notices = notices.(*noticeList).all()
	}
	if launch.Result != nil {
		job.Result, err = c.describeSprint(ctx, launch.Result, nil)
	}
	return job, err
}
