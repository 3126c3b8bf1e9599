package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func analyzeCommand() command {
	return command{
		name: "analyze", group: groupProject,
		summary: "show the project's stack and size, and the settings that suit it",
		details: "It goes by the tracked files, and runs nothing of the project's.",
		example: "analyze --json",
		run: func(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
			analysis, err := ops.Analyze(ctx, c)
			if err != nil {
				return err
			}
			return out.result(analysis, func() { printAnalysis(out, analysis) })
		},
	}
}

func printAnalysis(out *printer, analysis *ops.Analysis) {
	out.print(term.SafeBlock(out.style().Words.Retell(analysis.Summary())) + "\n")
	for _, check := range analysis.Checks {
		out.say("Proposed check: %s = %s", check.Name, check.Command)
	}
	for _, command := range analysis.Setup {
		out.say("Proposed set-up: %s", command)
	}
	suited := analysis.Methodology
	out.say("Suitable mode: %s (%d workers on %s, planned by %s)", suited.Mode, suited.MaxWorkers, suited.DefaultModel, suited.BrainModel)
	out.say("  %v", suited.Reasoning)
	out.say("  Choose it with 'git deckent init --mode %s'.", suited.Mode)
}
