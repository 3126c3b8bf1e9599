package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func cleanCommand() command {
	return command{
		name: "clean", group: groupReview, args: "[ID...]", most: many,
		summary: "remove the worktrees and branches that are safe to remove",
		details: "With no ID: every finished task whose work has landed, is empty or was marked done.\nWhatever is removed, 'restore' brings back.",
		example: "clean --dry-run",
		flags: []cli.Flag{
			boolFlag("discard", "clean the named tasks despite uncommitted changes or a paused git operation"),
			boolFlag("dry-run", "show what would go, with sizes", "n"),
			boolFlag("purge", "also empty the trash of ignored files for good, and drop the spare checkouts"),
		},
		run: func(s *session) error {
			r, ids, err := s.taskIDs(s.args)
			if err != nil {
				return err
			}
			done, err := r.Clean(s.ctx, ids, runner.CleanOptions{Discard: s.on("discard"), DryRun: s.on("dry-run"), Purge: s.on("purge")})
			if done == nil {
				return err
			}
			if printErr := s.result(done, func() { s.showCleanup(done, len(ids) > 0) }); printErr != nil {
				return printErr
			}
			if !done.DryRun && slices.ContainsFunc(done.Cleaned, func(t runner.CleanedTask) bool { return t.ID == r.Within }) {
				s.hint("the folder that you are in is gone; go to: cd %s", term.ShellQuote(r.Home))
			}
			if len(ids) == 0 || len(done.Kept) == 0 {
				return err
			}
			for _, kept := range done.Kept {
				s.report(kept.Err)
			}
			return statusFailed
		},
	}
}

func (s *session) showCleanup(done *runner.Cleanup, named bool) {
	for _, task := range done.Cleaned {
		switch {
		case done.DryRun:
			s.say("would clean %s (%s): %s", task.ID, term.Bytes(task.Bytes), task.Title)
		case task.Unlanded:
			s.say("cleaned %s; its work has not landed, and is saved: git deckent restore %[1]s", task.ID)
		default:
			s.say("cleaned %s; to undo: git deckent restore %[1]s", task.ID)
		}
		if len(task.Ignored) > 0 {
			s.say("  ignored files, which only the trash keeps: %s", pathList(task.Ignored))
		}
		if len(task.Bulky) > 0 {
			s.say("  these large ignored folders stay in the trash for a week: %s", strings.Join(task.Bulky, ", "))
		}
	}
	for _, task := range done.Kept {
		why := strings.TrimPrefix(s.catalogue().Retell(task.Reason), "task "+string(task.ID)+" ")
		if done.DryRun {
			s.say("would keep %s (%s): %s", task.ID, term.Bytes(task.Bytes), why)
		} else if !named {
			s.say("kept %s: %s", task.ID, why)
		}
	}
	for _, swept := range done.Swept {
		if done.DryRun {
			s.say("would sweep from the trash of %s, after a week: %s", swept.ID, strings.Join(swept.Folders, ", "))
		} else {
			s.say("swept from the trash of %s, after a week: %s", swept.ID, strings.Join(swept.Folders, ", "))
		}
	}
	for _, purged := range done.Purged {
		if done.DryRun {
			s.say("would delete the ignored files of %s: %s", purged.ID, pathList(purged.Files))
		} else {
			s.say("deleted the ignored files of %s: %s", purged.ID, pathList(purged.Files))
		}
	}
	switch {
	case done.FreedBytes > 0 && done.DryRun:
		s.say("would free %s of trash", term.Bytes(done.FreedBytes))
	case done.FreedBytes > 0:
		s.say("freed %s of trash", term.Bytes(done.FreedBytes))
	case len(done.Cleaned)+len(done.Kept) == 0:
		s.say("nothing to clean")
	}
	if done.TrashBytes > 0 {
		s.say("the trash holds %s; 'git deckent clean --purge' empties it", term.Bytes(done.TrashBytes))
	}
	if done.Spares > 0 && done.DryRun {
		s.say("%d spare checkout(s) are kept for new tasks; 'git deckent clean --purge' drops them", done.Spares)
	}
	if !named && len(done.Kept) > 0 {
		s.hint("'git deckent clean ID' removes one anyway, with --discard if it is dirty; 'restore' brings it back")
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

func restoreCommand() command {
	return command{
		name: "restore", group: groupReview, args: "ID", least: 1, most: 1,
		summary: "undo a clean: the same path, files, index and branch",
		example: "restore 1-2",
		run: func(s *session) error {
			_, err := s.change((*runner.Runner).Restore, func(view *runner.View) {
				s.progress("restored task %s as %s", view.ID, view.State)
				if view.State != state.Cleaned && view.Path != "" {
					s.say("%s", view.Path)
				}
			})
			return err
		},
	}
}
