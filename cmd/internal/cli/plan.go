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
		details: "FILE may also be a list of checkboxes, such as a TODO.md or the tasks.md of spec-kit or Kiro, or Task Master's tasks.json.",
		example: "plan --dry-run",
		flags: []cli.Flag{
			modeFlag(),
			stringFlag("issues", "plan the open issues with this `LABEL` that someone with write access wrote or labelled"),
			boolFlag("dry-run", "show the plan without storing it", "n"),
			boolFlag("draft", "leave the tasks as drafts, which nothing runs until they are confirmed"),
			boolFlag("confirm", "confirm the drafts of the waiting plan"),
		},
		run: runPlan,
	}
}

func runPlan(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	mode, err := readMode(in)
	if err = cmp.Or(err, in.excludes("confirm", "draft", "dry-run", "issues"), in.excludes("issues", "mode")); err != nil {
		return err
	}
	var sprint *ops.Sprint
	options := ops.PlanOptions{File: in.optionalArg(), Mode: mode, Draft: in.on("draft"), DryRun: in.on("dry-run")}
	switch {
	case in.on("confirm"):
		sprint, err = ops.ConfirmPlan(ctx, c, "")
	case !in.flags.IsSet("issues"):
		sprint, err = ops.Plan(ctx, c, options)
	case options.File != "":
		return usage("--issues and a FILE do not go together")
	default:
		sprint, err = ops.PlanIssues(ctx, c, in.flags.String("issues"), options)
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
		showPlannedTasks(out, sprint)
		if sprint.Reasoning != "" {
			out.say("the planner's reasoning: %s", sprint.Reasoning)
		}
		if slices.Contains(sprint.Actions, ops.ActionConfirm) {
			out.hint("confirm the drafts with 'git deckent plan --confirm'")
		}
		out.hintSteps(sprint.Next)
	})
}

// showPlannedTasks gives personas a column only if a task has one, since titles need the room.
func showPlannedTasks(out *printer, sprint *ops.Sprint) {
	const personaColumn = 3
	headings := []string{"ID", "PRIORITY", "MODEL", "PERSONA", "AFTER", "TITLE", "SCOPE"}
	var rows [][]string
	anyPersona := false
	for _, task := range sprint.Tasks {
		persona := task.Persona
		if persona == "none" {
			persona = ""
		}
		anyPersona = anyPersona || persona != ""
		after := show.IDs(slices.Concat(task.Dependencies, task.StackedOn), ",")
		scope := strings.Join(slices.Concat(task.Scope.Directories, task.Scope.FilesWrite), " ")
		id := out.style().Bold(string(task.ID))
		rows = append(rows, []string{id, string(task.Priority), cell(task.AgentModel), cell(persona), cell(after), cell(task.Title), cell(scope)})
	}
	if !anyPersona {
		headings = slices.Delete(headings, personaColumn, personaColumn+1)
		for i, row := range rows {
			rows[i] = slices.Delete(row, personaColumn, personaColumn+1)
		}
	}
	out.table(headings, rows, len(headings)-2, len(headings)-1)
}

func modeFlag() cli.Flag {
	return stringFlag("mode", "plan in `MODE` structured (as written), ai (by the agent) or auto")
}

func readMode(in *input) (string, error) { return in.choice("mode", "structured", "ai", "auto") }
