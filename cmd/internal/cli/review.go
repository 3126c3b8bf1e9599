package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func reviewCommand() command {
	return command{
		name: "review", group: groupReview, args: "[ID]", most: 1,
		summary: "show a task's work: all of it, and nothing else",
		details: "With no ID: the task that you stand in, or else the verdicts of the latest sprint.\nA review that shows the diff marks the work as seen, for --since-last.",
		example: "review 1-2 --stat",
		flags: []cli.Flag{
			boolFlag("stat", "leave out the diff"),
			boolFlag("name-only", "print only the changed paths"),
			boolFlag("patch", "print only a patch that 'git apply' takes"),
			boolFlag("from-baseline", "measure from the baseline, with whatever the task has taken in since"),
			boolFlag("since-last", "show only what has changed since the work was last seen"),
			boolFlag("mark-seen", "mark the work as seen, also with --stat, --name-only, --patch or --json"),
			boolFlag("peek", "do not mark the work as seen"),
		},
		run: runReview,
	}
}

func runReview(s *session) error {
	if err := cmp.Or(s.exclusive("stat", "name-only", "patch"), s.exclusive("patch", "json"),
		s.exclusive("since-last", "from-baseline"), s.exclusive("mark-seen", "peek")); err != nil {
		return err
	}
	putOffCollecting()
	r, err := s.open()
	if err != nil {
		return err
	}
	if len(s.args) == 0 && r.Within == "" || len(s.args) == 1 && isSprint(s.args[0]) {
		if s.on("since-last") || s.on("mark-seen") {
			return usage("--since-last and --mark-seen need the ID of a task")
		}
		return s.reviewSprint(strings.Join(s.args, ""))
	}
	_, task, err := s.task()
	if err != nil {
		return err
	}
	options := runner.ReviewOptions{FromBaseline: s.on("from-baseline"), SinceLast: s.on("since-last")}
	patch := io.NopCloser(nil)
	defer func() { _ = patch.Close() }()
	if s.on("patch") || !slices.ContainsFunc([]string{"stat", "name-only", "json"}, s.on) {
		options.Ends = func(base, tree string) { patch = s.openPatch(base, tree, s.rawPatch()) }
	}
	work, err := r.Review(s.ctx, task, options)
	if err != nil {
		return err
	}
	if s.on("since-last") && !work.SinceLast {
		s.note("task %s has not been seen before, so this is all of its work", task.ID)
	}
	if err := s.showReview(work, patch); err != nil {
		return err
	}

	if s.on("mark-seen") {
		return r.MarkSeen(s.ctx, work)
	}
	if !slices.ContainsFunc([]string{"peek", "stat", "name-only", "patch", "json"}, s.on) {
		if err := r.MarkSeen(s.ctx, work); err != nil {
			s.note("the work could not be marked as seen: %v", err)
		}
	}
	return nil
}

// rawPatch reports whether the patch goes, byte for byte, to a file or a program.
func (s *session) rawPatch() bool { return s.on("patch") && !term.IsTerminal(s.stdout) }

func (s *session) showReview(work *runner.Review, patch io.Reader) error {
	switch {
	case s.on("json"):
		return s.result(work, nil)
	case s.on("name-only"):
		s.writeGaps(s.stderr, s.errPalette(), work)
		out := bufio.NewWriter(s.stdout)
		for _, file := range work.Files {
			fmt.Fprintln(out, term.QuotePath(file.Path))
		}
		return out.Flush()
	case s.rawPatch():
		s.writeGaps(s.stderr, s.errPalette(), work)
		_, err := io.Copy(s.stdout, patch)
		return err
	}
	p := s.palette()
	return s.paged(func(w io.Writer) error {
		if !s.on("patch") {
			out := bufio.NewWriter(w)
			s.writeSummary(out, p, work)
			if err := out.Flush(); err != nil || s.on("stat") || len(work.Files) == 0 {
				return err
			}
			fmt.Fprintln(w)
		}
		return diffview.Render(w, patch, diffview.Options{Colors: s.diffColors(p)})
	})
}

func isSprint(name string) bool {
	_, ok := state.SprintNumber(name)
	return ok
}

// openPatch starts git on a patch. Closing it early ends git.
func (s *session) openPatch(from, to string, binary bool) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(s.runner.Repo.WritePatch(s.ctx, writer, from, to, binary)) }()
	return reader
}

