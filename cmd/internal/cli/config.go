package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state/config"
)

func configCommand() command {
	return command{
		name: "config", group: groupProject,
		summary: "show the settings, and where each came from",
		example: "config",
		run: func(s *session) error {
			settings, err := s.settings()
			if err != nil {
				return err
			}
			return s.result(settings.Resolved(s.runner.Home), func() { s.showSettings(settings.Settings()) })
		},
		subcommands: []command{
			{
				name: "get", args: "KEY", least: 1, most: 1,
				summary: "print one setting", example: "config get task_timeout", run: runConfigGet,
			},
			{
				name: "set", args: "KEY VALUE", least: 2, most: 2,
				summary: "write one setting to .deckent/config.json", example: `config set checks.test "go test ./..."`, run: runConfigSet,
			},
		},
	}
}

func (s *session) settings() (*config.Config, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	return r.Settings()
}

func (s *session) showSettings(settings []config.Setting) {
	p := s.palette()
	rows := make([][]string, len(settings))
	for i, setting := range settings {
		rows[i] = []string{term.Safe(setting.Key), term.Safe(string(setting.Value)), p.Dim(term.Safe(setting.Source))}
	}
	s.table([]string{"KEY", "VALUE", "FROM"}, -1, rows)
}

func runConfigGet(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	setting, err := r.Setting(s.args[0])
	if err != nil {
		return err
	}
	return s.result(setting, func() { s.say("%s", strings.Trim(string(setting.Value), `"`)) })
}

func runConfigSet(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	setting, err := r.SetSetting(s.args[0], s.args[1])
	if err != nil {
		return err
	}
	return s.result(setting, func() { s.say("%s = %s", setting.Key, string(setting.Value)) })
}

func trustCommand() command {
	return command{
		name: "trust", group: groupProject,
		summary: "accept the commands in this project's configuration",
		details: "Until they are accepted, no worker, check or set-up command starts. Any change to them needs accepting again.",
		example: "trust --dry-run",
		flags:   []cli.Flag{boolFlag("dry-run", "show the commands without accepting them", "n")},
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			trust, err := r.Trust(!s.on("dry-run"))
			if err != nil {
				return err
			}
			return s.result(trust, func() {
				switch {
				case len(trust.Items) == 0 && trust.Accepted:
					s.say("this project's configuration has no command to accept")
				case trust.Accepted:
					s.say("accepted for this repository:")
				default:
					s.say("not accepted yet:")
				}
				for _, item := range trust.Items {
					s.say("  %s", item)
				}
			})
		},
	}
}

func (s *session) confirmTrust(items []string) bool {
	s.progress("This project's configuration would run these on your machine:")
	for _, item := range items {
		s.progress("  %s", item)
	}
	return s.confirm("Accept them?")
}
