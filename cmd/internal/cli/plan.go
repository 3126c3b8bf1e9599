package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state/config"
)

func planCommand() command {
	return command{
		name: "plan", group: groupSprints, args: "[FILE]", most: 1,
		summary: "turn DIRECTIVES.md into tasks, and start none",
		details: "FILE may also be a list of checkboxes, such as a TODO.md or the tasks.md of spec-kit or Kiro, or Task Master's tasks.json.",
		example: "plan --dry-run",
		flags: []cli.Flag{
			modeFlag(),
			executorFlag(),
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
	if err = cmp.Or(err, in.excludes("confirm", "draft", "dry-run", "issues", "executor"), in.excludes("issues", "mode")); err != nil {
		return err
	}
	executor, err := readExecutor(in)
	if err != nil {
		return err
	}
	var sprint *ops.Sprint
	options := ops.PlanOptions{File: in.optionalArg(), Mode: mode, Executor: executor, Draft: in.on("draft"), DryRun: in.on("dry-run")}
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
	return showPlan(in, out, sprint)
}

func showPlan(in *input, out *printer, sprint *ops.Sprint) error {
	if in.on("dry-run") {
		sprint.OfferForReal(typedWithout(in, "dry-run", "json", "color"))
	}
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

// typedWithout gives the command line again, but for some flags.
func typedWithout(in *input, omitted ...string) string {
	words := []string{in.command}
	for _, flag := range in.flags.Command.Flags {
		name := flag.Names()[0]
		if !in.flags.IsSet(name) || slices.Contains(omitted, name) {
			continue
		}
		switch value := in.flags.Value(name); {
		case value == true:
			words = append(words, "--"+name)
		case value == false:
			words = append(words, "--"+name+"=false")
		case len(in.list(name)) > 0:
			words = append(words, "--"+name, term.ShellQuote(strings.Join(in.list(name), ",")))
		default:
			words = append(words, "--"+name, term.ShellQuote(in.flags.String(name)))
		}
	}
	for _, argument := range in.args {
		words = append(words, term.ShellQuote(argument))
	}
	return strings.Join(words, " ")
}

// showPlannedTasks gives a column to personas, or to executors, only if a task has one, since titles need the room.
// Likewise to the tasks' numbers in their source, which --only takes, if the IDs do not tell them.
func showPlannedTasks(out *printer, sprint *ops.Sprint) {
	headings := []string{"ID", "#", "PRIORITY", "MODEL", "PERSONA", "EXECUTOR", "AFTER", "TITLE", "SCOPE"}
	var rows [][]string
	anyPersona := false
	anyOtherNumber := false
	for _, task := range sprint.Tasks {
		persona := task.Persona
		if persona == "none" {
			persona = ""
		}
		anyPersona = anyPersona || persona != ""
		after := show.IDs(slices.Concat(task.Dependencies, task.StackedOn), ",")
		scope := strings.Join(slices.Concat(task.Scope.Directories, task.Scope.FilesWrite), " ")
		id := out.style().Bold(string(task.ID))
		number := ""
		if task.Number > 0 {
			number = strconv.Itoa(task.Number)
			_, inID := task.ID.Numbers()
			anyOtherNumber = anyOtherNumber || inID != task.Number
		}
		executor := cmp.Or(task.Executor, config.LocalExecutor)
		rows = append(rows, []string{
			id, cell(number), string(task.Priority), cell(task.AgentModel), cell(persona), cell(executor), cell(after), cell(task.Title), cell(scope),
		})
	}
	leaveOut := func(heading string) {
		column := slices.Index(headings, heading)
		headings = slices.Delete(headings, column, column+1)
		for i, row := range rows {
			rows[i] = slices.Delete(row, column, column+1)
		}
	}
	if !anyPersona {
		leaveOut("PERSONA")
	}
	if !slices.ContainsFunc(sprint.Tasks, func(task *ops.Task) bool { return task.Executor != "" }) {
		leaveOut("EXECUTOR")
	}
	if !anyOtherNumber {
		leaveOut("#")
	}
	out.table(headings, rows, len(headings)-2, len(headings)-1)
}

func modeFlag() cli.Flag {
	return stringFlag("mode", "plan in `MODE` structured (as written), ai (by the agent) or auto")
}

func readMode(in *input) (string, error) { return in.choice("mode", "structured", "ai", "auto") }
