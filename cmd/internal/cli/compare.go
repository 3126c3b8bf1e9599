package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func compareCommand() command {
	return command{
		name: "compare", group: groupReview, args: "ID...", least: 1, most: many,
		summary: "rank rival tasks by their evidence, and show how they differ",
		details: "One ID stands for that task and its rivals. They are ranked by checks, scope, size of change, cost and time.",
		example: "compare 0-1 0-3 --diff",
		flags:   []cli.Flag{boolFlag("diff", "show only the diff from one task to another: the two that are named, or the best two")},
		run: func(s *session) error {
			if err := s.exclusive("diff", "json"); err != nil {
				return err
			}
			if s.on("diff") && len(s.args) > 2 {
				return usage("--diff takes two tasks, not %d", len(s.args))
			}
			r, ids, err := s.taskIDs(s.args)
			if err != nil {
				return err
			}
			comparison, err := r.Compare(s.ctx, ids...)
			switch {
			case err != nil:
				return err
			case !s.on("diff"):
				return s.result(comparison, func() { s.showComparison(comparison) })
			case len(ids) == 2 && comparison.Ranking[0].Task.ID != ids[0]:
				return s.showDifference(comparison.Ranking[1], comparison.Ranking[0])
			}
			return s.showDifference(comparison.Ranking[0], comparison.Ranking[1])
		},
	}
}

func (s *session) showDifference(from, to *runner.Contender) error {
	for _, c := range []*runner.Contender{from, to} {
		if c.Tree == "" {
			return state.Refuse("task %s has no work that can be read", c.Task.ID).WithHint("see why with 'git deckent review %s'", c.Task.ID)
		}
	}
	if from.Tree == to.Tree {
		s.progress("tasks %s and %s hold the same files", from.Task.ID, to.Task.ID)
		return nil
	}
	if from.Base != to.Base {
		s.note("the two have different bases, and the diff includes what lies between those")
	}
	p := s.palette()
	return s.paged(func(w io.Writer) error {
		fmt.Fprint(w, p.Bold(s.text("from task %s (-) to task %s (+)", from.Task.ID, to.Task.ID)), "\n\n")
		options := diffview.Options{Colors: s.diffColors(p)}
		patch := s.openPatch(from.Tree, to.Tree, false)
		defer patch.Close()
		return diffview.Render(w, patch, options)
	})
}

func (s *session) showComparison(comparison *runner.Comparison) {
	p := s.palette()
	ranking := comparison.Ranking
	rows := make([][]string, len(ranking))
	for i, c := range ranking {
		standing := s.verdictText(p, c.Task.Task)
		checks := "-"
		cost := "-"
		if c.Task.Verdict == "" || c.Task.State.Active() {
			standing = stateText(p, c.Task.Task)
		}
		if all := c.ChecksPassed + c.ChecksFailed; all > 0 {
			checks = fmt.Sprintf("%d/%d", c.ChecksPassed, all)
		}
		if c.Usage.CostUSD > 0 {
			cost = fmt.Sprintf("$%.2f", c.Usage.CostUSD)
		} else if tokens := c.Usage.InputTokens + c.Usage.OutputTokens; tokens > 0 {
			cost = s.text("%d tokens", tokens)
		}
		rows[i] = []string{
			strconv.Itoa(c.Rank), p.Bold(string(c.Task.ID)), cmp.Or(term.Safe(c.Task.Agent), "-"), standing, checks,
			s.sizeText(p, c.Task.Size), cost, term.Duration(time.Duration(c.DurationMs) * time.Millisecond),
		}
	}
	s.table([]string{"#", "ID", "AGENT", "VERDICT", "CHECKS", "CHANGE", "COST", "TIME"}, -1, rows)
	fmt.Fprintln(s.stdout)
	for i, c := range ranking {
		s.showStanding(p, c, ranking[max(i-1, 0)])
	}
	s.showComparedFiles(p, comparison)

	switch best := ranking[0].Task; {
	case slices.ContainsFunc(ranking, func(c *runner.Contender) bool { return c.Task.State.Active() }):
		s.note("some are still running, so the ranking may change")
	case best.Size.Files == 0 || !best.Verdict.Passed():
		s.hint("none has passing work; see what happened with 'git deckent logs %s'", best.ID)
	case !slices.ContainsFunc(ranking, func(c *runner.Contender) bool { return c.Task.Landed }):
		s.hint("read the first with 'git deckent review %s', and take it with 'git deckent land %[1]s'", best.ID)
	}
}

// showStanding says why a task comes after the one before, and what the table leaves out.
func (s *session) showStanding(p term.Palette, c, before *runner.Contender) {
	id := c.Task.ID
	other := before.Task.ID
	switch c.Behind {
	case "work":
		s.say("%s is behind %s: it changed nothing", id, other)
	case "checks":
		s.say("%s is behind %s: less is known to pass", id, other)
	case "scope":
		s.say("%s is behind %s: it changed more outside the scope", id, other)
	case "verdict":
		s.say("%s is behind %s: it left technical debt", id, other)
	case "size":
		s.say("%s is behind %s: its change is larger", id, other)
	case "cost":
		s.say("%s is behind %s: it cost more", id, other)
	case "time":
		s.say("%s is behind %s: it took longer", id, other)
	}
	if c.SameAs != "" {
		s.say("%s holds the same files as %s", id, c.SameAs)
	}
	if len(c.OutOfScope) > 0 {
		s.say("%s changed outside the scope: %s", id, strings.Join(c.OutOfScope, ", "))
	}
	if c.Task.Problem != "" {
		s.say("%s: %v", id, c.Task.Problem)
	}
	if c.Task.Edited {
		s.say("%s has changed since its verdict; run 'git deckent verify %[1]s'", id)
	}
	if c.Task.Landed {
		s.say("%s %s", id, styled(p.Green(s.text("has landed"))))
	} else if c.Task.State == state.Cleaned {
		s.say("%s is cleaned; 'git deckent restore %[1]s' brings it back", id)
	}
}

// showComparedFiles prints a row for each file, in which a letter stands for a content.
func (s *session) showComparedFiles(p term.Palette, comparison *runner.Comparison) {
	if len(comparison.Files) == 0 {
		return
	}
	table := term.Table{Header: []string{s.text("FILE")}, Flex: -1}
	for _, c := range comparison.Ranking {
		table.Header = append(table.Header, string(c.Task.ID))
	}
	for _, file := range comparison.Files {
		row := []string{term.QuotePath(file.Path)}
		for _, change := range file.Changes {
			cell := "-"
			if change != nil {
				cell = fmt.Sprintf("%s %s (%s)", change.Status, s.linesText(p, change.FileChange), variantName(change.Variant))
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	fmt.Fprintf(s.stdout, "\n%s\n", strings.Join(table.Lines(0, p), "\n"))
	s.say("%s", styled(p.Dim(s.text("In a row, the same letter means the same content."))))
}

// variantName counts a to z, and then aa and on.
func variantName(n int) string {
	if n == 0 {
		return ""
	}
	return variantName((n-1)/26) + string(rune('a'+(n-1)%26))
}
