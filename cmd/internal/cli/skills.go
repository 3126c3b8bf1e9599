package cli

import (
	"strings"

	"github.com/git-deckent/git-deckent/runner"
)

func skillsCommands() []command {
	return []command{{
		name: "skills", group: groupProject,
		summary: "list the skills that can be added to prompts",
		details: "A skill is a folder under .deckent/skills with a manifest.json and a SKILL.md. " +
			"The list shows which of its files are executable or scripts. That is a static scan: a skill is not isolated.",
		example: "skills --json",
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			skills := r.Skills()
			return s.result(skills, func() {
				if len(skills) == 0 {
					s.hint("there are no skills; add one as .deckent/skills/NAME/manifest.json and SKILL.md")
					return
				}
				for _, skill := range skills {
					s.showSkill(skill)
				}
				s.note("the files were only scanned; a skill is not isolated, and a worker may run its scripts")
			})
		},
	}}
}

func (s *session) showSkill(skill runner.SkillInfo) {
	heading := s.palette().Bold(s.text("%s", skill.ID))
	if skill.Version != "" {
		heading += s.text(" %s", skill.Version)
	}
	if !skill.Enabled {
		heading += s.text(" (disabled)")
	}
	s.say("%s", styled(heading))
	line := func(format string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			s.say(format, text)
		}
	}
	line("  %s", skill.Description)
	line("  triggers:   %s", skill.Triggers...)
	s.say("  files:      %d", skill.Scan.Files)
	line("  executable: %s", skill.Scan.Executables...)
	line("  scripts:    %s", skill.Scan.Scripts...)
	line("  links:      %s", skill.Scan.Links...)
	line("  the scan is incomplete: %s", skill.Scan.Problem)
}
