package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func skillsCommand() command {
	return command{
		name: "skills", group: groupProject, run: runSkills,
		summary: "list the skills that can be added to prompts",
		details: "A skill is a folder under .deckent/skills with a manifest.json and a SKILL.md. " +
			"The list shows which of its files are executable or scripts. That is a static scan: a skill is not isolated.",
		example: "skills --json",
	}
}

func runSkills(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	skills, err := ops.ListSkills(ctx, c)
	if err != nil {
		return err
	}
	return out.result(skills, func() {
		if len(skills) == 0 {
			out.hint("there are no skills; add one as .deckent/skills/NAME/manifest.json and SKILL.md")
			return
		}
		for _, skill := range skills {
			printSkill(out, skill)
		}
		out.note("the files were only scanned; a skill is not isolated, and a worker may run its scripts")
	})
}

func printSkill(out *printer, skill ops.SkillInfo) {
	heading := out.style().Bold(term.Safe(skill.ID))
	if skill.Version != "" {
		heading += " " + term.Safe(skill.Version)
	}
	if !skill.Enabled {
		heading += out.text(" (disabled)")
	}
	out.print(heading + "\n")
	line := func(format string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			out.say(format, text)
		}
	}
	line("  %s", skill.Description)
	line("  triggers:   %s", skill.Triggers...)
	out.say("  files:      %d", skill.Scan.Files)
	line("  executable: %s", skill.Scan.Executables...)
	line("  scripts:    %s", skill.Scan.Scripts...)
	line("  links:      %s", skill.Scan.Links...)
	line("  the scan is incomplete: %s", skill.Scan.Problem)
}
