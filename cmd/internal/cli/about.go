package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/demo"
	"github.com/git-deckent/git-deckent/cmd/internal/install"
	"github.com/git-deckent/git-deckent/state"
)

func versionCommand() command {
	return command{
		name: "version", group: groupProgram,
		summary: "print the version, and the commit that it was built from",
		example: "version",
		run: func(s *session) error {
			build := install.Running()
			return s.result(build, func() { s.say("git-deckent %s", build) })
		},
	}
}

func upgradeCommand() command {
	return command{
		name: "upgrade", group: groupProgram,
		summary: "build the newest version from source, try it, and swap it in",
		details: "It needs Go. Name the source once; it is remembered. If anything fails, the installed program stays as it is.\n" +
			"A packaged install is left to its package manager.",
		example: "upgrade --check --from ../git-deckent",
		flags: []cli.Flag{
			stringFlag("from", "take the `SOURCE` from this folder or git URL, now and later"),
			boolFlag("check", "only say whether the source differs from this program"),
		},
		run: runUpgrade,
	}
}

func runUpgrade(s *session) error {
	program, err := install.Program()
	if err != nil {
		return err
	}
	done, err := install.Upgrade(s.ctx, install.Options{
		Program: program, Installed: install.Running(), From: s.flags.String("from"), Check: s.on("check"),
		Progress: func(m state.Message) { s.progress(m.Format, m.Args...) },
	})
	if err != nil {
		return err
	}
	return s.result(done, func() {
		switch {
		case done.Upgraded != nil:
			s.say("upgraded %s from %s to %s", program, done.Installed, *done.Upgraded)
		case done.UpToDate:
			s.say("git-deckent %s is up to date with %s", done.Installed, done.Source)
		case done.SourceCommit == "":
			s.say("%s has files that are in no commit, so it may differ from git-deckent %s", done.Source, done.Installed)
			s.hint("install it with 'git deckent upgrade'")
		default:
			s.say("%s is at %s, and this is git-deckent %s", done.Source, short(done.SourceCommit), done.Installed)
			s.hint("install it with 'git deckent upgrade'")
		}
	})
}

func demoCommand() command {
	return command{
		name: "demo", group: groupStart,
		summary: "watch a small sprint in a throwaway repository, with no agent, key or network",
		example: "demo",
		run: func(s *session) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			return demo.Run(s.ctx, program, s.stdout, s.palette(), s.language())
		},
	}
}
