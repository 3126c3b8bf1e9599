package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

func (s *session) brain() (*brain.Brain, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	return brain.New(r), nil
}

func (s *session) optionalArg() string { return strings.Join(s.args, "") }

func planCommand() command {
	return command{
		name: "plan", group: groupSprints, args: "[FILE]", most: 1,
		summary: "turn DIRECTIVES.md into tasks, and start none",
		example: "plan --dry-run",
		flags:   []cli.Flag{boolFlag("dry-run", "show the plan without storing it", "n")},
		run:     runPlan,
	}
}

func runPlan(s *session) error {
	b, err := s.brain()
	if err != nil {
		return err
	}
	sprint, err := b.Plan(s.ctx, brain.PlanOptions{File: s.optionalArg(), DryRun: s.on("dry-run")})
	if err != nil {
		return err
	}
	return s.result(sprint, func() {
		p := s.palette()
		s.say("%s: %d task(s), planned in %s mode", styled(p.Bold(sprint.ID)), len(sprint.Tasks), sprint.PlanningMode)
		rows := make([][]string, len(sprint.Tasks))
		for i, task := range sprint.Tasks {
			scope := strings.Join(slices.Concat(task.Scope.Directories, task.Scope.FilesWrite), " ")
			rows[i] = []string{
				p.Bold(string(task.ID)), string(task.Priority), term.Safe(task.Model), orDash(joinIDs(task.Dependencies, ",")),
				term.Safe(task.Title), orDash(term.Safe(scope)),
			}
		}
		s.table([]string{"ID", "PRIORITY", "MODEL", "AFTER", "TITLE", "SCOPE"}, 5, rows)
		s.hint("run it with 'git deckent start'")
	})
}

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}

func startCommand() command {
	return command{
		name: "start", group: groupSprints, args: "[FILE]", most: 1,
		summary: "run the tasks of DIRECTIVES.md side by side, each in its own worktree",
		details: "The sprint outlives this terminal. Ctrl-C pauses it: running workers finish, and no more begin.",
		example: "start",
		flags: append(startingPointFlags(),
			boolFlag("dry-run", "show the plan, and start nothing", "n"),
			boolFlag("again", "run directives that have run before"),
			boolFlag("detach", "return at once, and leave the sprint running"),
			boolFlag("resume", "follow the running sprint, or revive a paused one"),
			boolFlag("abandon", "give up the running or paused sprint")),
		run: runStart,
	}
}

func runStart(s *session) error {
	if err := s.exclusive("dry-run", "resume", "abandon"); err != nil {
		return err
	}
	if s.on("dry-run") {
		return runPlan(s)
	}
	b, err := s.brain()
	if err != nil {
		return err
	}
	var record *state.Sprint
	switch {
	case s.on("abandon"):
		record, err = b.Abandon(s.ctx)
	case s.on("resume"):
		record, err = b.Resume(s.ctx)
	default:
		record, err = b.Start(s.ctx, brain.StartOptions{
			File: s.optionalArg(), Base: s.flags.String("base"), Target: s.flags.String("target"),
			WithChanges: s.on("with-changes"), Again: s.on("again"),
		})
	}
	if err != nil {
		return err
	}
	if s.on("abandon") || s.on("detach") {
		_, err := s.showSprint(b, record)
		return err
	}

	s.progress("%s: %d task(s) from %s, up to %d at once", record.ID, len(record.TaskIDs), short(record.Baseline), record.Settings.Active().MaxWorkers)
	id := record.ID
	record, err = s.followSprint(b, id)
	interrupted := s.ctx.Err() != nil
	if interrupted {
		s.ctx = context.WithoutCancel(s.ctx)
		if err = b.Pause(id); err == nil {
			record, err = b.Follow(s.ctx, id, func(*brain.Status) {})
		}
	}
	if err != nil {
		return err
	}
	sprint, err := s.showSprint(b, record)
	switch {
	case err != nil:
		return err
	case interrupted:
		return statusInterrupted
	case !sprint.Passed():
		return statusFailed
	}
	return nil
}

func (s *session) reviewSprint(id string) error {
	b, err := s.brain()
	if err != nil {
		return err
	}
	record, err := b.Latest()
	if id != "" {
		record, err = b.Sprint(id)
	}
	if err != nil {
		return err
	} else if record == nil {
		return state.Refuse("there is no sprint to review").WithHint("review a task with 'git deckent review ID'; 'git deckent list' shows the ids")
	}
	_, err = s.showSprint(b, record)
	return err
}

// showSprint prints the table of a sprint's verdicts, and what to type next.
func (s *session) showSprint(b *brain.Brain, record *state.Sprint) (*brain.Sprint, error) {
	sprint, err := b.View(s.ctx, record)
	if err != nil {
		return nil, err
	}
	return sprint, s.result(sprint, func() {
		p := s.palette()
		var passed, failed []state.TaskID
		for _, task := range sprint.Tasks {
			if task.Passed() {
				passed = append(passed, task.ID)
			} else if task.Status == state.StatusNoGo && task.Path != "" {
				failed = append(failed, task.ID)
			}
		}
		s.say("%s is %s: %d of %d task(s) passed", styled(p.Bold(sprint.ID)), sprint.Status, len(passed), len(sprint.Tasks))
		if sprint.Problem != "" {
			s.say("  - %s", sprint.Problem)
		}
		s.taskTable(sprint.Tasks)
		for _, task := range sprint.Tasks {
			if why := reasons(task.Task); len(why) > 0 {
				s.say("%s: %s", task.ID, strings.Join(why, "; "))
			}
		}

		switch {
		case sprint.Status == state.SprintPlanning:
			s.hint("run it with 'git deckent start'")
		case sprint.Status == state.SprintPaused:
			s.hint("running workers finish, and no more begin; go on with 'git deckent start --resume'")
		case sprint.Status.Running():
			s.hint("follow it with 'git deckent start --resume', or look with 'git deckent status'")
		}
		if len(passed) > 0 {
			s.hint("read the work with 'git deckent review %s'", passed[0])
		}
		if len(failed) > 0 {
			s.hint("see what went wrong with 'git deckent review %s' and 'git deckent logs %[1]s'", failed[0])
		}
		if sprint.Status == state.SprintComplete {
			s.hint("when the work has landed, 'git deckent clean' removes the worktrees")
		}
	})
}
