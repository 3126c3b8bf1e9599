package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

// Reply continues a task's agent, in the same worktree and conversation. It returns once the
// task is RUNNING. An agent that is at work already gets the text when its turn ends.
func (r *Runner) Reply(ctx context.Context, id state.TaskID, text string, options RunOptions) (*state.Task, error) {
	if strings.TrimSpace(text) == "" {
		return nil, state.Refuse("the reply is empty").WithHint("say what the agent should do next")
	} else if err := CheckPrompt(text); err != nil {
		return nil, err
	}
	return r.sendReply(ctx, id, options, func(*state.Task) (*state.Job, error) { return &state.Job{Prompt: text, Reply: text}, nil })
}

// continueTask starts another run of a finished task, on the job that makeJob
// makes while the task's lock is held.
func (r *Runner) continueTask(ctx context.Context, id state.TaskID, options RunOptions, makeJob func(*state.Task) (*state.Job, error)) (*state.Task, error) {
	var job *state.Job
	task, err := r.withTask(ctx, id, func(task *state.Task) (_ *state.Task, err error) {
		if err := r.reopen(ctx, task, &options); err != nil {
			return nil, err
		}
		job, err = makeJob(task)
		if err != nil {
			return nil, err
		}
		return r.Store.Task(id)
	})
	if err != nil {
		return nil, err
	}

	name, program, err := workerOf(options.Settings, task.Brief)
	if err != nil {
		return nil, err
	}
	attempt := 1
	if last := task.LastRun(); last != nil {
		// A confinement lasts; a licence to approve is given anew each time.
		attempt = last.Attempt
		job.Session = r.sessionOf(task, name, r.sandboxes(task, options))
		options.Sandbox = options.Sandbox || last.Sandbox
	}
	job.Attempt = cmp.Or(job.Attempt, attempt)
	if job.Session == "" && !job.Told && (program.Protocol != "command" || job.Attempt > attempt || neverGotPrompt(task)) {
		// The worker remembers nothing, so it gets the whole task again.
		background, err := r.promptContext(task)
		if err != nil {
			return nil, err
		}
		job.Prompt = prompt.FollowUp(task, background, job.Prompt)
		job.Told = true
	}
	return r.startSupervisor(task, options, job)
}

// reopen makes sure that a worker can go back into a finished task.
func (r *Runner) reopen(ctx context.Context, task *state.Task, options *RunOptions) error {
	if task.State == state.Todo || task.State == state.Draft {
		return state.Refuse("task %s has not run yet", task.ID).WithHint("start it with 'git deckent spawn %s'", task.ID)
	}
	if err := r.completeOptions(options, r.homeOf(task)); err != nil {
		return err
	}
	if err := r.checkConfinement(task.Executor, options.Permissions); err != nil {
		return err
	}
	if task.Here {
		return r.reopenHere(ctx, task)
	}
	_, err := r.Reviewer.Checkout(task)
	return err
}

// sessionOf returns the agent's last conversation about the task, if any.
// An agent keeps other state in the sandbox than outside, so no conversation goes in or out.
func (r *Runner) sessionOf(task *state.Task, agent string, sandboxed bool) string {
	if task.Executor != "" {
		return r.collectedSession(task, agent)
	}
	if sandboxed && !sandbox.HasConversations(r.Repo, task) {
		return ""
	}
	for _, run := range slices.Backward(task.Runs) {
		if run.Sandboxed != sandboxed {
			return ""
		}
		if run.Agent == agent && run.Session != "" && !neverReachedModel(run) {
			return run.Session
		}
	}
	return ""
}

// neverReachedModel reports whether a run's prompt never reached a model, as when the run
// ended before its worker was started. Its agent has then saved nothing to resume.
func neverReachedModel(run state.Run) bool {
	return run.Failure != nil && run.Usage == state.Usage{} && (run.Failure.External() || !run.HadWorker())
}

// neverGotPrompt reports whether no run has told the task's worker what the task is.
func neverGotPrompt(task *state.Task) bool {
	return !slices.ContainsFunc(task.Runs, func(run state.Run) bool { return !neverReachedModel(run) })
}

