package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/project"
)

func projectCommands() []command {
	return []command{onboardCommand(), initCommand(), doctorCommand(), analyzeCommand(), syncCommand()}
}

func doctorCommand() command {
	return command{
		name: "doctor", group: groupProject,
		summary: "check that git, an agent and this project are fit for work",
		details: "It exits 1 if a required check fails. A warning is only advice.",
		example: "doctor",
		flags:   []cli.Flag{boolFlag("fix", "fix a moved repository, a worktree's lost link to git, and an unfinished clean or restore")},
		run: func(s *session) error {
			examine := project.Doctor
			if s.on("fix") {
				examine = project.Fix
			}
			result := s.doctor(examine)
			if err := s.ctx.Err(); err != nil {
				return err
			}
			if err := s.result(result, func() { s.showDoctor(result) }); err != nil || result.OK {
				return err
			}
			return statusFailed
		},
	}
}

func (s *session) doctor(examine func(context.Context, *runner.Runner) *project.DoctorResult) *project.DoctorResult {
	r, err := s.open()
	if r == nil {
		return project.DoctorUnopened(s.ctx, err)
	}
	return examine(s.ctx, r)
}

func (s *session) showDoctor(result *project.DoctorResult) {
	p := s.palette()
	for _, check := range result.Checks {
		mark := p.Green(s.text("ok  "))
		if !check.Passed && check.Required {
			mark = p.Red(s.text("FAIL"))
		} else if !check.Passed {
			mark = p.Yellow(s.text("warn"))
		}
		lines := strings.Split(check.Message, "\n")
		s.say("%s  %-13s  %v", styled(mark), check.Name, lines[0])
		for _, line := range lines[1:] {
			s.say("%21s%v", "", line)
		}
		if check.Hint != "" {
			s.say("%21s%s %v", "", styled(p.Dim(s.text("hint:"))), check.Hint)
		}
	}
}

func analyzeCommand() command {
	return command{
		name: "analyze", group: groupProject,
		summary: "show the project's stack and size, and the settings that suit it",
		details: "It goes by the tracked files, and runs nothing of the project's.",
		example: "analyze --json",
		run: func(s *session) error {
			analysis, err := s.analyze()
			if err != nil {
				return err
			}
			return s.result(analysis, func() { s.showAnalysis(analysis) })
		},
	}
}

func (s *session) analyze() (*analyzer.Analysis, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	analysis, err := analyzer.Analyze(s.ctx, r.Repo, r.Home)
	if err == nil && analysis.Size.Files == 0 {
		s.note("no file is tracked yet; 'git add' the project's files to have them looked at")
	}
	return analysis, err
}

func (s *session) showAnalysis(analysis *analyzer.Analysis) {
	s.say("%s", styled(term.SafeBlock(s.catalogue().Retell(analysis.Summary()))))
	for _, check := range analysis.Checks {
		s.say("Proposed check: %s = %s", check.Name, check.Command)
	}
	for _, command := range analysis.Setup {
		s.say("Proposed set-up: %s", command)
	}
	m := analysis.Methodology
	s.say("Suitable mode: %s (%d workers on %s, planned by %s)", m.Mode, m.MaxWorkers, m.DefaultModel, m.BrainModel)
	s.say("  %v", m.Reasoning)
	s.say("  Choose it with 'git deckent init --mode %s'.", m.Mode)
}

func syncCommand() command {
	return command{
		name: "sync", group: groupProject,
		summary: "make CLAUDE.md and AGENTS.md refer to DECKENT.md",
		details: "Each starts with @DECKENT.md afterwards, and keeps the rest of its text. Missing files are created.",
		example: "sync",
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			files, err := project.Sync(r)
			if err != nil {
				return err
			}
			return s.result(files, func() { s.showSetupFiles(files) })
		},
	}
}

func (s *session) showSetupFiles(files []project.File) {
	for _, file := range files {
		if file.Reason == "" {
			s.say("%-8s %s", file.Action, file.Path)
		} else {
			s.say("%-8s %s: %v", file.Action, file.Path, file.Reason)
		}
	}
}