func (s *session) diffColors(p term.Palette) *diffview.Colors {
	if !p.On {
		return nil
	}
	config, _ := s.runner.Repo.Config(s.ctx)
	return diffview.ColorsFrom(func(slot string) string { return config["color.diff."+slot] })
}

func (s *session) writeSummary(w io.Writer, p term.Palette, work *runner.Review) {
	task := work.Task
	field := func(name, value string) { fmt.Fprintf(w, "%s %s\n", p.Dim(fmt.Sprintf("%-9s", name)), value) }
	fmt.Fprintln(w, p.Bold(s.text("task %s: %s", task.ID, task.Title)))
	standing := stateText(p, task.Task)
	if marks := s.marks(p, task); marks != "-" {
		standing += " (" + marks + ")"
	}
	field(s.text("State"), standing)
	if task.Branch != "" {
		field(s.text("Branch"), s.text("%s, to land on %s", task.Branch, task.Target))
	}
	field(s.text("Baseline"), short(work.Baseline))
	switch {
	case work.SinceLast:
		field(s.text("Base"), s.text("the work as it was last seen"))
	case work.Base == work.Baseline:
		field(s.text("Base"), short(work.Base))
	default:
		field(s.text("Base"), s.text("%s (others' commits since the baseline are left out)", short(work.Base)))
	}
	if len(task.Dependencies) > 0 {
		field(s.text("After"), joinIDs(task.Dependencies, ", "))
	}
	if task.Verdict != "" {
		field(s.text("Verdict"), s.text("%s, of the tree %s", styled(s.verdictText(p, task.Task)), short(task.Evidence.Work.Tree)))
	}
	s.writeFindings(w, p, task.Task)
	s.writeGaps(w, p, work)

	if len(work.Commits) > 0 {
		fmt.Fprintln(w)
	}
	for _, commit := range work.Commits {
		fmt.Fprintln(w, p.Yellow(short(commit.ID)), term.Safe(commit.Subject))
	}
	fmt.Fprintln(w)
	s.writeFiles(w, p, work.Report)
}

// writeGaps warns of every way in which the diff or the verdict is not the whole truth.
func (s *session) writeGaps(w io.Writer, p term.Palette, work *runner.Review) {
	warn := func(format string, args ...any) {
		fmt.Fprintln(w, p.Yellow(s.text("warning:")), s.text(format, args...))
	}
	task := work.Task
	if task.Edited {
		warn("the verdict is stale, because the work has changed since; run 'git deckent verify %s'", task.ID)
	}
	if len(task.StaleOn) > 0 {
		warn("this task is stale, because %s has changed since it was built on", joinIDs(task.StaleOn, ", "))
	}
	if work.Mixed {
		warn("what this task started on conflicts with the target, so the diff may include others' work")
	}
	for _, path := range work.Remerged {
		warn("what was seen of %s conflicts with what the task took in, so its diff runs from that conflict", term.QuotePath(path))
	}
	for _, path := range work.Hidden {
		warn("%s is not in the diff: a new ignore rule hides it", term.QuotePath(path))
	}
	for _, unsaved := range work.Unsaved {
		warn("%s is not in the diff: %s", term.QuotePath(unsaved.Path), unsaved.Reason)
	}
}

func (s *session) linesText(p term.Palette, change gitops.FileChange) string {
	if change.Binary {
		return s.text("binary")
	}
	return p.Green(fmt.Sprintf("+%d", change.Added)) + " " + p.Red(fmt.Sprintf("-%d", change.Removed))
}

func (s *session) writeFiles(w io.Writer, p term.Palette, report *review.Report) {
	if len(report.Files) == 0 && report.SinceLast {
		fmt.Fprintln(w, s.text("no changes since the work was last seen"))
		return
	} else if len(report.Files) == 0 {
		fmt.Fprintln(w, s.text("no changes"))
		return
	}
	rows := make([][]string, len(report.Files))
	for i, file := range report.Files {
		name := term.QuotePath(file.Path)
		if file.OldPath != "" {
			name = term.QuotePath(file.OldPath) + " => " + name
		}
		lines := s.linesText(p, file.FileChange)
		if !file.InScope {
			lines += "  " + p.Yellow(s.text("outside the scope"))
		}
		rows[i] = []string{" " + file.Status, name, lines}
	}
	fmt.Fprintln(w, strings.Join(term.Table{Rows: rows, Flex: -1}.Lines(0, p), "\n"))
	fmt.Fprintln(w, " "+s.sizeText(p, report.Size()))
}
