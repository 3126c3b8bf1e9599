package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func reviewCommand() command {
	return command{
		name: "review", group: groupReview, args: "[ID]", most: 1,
		summary: "show a task's work: all of it, and nothing else",
		details: "With no ID: the task that you stand in, or else the verdicts of the latest sprint.",
		example: "review 1-2 --stat",
		flags: []cli.Flag{
			boolFlag("stat", "leave out the diff"),
			boolFlag("name-only", "print only the changed paths"),
			boolFlag("patch", "print only a patch that 'git apply' takes"),
			boolFlag("from-baseline", "measure from the baseline, with whatever the task has taken in since"),
		},
		run: runReview,
	}
}

func runReview(s *session) error {
	if err := s.exclusive("stat", "name-only", "patch"); err != nil {
		return err
	}
	if err := s.exclusive("patch", "json"); err != nil {
		return err
	}
	r, err := s.open()
	if err != nil {
		return err
	}
	if len(s.args) == 0 && r.Within == "" {
		return s.reviewSprint("")
	} else if len(s.args) == 1 && isSprint(s.args[0]) {
		return s.reviewSprint(s.args[0])
	}
	_, task, err := s.task()
	if err != nil {
		return err
	}
	work, err := r.Review(s.ctx, task, runner.ReviewOptions{FromBaseline: s.on("from-baseline")})
	if err != nil {
		return err
	}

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
	case s.on("patch") && !term.IsTerminal(s.stdout):
		s.writeGaps(s.stderr, s.errPalette(), work)
		return s.pipePatch(work, true, func(patch io.Reader) error {
			_, err := io.Copy(s.stdout, patch)
			return err
		})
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
		options := diffview.Options{Colors: s.diffColors(p)}
		return s.pipePatch(work, false, func(patch io.Reader) error { return diffview.Render(w, patch, options) })
	})
}

func isSprint(name string) bool {
	_, ok := state.SprintNumber(name)
	return ok
}

// pipePatch streams the patch through read, whose error comes first: git fails
// too when the reader has gone.
func (s *session) pipePatch(work *runner.Review, binary bool, read func(io.Reader) error) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(s.runner.Repo.WritePatch(s.ctx, writer, work.Base, work.Tree, binary)) }()
	return read(reader)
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
	if work.Base == work.Baseline {
		field(s.text("Base"), short(work.Base))
	} else {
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
	for _, path := range work.Hidden {
		warn("%s is not in the diff: a new ignore rule hides it", term.QuotePath(path))
	}
	for _, unsaved := range work.Unsaved {
		warn("%s is not in the diff: %s", term.QuotePath(unsaved.Path), unsaved.Reason)
	}
}

func (s *session) writeFiles(w io.Writer, p term.Palette, report *review.Report) {
	if len(report.Files) == 0 {
		fmt.Fprintln(w, s.text("no changes"))
		return
	}
	rows := make([][]string, len(report.Files))
	for i, file := range report.Files {
		name := term.QuotePath(file.Path)
		if file.OldPath != "" {
			name = term.QuotePath(file.OldPath) + " => " + name
		}
		lines := p.Green(fmt.Sprintf("+%d", file.Added)) + " " + p.Red(fmt.Sprintf("-%d", file.Removed))
		if file.Binary {
			lines = s.text("binary")
		}
		if !file.InScope {
			lines += "  " + p.Yellow(s.text("outside the scope"))
		}
		rows[i] = []string{" " + file.Status, name, lines}
	}
	fmt.Fprintln(w, strings.Join(term.Table{Rows: rows, Flex: -1}.Lines(0, p), "\n"))
	fmt.Fprintln(w, " "+s.sizeText(p, report.Size()))
}
