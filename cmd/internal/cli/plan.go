package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner/brain"
)

func planCommand() command {
	return command{
		name: "plan", group: groupSprints, args: "[FILE]", most: 1,
		summary: "turn DIRECTIVES.md into tasks, and start none",
		example: "plan --dry-run",
		flags: []cli.Flag{
			modeFlag(),
			boolFlag("dry-run", "show the plan without storing it", "n"),
			boolFlag("draft", "leave the tasks as drafts, which nothing runs until they are confirmed"),
			boolFlag("confirm", "confirm the drafts of the waiting plan"),
		},
		run: func(s *session) error { return runPlan(s, nil) },
	}
}

func runPlan(s *session, only []int) error {
	mode, err := s.planningMode()
	if err = cmp.Or(err, s.exclusive("confirm", "draft"), s.exclusive("confirm", "dry-run")); err != nil {
		return err
	}
	b, err := s.brain()
	if err != nil {
		return err
	}
	var sprint *brain.Sprint
	if s.on("confirm") {
		sprint, err = b.Confirm(s.ctx)
	} else {
		sprint, err = b.Plan(s.ctx, brain.PlanOptions{File: s.optionalArg(), Mode: mode, Draft: s.on("draft"), DryRun: s.on("dry-run"), Only: only})
	}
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
				p.Bold(string(task.ID)), string(task.Priority), term.Safe(task.Model), orDash(joinIDs(slices.Concat(task.Dependencies, task.StackedOn), ",")),
				term.Safe(task.Title), orDash(term.Safe(scope)),
			}
		}
		s.table([]string{"ID", "PRIORITY", "MODEL", "AFTER", "TITLE", "SCOPE"}, 5, rows)
		if sprint.Reasoning != "" {
			s.say("the planner's reasoning: %s", sprint.Reasoning)
		}
		if s.on("draft") {
			s.hint("confirm it with 'git deckent plan --confirm', or confirm and run it with 'git deckent start'")
		} else {
			s.hint("run it with 'git deckent start'")
		}
	})
}

func modeFlag() cli.Flag {
	return stringFlag("mode", "plan in `MODE` structured (as written), ai (by the agent) or auto")
}

func (s *session) planningMode() (string, error) { return s.choice("mode", "structured", "ai", "auto") }
