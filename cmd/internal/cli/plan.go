package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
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
		run: runPlan,
	}
}

func runPlan(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	mode, err := readMode(in)
	if err = cmp.Or(err, in.excludes("confirm", "draft", "dry-run")); err != nil {
		return err
	}
	var sprint *ops.Sprint
	if in.on("confirm") {
		sprint, err = ops.ConfirmPlan(ctx, c, "")
	} else {
		sprint, err = ops.Plan(ctx, c, ops.PlanOptions{File: in.optionalArg(), Mode: mode, Draft: in.on("draft"), DryRun: in.on("dry-run")})
	}
	if err != nil {
		return err
	}
	return showPlan(out, sprint)
}

func showPlan(out *printer, sprint *ops.Sprint) error {
	return out.result(sprint, func() {
		style := out.style()
		out.say("%s: %d task(s), planned in %s mode", show.Styled(style.Bold(sprint.ID)), len(sprint.Tasks), sprint.PlanningMode)
		var rows [][]string
		for _, task := range sprint.Tasks {
			after := show.IDs(slices.Concat(task.Dependencies, task.StackedOn), ",")
			scope := strings.Join(slices.Concat(task.Scope.Directories, task.Scope.FilesWrite), " ")
			rows = append(rows, []string{style.Bold(string(task.ID)), string(task.Priority), cell(task.Model), cell(after), cell(task.Title), cell(scope)})
		}
		out.table([]string{"ID", "PRIORITY", "MODEL", "AFTER", "TITLE", "SCOPE"}, rows, 4, 5)
		if sprint.Reasoning != "" {
			out.say("the planner's reasoning: %s", sprint.Reasoning)
		}
		if slices.Contains(sprint.Actions, ops.ActionConfirm) {
			out.hint("confirm the drafts with 'git deckent plan --confirm'")
		}
		out.hintSteps(sprint.Next)
	})
}

func modeFlag() cli.Flag {
	return stringFlag("mode", "plan in `MODE` structured (as written), ai (by the agent) or auto")
}

func readMode(in *input) (string, error) { return in.choice("mode", "structured", "ai", "auto") }
