package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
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

// action is what a command does: it reads the input, asks ops as the caller, and prints.
type action func(ctx context.Context, c *ops.Caller, in *input, out *printer) error

// command declares one command. Flags that every command has are added to it.
type command struct {
	name    string
	aliases []string
	group   string
	// everyday puts it in the short help.
	everyday bool
	args     string // as help shows them
	summary  string
	details  string
	example  string
	flags    []cli.Flag
	// least and most bound the number of arguments.
	least, most int
	// takesCommand lets a program and its arguments follow "--".
	takesCommand bool
	hidden       bool
	run          action
	subcommands  []command
}

// commands lists every command. Within a group, help keeps this order.
func commands() []command {
	return []command{
		demoCommand(), onboardCommand(),
		runCommand(), newCommand(), listCommand(), logsCommand(), waitCommand(), killCommand(), retryCommand(), spawnCommand(),
		pathCommand(), shellCommand(), warmCommand(),
		inboxCommand(), approveCommand(), rejectCommand(), answerCommand(), replyCommand(), chatCommand(), workerCommand(),
		reviewCommand(), verifyCommand(), updateCommand(), landCommand(), prCommand(), readyCommand(), doneCommand(), cleanCommand(), restoreCommand(),
		commentCommand(), compareCommand(), conflictsCommand(),
		planCommand(), startCommand(), statusCommand(), checkpointCommand(), explainCommand(), cleanupCommand(),
		retroCommand(), historyCommand(), archiveDebtCommand(), docsCommand(),
		dashboardCommand(), attachCommand(), watchCommand(), webCommand(), serveCommand(), projectCommand(), mcpCommand(),
		agentsCommand(), configCommand(), trustCommand(), initCommand(), doctorCommand(), analyzeCommand(), syncCommand(),
		skillsCommand(), pluginCommand(),
		helpCommand(), completionCommand(), manCommand(), versionCommand(), upgradeCommand(),
		completeCommand(), internalCommand(),
	}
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
