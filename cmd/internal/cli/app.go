// Package cli is the command line. It parses, calls and prints; the rules live below it.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/argorder"
)

// The groups in which help lists the commands.
const (
	groupStart   = "Start here"
	groupTasks   = "Run tasks"
	groupAgents  = "Talk to agents"
	groupReview  = "Review and finish"
	groupSprints = "Run sprints"
	groupWatch   = "Watch and connect"
	groupProject = "Set up"
	groupProgram = "This program"
)

var groups = []string{groupStart, groupTasks, groupAgents, groupReview, groupSprints, groupWatch, groupProject, groupProgram}

// many stands for any number of arguments.
const many = -1

// command declares one command. Flags that every command has are added to it.
type command struct {
	name    string
	aliases []string
	group   string
	args    string // as help shows them
	summary string
	details string
	example string
	flags   []cli.Flag
	// least and most bound the number of arguments.
	least, most int
	// takesCommand lets a program and its arguments follow "--".
	takesCommand bool
	hidden       bool
	run          func(*session) error
	subcommands  []command
}

// commands lists every command. Within a group, help keeps this order.
func commands() []command {
	return slices.Concat([]command{
		runCommand(), newCommand(), listCommand(), logsCommand(), waitCommand(), killCommand(), retryCommand(), spawnCommand(),
		pathCommand(), shellCommand(), warmCommand(),
		inboxCommand(), approveCommand(), rejectCommand(), answerCommand(), replyCommand(), chatCommand(),
		reviewCommand(), verifyCommand(), updateCommand(), landCommand(), readyCommand(), doneCommand(), cleanCommand(), restoreCommand(),
		planCommand(), startCommand(), statusCommand(), checkpointCommand(), explainCommand(), cleanupCommand(),
		agentsCommand(), configCommand(), trustCommand(), demoCommand(),
		helpCommand(), completionCommand(), manCommand(), versionCommand(), upgradeCommand(), completeCommand(),
		internalCommand(),
	}, terminalCommands(), serveCommands(), mcpCommands(), conversationCommands(), conflictsCommands(), memoryCommands(), workerCommands(), projectCommands(), skillsCommands(), pluginCommands())
}

// Main runs the command line, and returns the exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once. One that follows within an instant is
	// git passing on the first.
	context.AfterFunc(ctx, func() { time.AfterFunc(500*time.Millisecond, stop) })
	// With a handler, a closed pipe is an error from Write rather than sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	s := &session{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, languages: new(sync.Map)}
	return s.exit(s.dispatch(commands(), args))
}

// Help is ours: the library's would sort the groups by name, and take an argument for a topic.
func init() { cli.HelpFlag = nil }

func (s *session) dispatch(tree []command, args []string) error {
	app := newApp(s, tree)
	args, err := argorder.Reorder(app, args)
	if err != nil {
		return usage("%v", err)
	}
	return app.RunContext(s.ctx, args)
}

func newApp(s *session, tree []command) *cli.App {
	app := &cli.App{
		Name:           "git-deckent",
		HideHelp:       true,
		HideVersion:    true,
		Reader:         s.stdin,
		Writer:         s.stdout,
		ErrWriter:      s.stderr,
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return badFlag(err, rootFlags()) },
		Flags:          rootFlags(),
		// A comma belongs to its value, as in a path; flags that take lists split for themselves.
		DisableSliceFlagSeparator: true,
	}
	app.Action = func(c *cli.Context) error {
		s.flags = c
		switch {
		case c.Args().Present():
			return unknownCommand(c.Args().First(), "", tree)
		case c.Bool("help"):
			return s.showCommands(tree)
		case c.Bool("version"):
			return versionCommand().run(s)
		}
		return s.showOverview()
	}
	for _, declared := range tree {
		app.Commands = append(app.Commands, declared.build(s, ""))
	}
	return app
}

func (d command) build(s *session, parent string) *cli.Command {
	name := parent + d.name
	built := &cli.Command{
		Name: d.name, Aliases: d.aliases, Flags: d.allFlags(), HideHelp: true,
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			s.command = name
			return badFlag(err, d.allFlags())
		},
	}
	built.Action = func(c *cli.Context) error {
		s.command = name
		s.flags = c
		s.args = c.Args().Slice()
		if i := slices.Index(s.args, "--"); i >= 0 && d.takesCommand {
			s.program = s.args[i+1:]
			s.args = s.args[:i]
		} else if i >= 0 {
			s.args = slices.Delete(s.args, i, i+1)
		}
		switch {
		case s.on("help"), d.run == nil && len(s.args) == 0:
			return s.showHelp(topic{d, name})
		case len(d.subcommands) > 0 && d.most == 0 && len(s.args) > 0:
			return unknownCommand(s.args[0], name+" ", d.subcommands)
		case len(s.args) < d.least:
			return usage("'%s' needs %s", name, d.args)
		case d.most != many && len(s.args) > d.most:
			return usage("'%s' does not take the argument %q", name, s.args[d.most])
		}
		if _, err := s.choice("color", "auto", "always", "never"); err != nil {
			return err
		}
		return d.run(s)
	}
	for _, sub := range d.subcommands {
		built.Subcommands = append(built.Subcommands, sub.build(s, name+" "))
	}
	return built
}

func (d command) allFlags() []cli.Flag { return slices.Concat(d.flags, commonFlags()) }

func commonFlags() []cli.Flag {
	return []cli.Flag{jsonFlag(), stringFlag("color", "colour the output: `WHEN` is auto, always or never"), helpFlag()}
}

func rootFlags() []cli.Flag {
	return []cli.Flag{jsonFlag(), boolFlag("version", "print the version"), helpFlag()}
}

func jsonFlag() cli.Flag { return boolFlag("json", "print the result as JSON") }

func helpFlag() cli.Flag { return boolFlag("help", "show help", "h") }

func boolFlag(name, help string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: help, Aliases: aliases, DisableDefaultText: true}
}

func stringFlag(name, help string) cli.Flag { return &cli.StringFlag{Name: name, Usage: help} }

// listFlag may be repeated, and each value may hold several with commas between.
func listFlag(name, help string) cli.Flag { return &cli.StringSliceFlag{Name: name, Usage: help} }
