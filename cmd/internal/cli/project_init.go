package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state/config"
)

func initFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag("name", "the project's `NAME`"),
		stringFlag("mode", "the size of a sprint: `MODE` is performance, balanced, economic or api"),
		stringFlag("language", "`LANGUAGE` is en or tr"),
		stringFlag("agent", "the coding agent's `NAME`, or auto"),
		&cli.StringSliceFlag{Name: "check", Usage: "a check, as `NAME=COMMAND`, in place of the proposed ones"},
		&cli.StringSliceFlag{Name: "setup", Usage: "a `COMMAND` that prepares each worktree, in place of the proposed ones; '' for none"},
		boolFlag("no-checks", "leave the proposed checks out"),
		boolFlag("yes", "take the proposals without asking", "y"),
	}
}

func initCommand() command {
	return command{
		name: "init", group: groupProject,
		summary: "write the project's settings and starter files",
		details: "On a terminal it asks; elsewhere it takes the flags and its own proposals. It keeps what your files say, and commits nothing.\n" +
			"If there are settings already, the flags go to .deckent/config.json.",
		example: `init --yes --mode balanced --check "test=go test ./..."`,
		flags:   initFlags(),
		run: func(s *session) error {
			options, err := s.initOptions()
			if err != nil {
				return err
			}
			result, err := s.initProject(options)
			if err != nil {
				return err
			}
			if err := s.result(result, func() { s.showInit(result) }); err != nil || !result.Changed {
				return err
			}
			s.hint(`try 'git deckent run "WHAT TO DO"', or fill in DIRECTIVES.md for 'git deckent start'`)
			return nil
		},
	}
}

func (s *session) initOptions() (project.InitOptions, error) {
	options := project.InitOptions{
		Name: s.flags.String("name"), Mode: s.flags.String("mode"), Language: s.flags.String("language"), Agent: s.flags.String("agent"),
	}
	if s.on("no-checks") {
		options.Checks = []config.Check{}
	}
	for _, given := range s.flags.StringSlice("check") {
		check, err := parseCheck(given)
		if err != nil {
			return options, usage("--check %v", err)
		}
		options.Checks = append(options.Checks, check)
	}
	if s.flags.IsSet("setup") {
		options.Setup = nonBlank(s.flags.StringSlice("setup"))
	}
	return options, s.exclusive("check", "no-checks")
}

func parseCheck(text string) (config.Check, error) {
	name, command, _ := strings.Cut(text, "=")
	check := config.Check{Name: strings.TrimSpace(name), Command: strings.TrimSpace(command)}
	if len(strings.Fields(name)) != 1 || check.Command == "" {
		return check, usage("%q is not NAME=COMMAND, as in test=make test", text)
	}
	return check, nil
}

// nonBlank never returns nil, which would ask for the proposals.
func nonBlank(texts []string) []string {
	kept := []string{}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// initProject asks what a person is there to answer, and sets the project up.
func (s *session) initProject(options project.InitOptions) (*project.InitResult, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	asking := s.interactive() && !s.on("yes") && !s.on("json")
	if asking && !project.Configured(r) {
		options, err = s.initWizard(options)
		if err != nil {
			return nil, err
		}
	}
	result, err := project.Init(s.ctx, r, options)
	s.languages.Clear() // the wizard may have chosen another
	if err != nil || result.Trusted {
		return result, err
	}
	if asking {
		var declined *config.UntrustedError
		if _, err := r.TrustedSettings(r.Home); !errors.As(err, &declined) {
			result.Trusted = err == nil
			return result, err
		}
	}
	s.note("this project has commands that you have not accepted; read them with 'git deckent trust --dry-run', then run 'git deckent trust'")
	return result, nil
}

func (s *session) showInit(result *project.InitResult) {
	s.showSetupFiles(result.Files)
	if !result.Changed {
		s.say("already set up; nothing was changed")
		return
	}
	for _, check := range result.Checks {
		s.say("check    %s = %s", check.Name, check.Command)
	}
	for _, command := range result.Setup {
		s.say("set-up   %s", command)
	}
}

// onboarding is the JSON of onboard. Outside a working tree it has only the doctor's part.
type onboarding struct {
	Doctor   *project.DoctorResult `json:"doctor"`
	Analysis *analyzer.Analysis    `json:"analysis"`
	Init     *project.InitResult   `json:"init"`
}

func onboardCommand() command {
	return command{
		name: "onboard", group: groupStart,
		summary: "set a project up: doctor, analyze and init, then what to type next",
		details: "It takes the flags of init, and exits 1 if a required check still fails at the end.",
		example: "onboard",
		flags:   initFlags(),
		run:     runOnboard,
	}
}

func runOnboard(s *session) error {
	options, err := s.initOptions()
	if err != nil {
		return err
	}
	section := func(title string, show func()) {
		if !s.on("json") {
			s.say("%s", styled(s.palette().Bold(s.text(title))))
			show()
			s.say("")
		}
	}
	all := onboarding{Doctor: s.doctor(project.Doctor)}
	section("Health", func() { s.showDoctor(all.Doctor) })
	if s.runner != nil && s.runner.Home != "" {
		all.Analysis, err = s.analyze()
		if err != nil {
			return err
		}
		section("This project", func() { s.showAnalysis(all.Analysis) })
		all.Init, err = s.initProject(options)
		if err != nil {
			return err
		}
		section("Set-up", func() { s.showInit(all.Init) })
		all.Doctor = s.doctor(project.Doctor) // init may have mended something, or chosen an agent
	}
	if err := s.result(all, func() { s.showNextSteps(all) }); err != nil || all.Doctor.OK {
		return err
	}
	return statusFailed
}

func (s *session) showNextSteps(all onboarding) {
	s.say("%s", styled(s.palette().Bold(s.text("Next"))))
	for _, check := range all.Doctor.Checks {
		if !check.Passed && (check.Required || check.Name == "trust") {
			s.say("  %s: %v", check.Name, check.Hint)
		}
	}
	s.say("  git deckent demo              see it work, with no agent")
	if all.Init != nil {
		s.say(`  git deckent run "WHAT TO DO"  give one task to an agent`)
		s.say("  git deckent start             run the tasks that you write in DIRECTIVES.md")
	}
}
