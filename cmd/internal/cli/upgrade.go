package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/install"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func upgradeCommand() command {
	return command{
		name: "upgrade", group: groupProgram, run: runUpgrade,
		summary: "build the newest version from source, try it, and swap it in",
		details: "It needs Go. Name the source once; it is remembered. If anything fails, the installed program stays as it is.\n" +
			"A packaged install is left to its package manager.",
		example: "upgrade --check --from ../git-deckent",
		flags: []cli.Flag{
			stringFlag("from", "take the `SOURCE` from this folder or git URL, now and later"),
			boolFlag("check", "only say whether the source differs from this program"),
		},
	}
}

func runUpgrade(ctx context.Context, _ *ops.Caller, in *input, out *printer) error {
	program, err := install.Program()
	if err != nil {
		return err
	}
	done, err := install.Upgrade(ctx, install.Options{
		Program: program, Installed: install.Running(), From: in.flags.String("from"), Check: in.on("check"),
		Progress: func(m state.Message) { out.progress(m.Format, m.Args...) },
	})
	if err != nil {
		return err
	}
	return out.result(done, func() {
		switch {
		case done.Upgraded != nil:
			out.say("upgraded %s from %s to %s", program, done.Installed, *done.Upgraded)
		case done.UpToDate:
			out.say("git-deckent %s is up to date with %s", done.Installed, done.Source)
		case done.SourceCommit == "":
			out.say("%s has files that are in no commit, so it may differ from git-deckent %s", done.Source, done.Installed)
			out.hint("install it with 'git deckent upgrade'")
		default:
			out.say("%s is at %s, and this is git-deckent %s", done.Source, short(done.SourceCommit), done.Installed)
			out.hint("install it with 'git deckent upgrade'")
		}
	})
}
