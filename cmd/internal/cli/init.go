package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func initCommand() command {
	return command{
		name: "init", group: groupProject, flags: initFlags(), run: runInit,
		summary: "write the project's settings and starter files",
		details: "On a terminal it asks; elsewhere it takes the flags and its own proposals. It keeps what your files say, and commits nothing.\n" +
			"If there are settings already, the flags go to .deckent/config.json.",
		example: `init --yes --mode balanced --check "test=go test ./..."`,
	}
}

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

func runInit(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	options, err := readInitOptions(in)
	if err != nil {
		return err
	}
	result, err := initProject(ctx, c, in, out, options)
	if err != nil {
		return err
	}
	err = out.result(result, func() { printInit(out, result) })
	if result.Changed && result.Trusted {
		out.hint(`try 'git deckent run "WHAT TO DO"', or fill in DIRECTIVES.md for 'git deckent start'`)
	}
	return err
}

// readInitOptions leaves a list nil to ask for the proposals.
func readInitOptions(in *input) (options ops.InitOptions, err error) {
	options = ops.InitOptions{
		Name: in.flags.String("name"), Mode: in.flags.String("mode"), Language: in.flags.String("language"), Agent: in.flags.String("agent"),
	}
	if in.flags.IsSet("check") || in.on("no-checks") {
		options.Checks, err = parseChecks(in.flags.StringSlice("check"))
	}
	if err != nil {
		return options, usage("--check %v", err)
	}
	if in.flags.IsSet("setup") {
		options.Setup = state.OrEmpty(nonBlank(in.flags.StringSlice("setup")))
	}
	return options, in.exclusive("check", "no-checks")
}

func parseChecks(texts []string) ([]config.Check, error) {
	checks := []config.Check{}
	for _, text := range texts {
		name, command, _ := strings.Cut(text, "=")
		if len(strings.Fields(name)) != 1 || strings.TrimSpace(command) == "" {
			return nil, usage("%q is not NAME=COMMAND, as in test=make test", text)
		}
		checks = append(checks, config.Check{Name: strings.TrimSpace(name), Command: strings.TrimSpace(command)})
	}
	return checks, nil
}

// initProject asks what a person is there to answer, and sets the project up.
func initProject(ctx context.Context, c *ops.Caller, in *input, out *printer, options ops.InitOptions) (*ops.InitResult, error) {
	configured, err := ops.IsConfigured(ctx, c)
	asking := in.user.isThere() && !in.anyOn("yes", "json")
	if err == nil && asking && !configured {
		options, err = askInitOptions(ctx, c, in.user, out, options)
	}
	if err != nil {
		return nil, err
	}
	result, err := ops.Init(ctx, c, options)
	out.languages.Clear() // the wizard may have chosen another
	if err != nil || result.Trusted {
		return result, err
	}
	if asking {
		if err := ops.RequireTrust(ctx, c); ops.CodeOf(err) != errcode.Untrusted {
			result.Trusted = err == nil
			return result, err
		}
	}
	out.note("this project has commands that you have not accepted; read them with 'git deckent trust --dry-run', then run 'git deckent trust'")
	return result, nil
}

func printInit(out *printer, result *ops.InitResult) {
	printWrittenFiles(out, result.Files)
	if !result.Changed {
		out.say("already set up; nothing was changed")
		return
	}
	for _, check := range result.Checks {
		out.say("check    %s = %s", check.Name, check.Command)
	}
	for _, command := range result.Setup {
		out.say("set-up   %s", command)
	}
}
