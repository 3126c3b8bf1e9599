package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func runCommand() command {
	return command{
		name: "run", group: groupTasks, args: "PROMPT | -- COMMAND...", most: many, takesCommand: true,
		summary: "make a task, run an agent or any program in it, and judge the result",
		details: "A PROMPT of - is read from stdin. The run outlives this terminal; Ctrl-C cancels it.",
		example: `run "Fix the login bug" --scope src/auth`,
		flags: slices.Concat([]cli.Flag{
			stringFlag("title", "call the task `TEXT`, not by the prompt's first line"),
			listFlag("agent", "run the agent `NAME`; several, as in codex,claude, run as rivals"),
			&cli.IntFlag{Name: "attempts", Value: 1, Usage: "run `N` rivals of each agent on one baseline, and compare them"},
			stringFlag("model", "ask for `MODEL`: opus, sonnet, haiku or the agent's own name for one"),
			stringFlag("effort", "ask for low, normal or high `EFFORT`"),
			boolFlag("here", "work in your own checkout, not in a worktree"),
		}, runFlags(), originFlags()),
		run: func(s *session) error {
			if s.flags.Int("attempts") < 1 {
				return usage("--attempts must be 1 or more")
			}
			brief, err := s.brief()
			if err != nil {
				return err
			}
			options, err := s.runOptions()
			if err != nil {
				return err
			}
			r, origin, scope, err := s.origin()
			if err != nil {
				return err
			}
			brief.Scope = scope
			origin.Here = s.on("here")
			if agents, attempts := s.list("agent"), s.flags.Int("attempts"); len(agents) > 1 || attempts > 1 {
				tasks, err := r.RunRivals(s.ctx, brief, agents, attempts, origin, options)
				if err != nil {
					return s.abandonRivals(r, tasks, err)
				}
				return s.accompanyRivals(r, tasks)
			}
			task, err := r.Run(s.ctx, brief, origin, options)
			if err != nil {
				return err
			}
			return s.accompany(r, task)
		},
	}
}

func runFlags() []cli.Flag {
	return append(permissionFlags(),
		boolFlag("detach", "return at once, and leave the task running"),
		&cli.DurationFlag{Name: "timeout", Usage: "stop the worker after `TIME`, such as 45m", DefaultText: "task_timeout"})
}

func permissionFlags() []cli.Flag {
	return []cli.Flag{
		boolFlag("auto-approve", "approve every request; questions still wait for you"),
		boolFlag("sandbox-mode", "confine the worker's writes to its worktree and the build caches"),
	}
}

func (s *session) permissions() state.Permissions {
	return state.Permissions{AutoApprove: s.on("auto-approve"), Sandbox: s.on("sandbox-mode")}
}

func (s *session) runOptions() (runner.RunOptions, error) {
	options := runner.RunOptions{Timeout: s.flags.Duration("timeout"), Permissions: s.permissions()}
	if s.flags.IsSet("timeout") && options.Timeout <= 0 {
		return options, usage("--timeout must be more than zero, as in 45m")
	}
	return options, nil
}

func (s *session) brief() (brief state.Brief, err error) {
	brief = state.Brief{Title: s.flags.String("title"), Model: s.flags.String("model"), Command: s.program}
	if agents := s.list("agent"); len(agents) > 0 {
		brief.Agent = agents[0]
	}
	brief.Effort, err = s.choice("effort", "low", "normal", "high")
	if err != nil {
		return brief, err
	}
	// "--" is also how a prompt that starts with a dash is told from a flag.
	if len(s.args) == 0 && len(s.program) > 0 && (brief.Agent != "" || strings.HasPrefix(s.program[0], "-")) {
		s.args = s.program
		brief.Command = nil
	}
	brief.Description, err = s.prompt(s.args)
	if err != nil {
		return brief, err
	}
	switch {
	case len(brief.Command) == 0 && strings.TrimSpace(brief.Description) == "":
		return brief, usage("'run' needs a PROMPT, or a COMMAND after --")
	case len(brief.Command) > 0 && brief.Agent != "":
		return brief, usage("--agent and a COMMAND after -- do not go together")
	}
	return brief, nil
}

// prompt joins the words, or reads stdin if they are just "-".
func (s *session) prompt(words []string) (string, error) {
	if !slices.Equal(words, []string{"-"}) {
		return strings.Join(words, " "), nil
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(s.stdin, unicode.BOMOverride(transform.Nop)), runner.MaxPrompt+1))
	return string(text), cmp.Or(err, runner.CheckPrompt(string(text)))
}

func (s *session) attendIfAsked(r *runner.Runner, event state.Event) {
	if request := event.Params.Request; request != nil && request.Status == state.RequestPending {
		s.ringFor(*request)
		s.attend(r, *request)
	}
}

// accompany streams a run that has just started and prints its outcome, unless
// --detach was given. Ctrl-C cancels the run.
func (s *session) accompany(r *runner.Runner, task *state.Task) error {
	if s.on("detach") {
		view := runner.Recorded(task)
		return s.result(view, func() { s.showOutcome(view) })
	}
	id := task.ID
	p := s.errPalette()
	s.progress("task %s is running in %s", id, task.Dir())
	task, err := r.Logs(s.ctx, id, runner.LogOptions{Skip: len(task.Runs) - 1, Follow: true}, func(event state.Event) error {
		_ = s.showEvent(s.stderr, p, event) // the run matters more than a closed stderr
		s.attendIfAsked(r, event)
		return nil
	})

	interrupted := s.ctx.Err() != nil
	if interrupted {
		s.ctx = context.WithoutCancel(s.ctx)
		s.progress("stopping task %s", id)
		task, err = r.Kill(s.ctx, id)
		if errors.Is(err, runner.ErrNotRunning) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	view := r.View(s.ctx, task)
	if err := s.result(view, func() { s.showOutcome(view) }); err != nil {
		return err
	}
	if interrupted {
		return statusInterrupted
	}
	return outcome(task)
}
