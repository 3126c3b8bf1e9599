package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func projectCommand() command {
	return command{
		name: "project", group: groupWatch,
		summary: "keep the list of repositories that 'web' shows",
		example: "project add ~/code/shop",
		subcommands: []command{{
			name: "add", args: "[PATH]", most: 1, run: addProject,
			summary: "put a repository on the list",
			example: "project add ~/code/shop --name Shop",
			flags:   []cli.Flag{stringFlag("name", "call it `NAME`, and not after its folder")},
		}, {
			name: "list", summary: "list the projects", example: "project list --json", run: listProjects,
		}, {
			name: "remove", args: "NAME|ID|PATH", least: 1, most: 1, run: removeProject,
			summary: "take a project off the list, and leave its repository alone",
			example: "project remove shop",
		}},
	}
}

func addProject(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	entry, err := ops.AddProject(ctx, c, in.flags.String("name"), cmp.Or(in.optionalArg(), "."))
	if err != nil {
		return err
	}
	return out.result(entry, func() { out.say("%s is on the list, at %s", entry.Name, entry.Path) })
}

func listProjects(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	entries, err := ops.ListProjects(ctx, c)
	if err != nil {
		return err
	}
	return out.result(entries, func() {
		if len(entries) == 0 {
			out.hint("there is no project on the list; add this one with 'git deckent project add'")
		}
		var rows [][]string
		for _, entry := range entries {
			rows = append(rows, []string{cell(entry.ID), cell(entry.Name), cell(entry.Path)})
		}
		out.table([]string{"ID", "NAME", "PATH"}, rows, 2)
	})
}

func removeProject(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	entry, err := ops.RemoveProject(ctx, c, in.args[0])
	if err != nil {
		return err
	}
	return out.result(entry, func() { out.say("%s is off the list; %s is untouched", entry.Name, entry.Path) })
}
