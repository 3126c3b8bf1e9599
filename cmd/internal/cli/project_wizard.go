package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// initWizard asks for the options that no flag gave, and then for a yes to all of them.
func (s *session) initWizard(options project.InitOptions) (project.InitOptions, error) {
	settings, err := s.settings()
	if err != nil {
		return options, err
	}
	analysis, err := s.analyze()
	if err != nil {
		return options, err
	}

	var groups []*huh.Group
	if fields := s.settingFields(&options, settings, analysis.Methodology.Mode); len(fields) > 0 {
		groups = append(groups, huh.NewGroup(fields...))
	}
	var checks string
	for _, check := range analysis.Checks {
		checks += check.Name + " = " + check.Command + "\n"
	}
	setup := strings.Join(analysis.Setup, "\n")
	agreed := true
	var fields []huh.Field
	if options.Checks == nil {
		fields = append(fields, s.linesField("Checks", "They judge each task's work. One NAME = COMMAND a line.", &checks).
			Validate(func(text string) error {
				_, err := parseChecks(text)
				return err
			}))
	}
	if options.Setup == nil {
		fields = append(fields, s.linesField("Set-up commands", "They prepare each new worktree. One a line.", &setup))
	}
	fields = append(fields, huh.NewConfirm().Title(s.text("Write the files, and let these commands run on this machine?")).
		Affirmative(s.text("Yes")).Negative(s.text("No")).Value(&agreed))

	err = huh.NewForm(append(groups, huh.NewGroup(fields...))...).WithInput(s.stdin).WithOutput(s.stdout).RunWithContext(s.ctx)
	switch {
	case errors.Is(err, huh.ErrUserAborted):
		s.progress("interrupted; nothing was written")
		return options, statusInterrupted
	case err != nil:
		return options, err
	case !agreed:
		return options, state.Refuse("nothing was written").WithHint("run 'git deckent init' to start over")
	}
	if options.Setup == nil {
		options.Setup = nonBlank(strings.Split(setup, "\n"))
	}
	if options.Checks == nil {
		options.Checks, err = parseChecks(checks)
	}
	return options, err
}

func (s *session) settingFields(options *project.InitOptions, settings *config.Config, suited string) (fields []huh.Field) {
	if options.Name == "" {
		fields = append(fields, huh.NewInput().Title(s.text("Project name")).Placeholder(term.Safe(settings.ProjectName)).Value(&options.Name))
	}
	choose := func(title string, value *string, current string, choices []huh.Option[string]) {
		if *value == "" {
			*value = current
			fields = append(fields, huh.NewSelect[string]().Title(s.text(title)).Value(value).Options(choices...))
		}
	}

	var modes, agents []huh.Option[string]
	for _, name := range []string{"performance", "balanced", "economic", "api"} {
		mode := settings.Modes[name]
		label := s.text("%-12s %d workers on %s", name, mode.MaxWorkers, mode.DefaultModel)
		if name == suited {
			label += s.text(", suits this project's size")
		}
		modes = append(modes, huh.NewOption(label, name))
	}
	for _, name := range append([]string{"auto"}, slices.Sorted(maps.Keys(settings.Agents))...) {
		if found, err := runner.InstalledAgent(settings, name); name == "auto" {
			agents = append(agents, huh.NewOption(s.text("auto (%s)", cmp.Or(found, s.text("none is installed"))), name))
		} else if err == nil || name == settings.Agent {
			agents = append(agents, huh.NewOption(term.Safe(name), name))
		}
	}
	choose("Mode", &options.Mode, settings.Mode, modes)
	choose("Language", &options.Language, settings.Language, []huh.Option[string]{huh.NewOption("English", "en"), huh.NewOption("Türkçe", "tr")})
	choose("Agent", &options.Agent, settings.Agent, agents)
	return fields
}

// linesField is tall enough to show every proposal, since a yes accepts them all.
func (s *session) linesField(title, description string, text *string) *huh.Text {
	return huh.NewText().Title(s.text(title)).Description(s.text(description)).Lines(strings.Count(*text, "\n") + 2).Value(text)
}

func parseChecks(text string) ([]config.Check, error) {
	checks := []config.Check{}
	for _, line := range nonBlank(strings.Split(text, "\n")) {
		check, err := parseCheck(line)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	return checks, nil
}
