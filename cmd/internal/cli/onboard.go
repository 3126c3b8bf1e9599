package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// onboarding is the JSON of onboard. Outside a working tree it has only the doctor's part.
type onboarding struct {
	Doctor   *ops.DoctorResult `json:"doctor"`
	Analysis *ops.Analysis     `json:"analysis"`
	Init     *ops.InitResult   `json:"init"`
}

func onboardCommand() command {
	return command{
		name: "onboard", group: groupStart, everyday: true, flags: initFlags(), run: runOnboard,
		summary: "set a project up: doctor, analyze and init, then what to type next",
		details: "It takes the flags of init, and exits 1 if a required check still fails at the end.",
		example: "onboard",
	}
}

func runOnboard(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options, err := readInitOptions(in)
	if err != nil {
		return err
	}
	section := func(title string, printBody func()) {
		if !out.json {
			out.print(out.style().Bold(out.text(title)) + "\n")
			printBody()
			out.say("")
		}
	}
	var all onboarding
	all.Doctor, err = ops.Doctor(ctx, c)
	if err != nil {
		return err
	}
	section("Health", func() { printDoctor(out, all.Doctor) })
	if home, _ := c.Home(); home != "" {
		all.Analysis, err = ops.Analyze(ctx, c)
		if err != nil {
			return err
		}
		section("This project", func() { printAnalysis(out, all.Analysis) })
		all.Init, err = initProject(ctx, c, in, out, options)
		if err != nil {
			return err
		}
		section("Set-up", func() { printInit(out, all.Init) })
		all.Doctor, err = ops.Doctor(ctx, c) // init may have fixed something, or chosen an agent
		if err != nil {
			return err
		}
	}
	if err := out.result(all, func() { printFirstSteps(out, all) }); err != nil || all.Doctor.OK {
		return err
	}
	return statusFailed
}

func printFirstSteps(out *printer, all onboarding) {
	out.print(out.style().Bold(out.text("Next")) + "\n")
	for _, check := range all.Doctor.Checks {
		if !check.Passed && (check.Required || check.Name == "trust") {
			out.say("  %s: %v", check.Name, check.Hint)
		}
	}
	out.say("  git deckent demo              see it work, with no agent")
	if all.Init != nil {
		out.say(`  git deckent run "WHAT TO DO"  give one task to an agent`)
		out.say("  git deckent start             run the tasks that you write in DIRECTIVES.md")
	}
}
