package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"charm.land/huh/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// askInitOptions asks for the options that no flag gave, and then for a yes to all of them.
func askInitOptions(ctx context.Context, c *ops.Caller, user *asker, out *printer, options ops.InitOptions) (ops.InitOptions, error) {
	settings, err := ops.GetSettings(ctx, c)
	if err != nil {
		return options, err
	}
	agents, err := ops.GetAgentChoices(ctx, c)
	if err != nil {
		return options, err
	}
	analysis, err := ops.Analyze(ctx, c)
	if err != nil {
		return options, err
	}

	style := out.style()
	var groups []*huh.Group
	if fields := settingFields(style, &options, settings, agents, analysis.Methodology.Mode); len(fields) > 0 {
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
		fields = append(fields, linesField(style, "Checks", "They judge each task's work. One NAME = COMMAND a line.", &checks).
			Validate(func(text string) error {
				_, err := parseChecks(filledLines(text))
				return err
			}))
	}
	if options.Setup == nil {
		fields = append(fields, linesField(style, "Set-up commands", "They prepare each new worktree. One a line.", &setup))
	}
	fields = append(fields, huh.NewConfirm().Title(style.Text("Write the files, and let these commands run on this machine?")).
		Affirmative(style.Text("Yes")).Negative(style.Text("No")).Value(&agreed))

	err = huh.NewForm(append(groups, huh.NewGroup(fields...))...).WithInput(user.stdin).WithOutput(out.stdout).RunWithContext(ctx)
	switch {
	case errors.Is(err, huh.ErrUserAborted):
		out.progress("interrupted; nothing was written")
		return options, statusInterrupted
	case err != nil:
		return options, err
	case !agreed:
		return options, state.Refuse("nothing was written").WithHint("run 'git deckent init' to start over")
	}
	if options.Setup == nil {
		options.Setup = filledLines(setup)
	}
	if options.Checks == nil {
		options.Checks, err = parseChecks(filledLines(checks))
	}
	return options, err
}

func settingFields(s show.Style, options *ops.InitOptions, settings *config.Resolved, installed ops.AgentChoices, suited string) (fields []huh.Field) {
	if options.Name == "" {
		fields = append(fields, huh.NewInput().Title(s.Text("Project name")).Placeholder(term.Safe(settings.ProjectName)).Value(&options.Name))
	}
	choose := func(title string, value *string, current string, choices []huh.Option[string]) {
		if *value == "" {
			*value = current
			fields = append(fields, huh.NewSelect[string]().Title(s.Text(title)).Value(value).Options(choices...))
		}
	}

	var modes []huh.Option[string]
	for _, name := range []string{"performance", "balanced", "economic", "api"} {
		mode := settings.Modes[name]
		label := s.Text("%-12s %d workers on %s", name, mode.MaxWorkers, mode.DefaultModel)
		if name == suited {
			label += s.Text(", suits this project's size")
		}
		modes = append(modes, huh.NewOption(label, name))
	}
	agents := []huh.Option[string]{huh.NewOption(s.Text("auto (%s)", cmp.Or(installed.Auto, s.Text("none is installed"))), "auto")}
	for _, name := range installed.Names {
		agents = append(agents, huh.NewOption(term.Safe(name), name))
	}
	choose("Mode", &options.Mode, settings.Mode, modes)
	choose("Language", &options.Language, settings.Language, []huh.Option[string]{huh.NewOption("English", "en"), huh.NewOption("Türkçe", "tr")})
	choose("Agent", &options.Agent, settings.Agent, agents)
	return fields
}

// linesField is tall enough to show every proposal, since a yes accepts them all.
func linesField(s show.Style, title, description string, text *string) *huh.Text {
	return huh.NewText().Title(s.Text(title)).Description(s.Text(description)).Lines(strings.Count(*text, "\n") + 2).Value(text)
}

// filledLines never returns nil, which would ask for the proposals.
func filledLines(text string) []string { return state.OrEmpty(nonBlank(strings.Split(text, "\n"))) }
