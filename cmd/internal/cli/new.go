package cli

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func newCommand() command {
	return command{
		name: "new", group: groupTasks, args: "[TITLE]", most: many,
		summary: "make a task with a branch and a worktree for hand work, and print its path",
		example: `new "Try the other parser" --base origin/main`,
		flags:   originFlags(),
		run: func(s *session) error {
			r, origin, scope, err := s.origin()
			if err != nil {
				return err
			}
			task, err := r.New(s.ctx, state.Brief{Title: strings.Join(s.args, " "), Scope: scope}, origin)
			if task == nil {
				return err
			}
			if printErr := s.result(runner.Recorded(task), func() {
				if err == nil {
					s.progress("task %s starts from %s, on the branch %s", task.ID, short(task.Baseline), task.Branch)
					s.say("%s", task.Path)
				}
			}); printErr != nil {
				return printErr
			}
			return err
		},
	}
}

func originFlags() []cli.Flag {
	return append(startingPointFlags(),
		listFlag("after", "start with the work of the task `ID`"),
		stringFlag("from", "take over the work of `BRANCH`"),
		listFlag("scope", "the files and folders, as `PATHS`, that the task may change"))
}

func startingPointFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag("base", "start from `REV`"),
		stringFlag("target", "land on `BRANCH`, not on the current or configured one"),
		boolFlag("with-changes", "start from a snapshot of your uncommitted work"),
	}
}

// origin opens the repository, and reads the originFlags.
func (s *session) origin() (*runner.Runner, runner.Origin, state.Scope, error) {
	origin := runner.Origin{
		Base: s.flags.String("base"), Target: s.flags.String("target"), From: s.flags.String("from"), WithChanges: s.on("with-changes"),
	}
	var scope state.Scope
	var err error
	scope.Directories, scope.FilesWrite, err = directives.SplitScope(s.list("scope"))
	if err != nil {
		return nil, origin, scope, usage("--scope: %v", err)
	}
	r, after, err := s.taskIDs(s.list("after"))
	origin.After = after
	return r, origin, scope, err
}

func warmCommand() command {
	return command{
		name: "warm", group: groupTasks, args: "N", least: 1, most: 1,
		summary: "prepare spare checkouts, so that new tasks start at once",
		details: "A new task takes a spare and writes only the files that differ. 'clean --purge' drops them.",
		example: "warm 4",
		run: func(s *session) error {
			wanted, err := strconv.Atoi(s.args[0])
			if err != nil || wanted < 1 || wanted > config.MaxSpares {
				return usage("N is %q, and must be a number from 1 to %d", s.args[0], config.MaxSpares)
			}
			r, err := s.open()
			if err != nil {
				return err
			}
			var result struct {
				Spares int `json:"spares"`
			}
			result.Spares, err = r.Warm(s.ctx, wanted, func(next int) { s.progress("preparing spare checkout %d of %d", next, wanted) })
			if err != nil {
				return err
			}
			return s.result(result, func() { s.say("%d spare checkout(s) are ready", result.Spares) })
		},
	}
}
