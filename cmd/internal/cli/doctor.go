package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

func doctorCommand() command {
	return command{
		name: "doctor", group: groupProject, run: runDoctor,
		summary: "check that git, an agent and this project are fit for work",
		details: "It exits 1 if a required check fails. A warning is only advice. Each executor is tried with a real container.",
		example: "doctor",
		flags:   []cli.Flag{boolFlag("fix", "fix a moved repository, a worktree's lost link to git, an unfinished clean or restore, and work left in a container")},
	}
}

func runDoctor(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	examine := ops.Doctor
	if in.on("fix") {
		examine = ops.Repair
	}
	result, err := examine(ctx, c)
	if err != nil {
		return err
	}
	if err := out.result(result, func() { printDoctor(out, result) }); err != nil || result.OK {
		return err
	}
	return statusFailed
}

func printDoctor(out *printer, result *ops.DoctorResult) {
	style := out.style()
	for _, check := range result.Checks {
		mark := style.Green(style.Text("ok  "))
		if !check.Passed && check.Required {
			mark = style.Red(style.Text("FAIL"))
		} else if !check.Passed {
			mark = style.Yellow(style.Text("warn"))
		}
		lines := strings.Split(check.Message, "\n")
		out.say("%s  %-13s  %v", show.Styled(mark), check.Name, lines[0])
		for _, line := range lines[1:] {
			out.say("%21s%v", "", line)
		}
		if check.Hint != "" {
			out.print(strings.Repeat(" ", 21) + show.Hint(style, "%v", check.Hint))
		}
	}
}
