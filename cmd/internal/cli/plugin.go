package cli

import (
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/plugin"
)

func pluginCommands() []command {
	return []command{{
		name: "plugin", group: groupProject,
		summary: "manage the commands that run before and after sprints and tasks",
		example: "plugin list",
		run:     listPlugins,
		subcommands: []command{{
			name: "install", args: "FOLDER|URL", least: 1, most: 1,
			summary: "copy a plugin from a folder or a git URL into .deckent/plugins",
			details: "A plugin is a folder with a manifest.json, such as\n" +
				`  {"name": "log", "version": "1.0", "hooks": {"afterTask": "sh log.sh"}}` + "\n" +
				"The hooks are beforeSprint, beforeTask, afterTask and afterSprint.\n" +
				"None runs until you accept it with 'git deckent trust'.",
			example: "plugin install ../my-plugin",
			run:     installPlugin,
		}, {
			name: "list", summary: "list the installed plugins and their hooks", example: "plugin list --json", run: listPlugins,
		}, {
			name: "remove", args: "NAME", least: 1, most: 1,
			summary: "delete a plugin's folder", example: "plugin remove my-plugin", run: removePlugin,
		}},
	}}
}

func installPlugin(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	s.progress("fetching the plugin")
	installed, err := r.InstallPlugin(s.ctx, s.args[0])
	if err != nil {
		return err
	}
	defer s.hintTrust(r)
	return s.result(installed, func() {
		s.say("installed in %s", installed.Dir)
		s.showPlugin(*installed)
	})
}

func removePlugin(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	removed, err := r.RemovePlugin(s.args[0])
	if err != nil {
		return err
	}
	defer s.hintTrust(r)
	return s.result(removed, func() { s.say("removed the plugin %s", removed.Name) })
}

func listPlugins(s *session) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	plugins, err := r.Plugins()
	if err != nil {
		return err
	}
	return s.result(plugins, func() {
		for _, p := range plugins {
			s.showPlugin(p)
		}
		if len(plugins) == 0 {
			s.hint("there are no plugins; add one with 'git deckent plugin install FOLDER|URL'")
		} else {
			s.hintTrust(r)
		}
	})
}

func (s *session) showPlugin(p plugin.Plugin) {
	s.say("%s", styled(s.palette().Bold(s.text("%s", strings.TrimSpace(p.Name+" "+p.Version)))))
	if p.Problem != "" {
		s.say("  broken: %s", p.Problem)
	} else if p.Description != "" {
		s.say("  %s", p.Description)
	}
	for _, hook := range plugin.Hooks() {
		if command := p.Hooks[hook]; command != "" {
			s.say("  %-13s %s", hook+":", command)
		}
	}
}

func (s *session) hintTrust(r *runner.Runner) {
	if trust, err := r.Trust(false); err != nil {
		s.note("%v", err)
	} else if !trust.Accepted {
		s.hint("nothing runs until you accept the project's commands with 'git deckent trust'")
	}
}
