package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func configCommand() command {
	return command{
		name: "config", group: groupProject, run: runConfig,
		summary: "show the settings, and where each came from",
		example: "config",
		subcommands: []command{{
			name: "get", args: "KEY", least: 1, most: 1, run: runConfigGet,
			summary: "print one setting", example: "config get task_timeout",
		}, {
			name: "set", args: "KEY VALUE", least: 2, most: 2, run: runConfigSet,
			summary: "write one setting to .deckent/config.json", example: `config set checks.test "go test ./..."`,
		}},
	}
}

func runConfig(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	resolved, err := ops.GetSettings(ctx, c)
	if err != nil {
		return err
	}
	return out.result(resolved, func() {
		var rows [][]string
		for _, setting := range resolved.Settings {
			rows = append(rows, []string{cell(setting.Key), cell(string(setting.Value)), out.style().Dim(cell(setting.Source))})
		}
		out.table([]string{"KEY", "VALUE", "FROM"}, rows)
	})
}

func runConfigGet(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	setting, err := ops.GetSetting(ctx, c, in.args[0])
	if err != nil {
		return err
	}
	return out.result(setting, func() { out.say("%s", strings.Trim(string(setting.Value), `"`)) })
}

func runConfigSet(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	setting, err := ops.SetSetting(ctx, c, in.args[0], in.args[1])
	if err != nil {
		return err
	}
	return out.result(setting, func() { out.say("%s = %s", setting.Key, string(setting.Value)) })
}
