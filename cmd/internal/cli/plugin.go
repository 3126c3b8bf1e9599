package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func pluginCommand() command {
	return command{
		name: "plugin", group: groupProject, run: listPlugins,
		summary: "manage the commands that run before and after sprints and tasks",
		example: "plugin list",
		subcommands: []command{{
			name: "install", args: "FOLDER|URL", least: 1, most: 1, run: installPlugin,
			summary: "copy a plugin from a folder or a git URL into .deckent/plugins",
			details: "A plugin is a folder with a manifest.json, such as\n" +
				`  {"name": "log", "version": "1.0", "hooks": {"afterTask": "sh log.sh"}}` + "\n" +
				"The hooks are beforeSprint, beforeTask, afterTask and afterSprint.\n" +
				"None runs until you accept it with 'git deckent trust'.",
			example: "plugin install ../my-plugin",
		}, {
			name: "list", summary: "list the installed plugins and their hooks", example: "plugin list --json", run: listPlugins,
		}, {
			name: "remove", args: "NAME", least: 1, most: 1, run: removePlugin,
			summary: "delete a plugin's folder", example: "plugin remove my-plugin",
		}},
	}
}

func installPlugin(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	out.progress("fetching the plugin")
	installed, err := ops.InstallPlugin(ctx, c, in.args[0])
	if err != nil {
		return err
	}
	defer hintTrust(ctx, c, out)
	return out.result(installed, func() {
		out.say("installed in %s", installed.Dir)
		printPlugin(out, *installed)
	})
}

func removePlugin(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	removed, err := ops.RemovePlugin(ctx, c, in.args[0])
	if err != nil {
		return err
	}
	defer hintTrust(ctx, c, out)
	return out.result(removed, func() { out.say("removed the plugin %s", removed.Name) })
}

func listPlugins(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	plugins, err := ops.ListPlugins(ctx, c)
	if err != nil {
		return err
	}
	return out.result(plugins, func() {
		for _, plugin := range plugins {
			printPlugin(out, plugin)
		}
		if len(plugins) == 0 {
			out.hint("there are no plugins; add one with 'git deckent plugin install FOLDER|URL'")
		} else {
			hintTrust(ctx, c, out)
		}
	})
}

func printPlugin(out *printer, plugin ops.Plugin) {
	out.print(out.style().Bold(term.Safe(strings.TrimSpace(plugin.Name+" "+plugin.Version))) + "\n")
	if plugin.Problem != "" {
		out.say("  broken: %s", plugin.Problem)
	} else if plugin.Description != "" {
		out.say("  %s", plugin.Description)
	}
	for _, hook := range ops.PluginHooks() {
		if command := plugin.Hooks[hook]; command != "" {
			out.say("  %-13s %s", hook+":", command)
		}
	}
}

func hintTrust(ctx context.Context, c *ops.Caller, out *printer) {
	if trust, err := ops.Trust(ctx, c, false); err != nil {
		out.note("%v", err)
	} else if !trust.Accepted {
		out.hint("nothing runs until you accept the project's commands with 'git deckent trust'")
	}
}
