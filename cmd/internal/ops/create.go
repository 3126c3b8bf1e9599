package ops

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

// NewTask says what a task is to do, and where it starts.
type NewTask struct {
	Title, Prompt, Agent, Model, Effort string
	// Executor names where the worker and the checks run. Empty means the configured place.
	Executor string
	// Scope has the files and folders that it may change.
	Scope []string
	// Command is a program to run in place of an agent. Only the terminal may name one.
	Command []string
	// Issue is the number or the address of an issue that is the task. Prompt then adds to it. Only the terminal may name one.
	Issue string

	// Base, Target, From, After and WithChanges are as in [runner.Origin].
	Base, Target, From string
	After              []string
	WithChanges        bool
	// Here makes it work in the user's own checkout.
	Here bool
}

// modelName cannot pass for a flag, since it becomes an argument of the agent.
var modelName = regexp.MustCompile(`^(\w[!-~]*)?$`)

// prepare opens the repository, and checks what the caller asks for.
func (c *Caller) prepare(ctx context.Context, needed access, asked NewTask) (*runner.Runner, state.Brief, runner.Origin, error) {
	brief := state.Brief{
		Title: asked.Title, Description: asked.Prompt, Agent: asked.Agent, Model: asked.Model, Effort: asked.Effort, Command: asked.Command,
		Executor: asked.Executor,
	}
	origin := runner.Origin{Base: asked.Base, Target: asked.Target, From: asked.From, WithChanges: asked.WithChanges, Here: asked.Here}
	if err := cmp.Or(needed.check(c.role), c.checkNewTask(asked)); err != nil {
		return nil, brief, origin, err
	}
	folders, files, err := directives.SplitScope(asked.Scope)
	if err != nil {
		return nil, brief, origin, state.Refuse("scope: %v", err).Because(errcode.Usage)
	}
	brief.Scope = state.Scope{Directories: folders, FilesWrite: files}
	r, after, err := c.findAll(ctx, needed, asked.After)
	origin.After = after
	if err == nil && asked.Issue != "" {
		brief, err = withIssue(ctx, r, brief, asked)
	}
	return r, brief, origin, err
}

func (c *Caller) checkNewTask(asked NewTask) error {
	switch {
	case len(asked.Command) > 0, asked.Issue != "":
		return onlyTerminal.check(c.role)
	case c.role != Terminal && !modelName.MatchString(asked.Model):
		return invalid("%q is not the name of a model", asked.Model)
	case asked.Here:
		return reviewers.check(c.role)
	}
	return nil
}

func checkHasPrompt(asked NewTask) error {
	if strings.TrimSpace(asked.Prompt) == "" && len(asked.Command) == 0 && asked.Issue == "" {
		return invalid("the prompt is empty").WithHint("say what the task is to do")
	}
	return nil
}

// OpenTask makes a task with a worktree for hand work. If only its set-up
// failed, the task comes with the error.
func OpenTask(ctx context.Context, c *Caller, asked NewTask) (*Task, error) {
	r, brief, origin, err := c.prepare(ctx, onlyTerminal, asked)
	if err != nil {
		return nil, err
	}
	task, err := r.New(ctx, brief, origin)
	if task == nil {
		return nil, err
	}
	return c.recorded(task)[0], err
}

// QueueTask stores a task for [Spawn] to start. It gets its baseline and its worktree only then.
func QueueTask(ctx context.Context, c *Caller, asked NewTask) (*Task, error) {
	r, brief, _, err := c.prepare(ctx, starters, asked)
	if err != nil {
		return nil, err
	}
	task, err := r.Queue(ctx, brief, asked.Here)
	return c.lookAtResult(ctx, task, refusalIsInvalid(err))
}

// Run makes a task and starts its worker. It returns once the task is running.
func Run(ctx context.Context, c *Caller, asked NewTask, options RunOptions) (*Task, error) {
	r, brief, origin, err := c.prepare(ctx, starters, asked)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkHasPrompt(asked), c.checkPermissions(options.Permissions)); err != nil {
		return nil, err
	}
	return c.started(r.Run(ctx, brief, origin, options))
}

// RunRivals runs one prompt several times from one baseline. If some could not
// start, those that did come with the error.
func RunRivals(ctx context.Context, c *Caller, asked NewTask, agents []string, attempts int, options RunOptions) ([]*Task, error) {
	r, brief, origin, err := c.prepare(ctx, onlyTerminal, asked)
	if err != nil {
		return nil, err
	}
	if err := checkHasPrompt(asked); err != nil {
		return nil, err
	}
	tasks, err := r.RunRivals(ctx, brief, agents, attempts, origin, options)
	return c.recorded(tasks...), err
}

// started describes a task whose worker has just begun. Git has nothing to add yet.
func (c *Caller) started(task *state.Task, err error) (*Task, error) {
	if err != nil {
		return nil, err
	}
	return c.recorded(task)[0], nil
}

// Warm prepares spare checkouts until there are as many as wanted, and returns their number.
func Warm(ctx context.Context, c *Caller, wanted int, starting func(number int)) (int, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return 0, err
	}
	return r.Warm(ctx, wanted, starting)
}
