package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func cleanCommand() command {
	return command{
		name: "clean", group: groupReview, everyday: true, args: "[ID...]", most: many, run: runClean,
		summary: "remove the worktrees and branches that are safe to remove",
		details: "With no ID: every finished task whose work has landed, is empty or was marked done.\nA branch that 'land' made goes too, once all of it is merged.\nWhatever is removed, 'restore' brings back.",
		example: "clean --dry-run",
		flags: []cli.Flag{
			boolFlag("discard", "clean the named tasks despite uncommitted changes, a paused git operation, a failing teardown or work that is stuck in a container"),
			boolFlag("dry-run", "show what would go, with sizes", "n"),
			boolFlag("purge", "also empty the trash of ignored files for good, and drop the spare checkouts"),
		},
	}
}

func runClean(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	place, err := ops.Locate(ctx, c)
	if err != nil {
		return err
	}
	named := len(in.args) > 0
	done, err := ops.Clean(ctx, c, in.args, ops.CleanOptions{Discard: in.on("discard"), DryRun: in.on("dry-run"), Purge: in.on("purge")})
	if done == nil {
		return err
	}
	if err := out.result(done, func() { printCleanup(out, done, named) }); err != nil {
		return err
	}
	for _, task := range done.Cleaned {
		if task.ID == place.Within && !done.DryRun {
			out.hint("the folder that you are in is gone; go to: cd %s", term.ShellQuote(place.Home))
		}
	}
	if named {
		for _, kept := range done.Kept {
			err = out.report(kept.Err)
		}
	}
	return err
}

func printCleanup(out *printer, done *ops.Cleanup, named bool) {
	if !done.DryRun && len(done.Cleaned) > fewTasks {
		printCleanedInShort(out, done)
	} else {
		printEachCleaned(out, done)
	}
	printCleanedBranches(out, done)
	switch {
	case done.DryRun:
		for _, task := range done.Kept {
			out.say("would keep %s (%s): %s", task.ID, term.Bytes(task.Bytes), out.text("%v", task.Reason))
		}
	case !named:
		printKept(out, done)
	}
	printTrash(out, done)
	if !named && len(done.Kept) > 0 {
		out.hint("'git deckent clean ID' removes one anyway, with --discard if it is dirty; 'restore' brings it back")
	}
}

func printEachCleaned(out *printer, done *ops.Cleanup) {
	for _, task := range done.Cleaned {
		switch {
		case done.DryRun:
			out.say("would clean %s (%s): %s", task.ID, term.Bytes(task.Bytes), task.Title)
		case task.Unlanded:
			out.say("cleaned %s; its work has not landed, and is saved: git deckent restore %[1]s", task.ID)
		default:
			out.say("cleaned %s; to undo: git deckent restore %[1]s", task.ID)
		}
		if len(task.Ignored) > 0 {
			out.say("  ignored files, which only the trash keeps: %s", pathList(task.Ignored))
		}
		if len(task.Bulky) > 0 {
			out.say("  these large ignored folders stay in the trash for a week: %s", strings.Join(task.Bulky, ", "))
		}
	}
}

func printCleanedBranches(out *printer, done *ops.Cleanup) {
	for _, branch := range done.Branches {
		if done.DryRun {
			out.say("would remove the merged branch %s", branch.Name)
		} else {
			out.say("removed the merged branch %s, which was at %s", branch.Name, short(branch.Commit))
		}
	}
	for _, branch := range done.KeptBranches {
		if done.DryRun {
			out.say("would keep the branch %s: %s", branch.Name, out.text("%v", branch.Reason))
		} else {
			out.say("kept the branch %s: %s", branch.Name, out.text("%v", branch.Reason))
		}
	}
}

func printTrash(out *printer, done *ops.Cleanup) {
	printSwept(out, done)
	for _, purged := range done.Purged {
		if done.DryRun {
			out.say("would delete the ignored files of %s: %s", purged.ID, pathList(purged.Files))
		} else {
			out.say("deleted the ignored files of %s: %s", purged.ID, pathList(purged.Files))
		}
	}
	switch {
	case done.FreedBytes > 0 && done.DryRun:
		out.say("would free %s of trash", term.Bytes(done.FreedBytes))
	case done.FreedBytes > 0:
		out.say("freed %s of trash", term.Bytes(done.FreedBytes))
	case len(done.Cleaned)+len(done.Kept)+len(done.Branches) == 0:
		out.say("nothing to clean")
	}
	if done.TrashBytes > 0 {
		out.say("the trash holds %s; 'git deckent clean --purge' empties it", term.Bytes(done.TrashBytes))
	}
	if done.Spares > 0 && done.DryRun {
		out.say("%d spare checkout(s) are kept for new tasks; 'git deckent clean --purge' drops them", done.Spares)
	}
}

// pathList names the first of the paths, and counts the rest.
func pathList(paths []string) string {
	const most = 100
	var words []string
	for _, path := range paths[:min(len(paths), most)] {
		words = append(words, term.QuotePath(path))
	}
	if len(paths) > most {
		words = append(words, fmt.Sprintf("+%d", len(paths)-most))
	}
	return strings.Join(words, ", ")
}