// Chat opens the agent's own interface on a finished task's conversation, on
// this process's terminal. It returns the agent's exit status.
func (r *Runner) Chat(ctx context.Context, id state.TaskID) (status int, err error) {
	_, err = r.withTask(ctx, id, func(task *state.Task) (*state.Task, error) {
		if task.Executor != "" {
			return nil, state.Refuse("the agent of task %s runs in the executor %s, where its own interface cannot be opened", id, task.Executor).
				WithHint("use 'git deckent reply %s TEXT'", id)
		}
		if sandbox.Holds(r.Store, task) {
			return nil, state.Refuse("task %s stays in the sandbox until it has landed, and an agent's own interface cannot run there", id).
				WithHint("use 'git deckent reply %s TEXT'", id)
		}
		options := RunOptions{Attended: true}
		if err := r.reopen(ctx, task, &options); err != nil {
			return nil, err
		}
		name, program, err := workerOf(options.Settings, task.Brief)
		if err != nil {
			return nil, err
		}
		adapter, err := supervisor.Adapter(program.Protocol)
		if err != nil {
			return nil, err
		}
		job := supervisor.AgentJob(name, program, task.Model, task.Effort)
		job.Dir = task.Dir()
		job.Session = r.sessionOf(task, name, false)
		argv := adapter.Interactive(job)
		if argv == nil {
			return nil, state.Refuse("%s has no interface of its own to open", name).
				WithHint("use 'git deckent reply %s TEXT', or 'git deckent shell %[1]s'", id)
		}
		exit, err := proc.Interactive(argv, task.Dir(), step.Environ(task))
		status = exit.Code
		if err == nil && task.Here {
			err = r.saveHere(context.WithoutCancel(ctx), task)
		}
		return task, err
	})
	return status, err
}

// Retry makes a separate TODO task with the same brief and starting point.
func (r *Runner) Retry(ctx context.Context, id state.TaskID) (*state.Task, error) {
	old, err := r.Task(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case old.State.Active() || old.State.Waiting():
		return nil, state.Refuse("task %s has not finished", id).WithHint("stop it first with 'git deckent kill %s'", id)
	case old.Description == "" && len(old.Command) == 0:
		return nil, state.Refuse("task %s was hand work, and has no prompt to try again", id).WithHint("make another with 'git deckent new'")
	}
	task := &state.Task{Brief: old.Brief, RetryOf: id, State: state.Todo, Home: r.homeOf(old), Here: old.Here, Target: old.Target}
	task.StackedOn = nil
	task.Sandboxed = old.Sandboxed
	if !old.Here {
		task.Onto = old.Baseline
		task.Lineage.Inherited = old.Lineage.Needed()
	}
	r.noteUnheard(old)
	return r.storeTodo(ctx, task)
}

// Remedy says what to do about a task whose last run failed for a reason
// outside the work. It is empty if there is nothing particular to say.
func Remedy(task *state.Task) state.Message {
	run := task.LastRun()
	if run == nil || run.Failure == nil || task.Problem == "" {
		return state.Message{}
	}
	if isStuckInContainer(task) {
		return state.Say("put that right in 'git deckent shell %s', then collect the work with 'git deckent verify %[1]s'", task.ID)
	}
	switch failure := run.Failure; failure.Kind {
	case state.FailureAuth:
		return state.Say("the credentials were refused: sign in to %s or fix its key, then type 'git deckent reply %s continue'", run.Agent, task.ID)
	case state.FailureQuota:
		if !failure.ResetsAt.IsZero() {
			return state.Say("the quota resets at %s; then type 'git deckent reply %s continue'", failure.ResetsAt.Local().Format("2006-01-02 15:04:05 MST"), task.ID)
		}
		return state.Say("wait for the quota of %s or raise it, then type 'git deckent reply %s continue'", run.Agent, task.ID)
	case state.FailureNetwork:
		return state.Say("the network or the vendor is down; when it is back, type 'git deckent reply %s continue'", task.ID)
	case state.FailureTimeout:
		return state.Say("give it more time with 'git deckent reply %s continue --timeout 1h'", task.ID)
	case state.FailureBudget:
		return state.Say("raise token_budget, or give it as many tokens again with 'git deckent reply %s continue'", task.ID)
	case state.FailureStuck:
		return state.Say("see where it got stuck with 'git deckent logs %s', then tell it what to try with 'git deckent reply %[1]s TEXT'", task.ID)
	case state.FailureLost:
		return state.Say("go on with 'git deckent reply %s continue', or start afresh with 'git deckent retry %[1]s --run'", task.ID)
	case state.FailureExecutor:
		return state.Say("try the executor with 'git deckent doctor'; once it works, type 'git deckent reply %s continue'", task.ID)
	case state.FailureSetup:
		if run.Sandboxed && run.Executor == "" {
			return state.Say("fix worktree.setup, or name what it needs under [sandbox] in deckent.toml; then type 'git deckent retry %s --run'", task.ID)
		}
		return state.Say("fix worktree.setup, then type 'git deckent retry %s --run'", task.ID)
	}
	return state.Message{}
}
