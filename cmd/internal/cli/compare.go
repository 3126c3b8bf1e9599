package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func compareCommand() command {
	return command{
		name: "compare", group: groupReview, args: "ID...", least: 1, most: many, run: runCompare,
		summary: "rank rival tasks by their evidence, and show how they differ",
		details: "One ID stands for that task and its rivals. They are ranked by their evidence, then by the size of their code, cost and time.",
		example: "compare 0-1 0-3 --diff",
		flags:   []cli.Flag{boolFlag("diff", "show only the diff from one task to another: the two that are named, or the best two")},
	}
}

func runCompare(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if err := in.exclusive("diff", "json"); err != nil {
		return err
	}
	if in.on("diff") && len(in.args) > 2 {
		return usage("--diff takes two tasks, not %d", len(in.args))
	}
	ids, err := ops.FindTaskIDs(ctx, c, in.args)
	if err != nil {
		return err
	}
	comparison, err := ops.Compare(ctx, c, in.args)
	switch {
	case err != nil:
		return err
	case !in.on("diff"):
		return out.result(comparison, func() { printComparison(out, comparison) })
	case len(ids) == 2 && comparison.Ranking[0].Task.ID != ids[0]:
		return showDifference(ctx, c, out, comparison.Ranking[1], comparison.Ranking[0])
	}
	return showDifference(ctx, c, out, comparison.Ranking[0], comparison.Ranking[1])
}

func showDifference(ctx context.Context, c *ops.Caller, out *printer, from, to *ops.Contender) error {
	for _, side := range []*ops.Contender{from, to} {
		if side.Tree == "" {
			return state.Refuse("task %s has no work that can be read", side.Task.ID).WithHint("see where it stands with 'git deckent list --all'")
		}
	}
	if from.Tree == to.Tree {
		out.progress("tasks %s and %s hold the same files", from.Task.ID, to.Task.ID)
		return nil
	}
	if from.Base != to.Base {
		out.note("the two have different bases, and the diff includes what lies between those")
	}
	style := out.style()
	return out.paged(ctx, func(w io.Writer) error {
		fmt.Fprint(w, style.Bold(style.Text("from task %s (-) to task %s (+)", from.Task.ID, to.Task.ID)), "\n\n")
		patch := ops.OpenPatch(ctx, c, ops.Ends{Base: from.Tree, Tree: to.Tree}, false)
		defer patch.Close()
		return show.Diff(ctx, c, style, w, patch)
	})
}

func printComparison(out *printer, comparison *ops.Comparison) {
	style := out.style()
	var rows [][]string
	var tasks []*ops.Task
	for _, contender := range comparison.Ranking {
		rows = append(rows, contenderRow(style, contender))
		tasks = append(tasks, contender.Task)
	}
	printWithReasons(out, show.Table(style, []string{"#", "ID", "AGENT", "STATE", "CHECKS", "CHANGE", "COST", "TIME", "WHY"}, rows, 8), tasks)
	out.say("")
	for i, contender := range comparison.Ranking {
		explainRank(out, contender, tasks[max(i-1, 0)].ID)
	}
	printComparedFiles(out, comparison)

	if slices.ContainsFunc(tasks, func(task *ops.Task) bool { return task.State.Active() }) {
		out.note("some are still running, so the ranking may change")
	} else if best := tasks[0]; best.Size.Files == 0 || !best.Verdict.Passed() {
		out.note("none has passing work")
	}
	out.hintSteps(comparison.Next)
}

func contenderRow(s show.Style, contender *ops.Contender) []string {
	checks := "-"
	if all := contender.ChecksPassed + contender.ChecksFailed; all > 0 {
		checks = fmt.Sprintf("%d/%d", contender.ChecksPassed, all)
	}
	cost := "-"
	if contender.Usage.CostUSD > 0 {
		cost = fmt.Sprintf("$%.2f", contender.Usage.CostUSD)
	} else if tokens := contender.Usage.InputTokens + contender.Usage.OutputTokens; tokens > 0 {
		cost = s.Text("%d tokens", tokens)
	}
	task := contender.Task
	return []string{
		strconv.Itoa(contender.Rank), s.Bold(string(task.ID)), cell(task.Agent), show.Standing(s, task.Standing), checks,
		show.Size(s, task.Size), cost, term.Milliseconds(contender.DurationMs), s.Text("%v", task.Why),
	}
}

// explainRank says why a task comes after the one before, and what the table leaves out.
func explainRank(out *printer, contender *ops.Contender, before state.TaskID) {
	id := contender.Task.ID
	switch contender.Behind {
	case "work":
		out.say("%s is behind %s: it changed nothing", id, before)
	case "checks":
		out.say("%s is behind %s: less is known to pass", id, before)
	case "weakened":
		out.say("%s is behind %s: it weakened a check", id, before)
	case "code":
		out.say("%s is behind %s: it changed only tests", id, before)
	case "proof":
		out.say("%s is behind %s: it has no test that fails without its change", id, before)
	case "concerns":
		out.say("%s is behind %s: it raises more concerns", id, before)
	case "tests":
		out.say("%s is behind %s: it adds no test", id, before)
	case "scope":
		out.say("%s is behind %s: it changed more outside the scope", id, before)
	case "verdict":
		out.say("%s is behind %s: it left technical debt", id, before)
	case "size":
		out.say("%s is behind %s: its change is larger, tests aside", id, before)
	case "cost":
		out.say("%s is behind %s: it cost more", id, before)
	case "time":
		out.say("%s is behind %s: it took longer", id, before)
	}
	if evidence := contender.Task.Evidence; evidence != nil && !contender.Task.Edited {
		if proof := show.Proof(out.style(), evidence.Proof); proof != "" {
			out.print(string(id) + " " + proof)
		}
		for _, concern := range evidence.Concerns {
			out.print(string(id) + " " + show.Concern(out.style(), concern))
		}
	}
	if contender.SameAs != "" {
		out.say("%s holds the same files as %s", id, contender.SameAs)
	}
	if len(contender.OutOfScope) > 0 {
		out.say("%s changed outside the scope: %s", id, strings.Join(contender.OutOfScope, ", "))
	}
	if contender.Task.Edited && contender.Task.Can(ops.ActionVerify) {
		out.say("%s has changed since its verdict; run 'git deckent verify %[1]s'", id)
	} else if contender.Task.ChecksChanged {
		out.say("the checks have changed since the verdict of task %s; 'git deckent verify %[1]s' judges it again", id)
	}
	if contender.Task.Standing == ops.Closed && contender.Task.Can(ops.ActionRestore) {
		out.say("%s is cleaned; 'git deckent restore %[1]s' brings it back", id)
	}
}

// printComparedFiles prints a row for each file, in which a letter stands for a content.
func printComparedFiles(out *printer, comparison *ops.Comparison) {
	if len(comparison.Files) == 0 {
		return
	}
	style := out.style()
	table := show.Table(style, []string{"FILE"}, nil)
	for _, contender := range comparison.Ranking {
		table.Header = append(table.Header, string(contender.Task.ID))
	}
	for _, file := range comparison.Files {
		row := []string{term.QuotePath(file.Path)}
		for _, change := range file.Changes {
			text := "-"
			if change != nil {
				text = fmt.Sprintf("%s %s (%s)", change.Status, show.Lines(style, change.FileChange), variantName(change.Variant))
				text += otherName(style, file.Path, change.FileChange)
			}
			row = append(row, text)
		}
		table.Rows = append(table.Rows, row)
	}
	out.print("\n" + table.Text(0, style.Palette) + style.Dim(style.Text("In a row, the same letter means the same content.")) + "\n")
}

// otherName gives that name of a renamed file which its row does not have.
func otherName(s show.Style, row string, change ops.FileChange) string {
	switch change.OldPath {
	case "":
		return ""
	case row:
		return " " + s.Text("renamed to %s", term.QuotePath(change.Path))
	}
	return " " + s.Text("renamed from %s", term.QuotePath(change.OldPath))
}

// variantName counts a to z, and then aa and on.
func variantName(n int) string {
	if n == 0 {
		return ""
	}
	return variantName((n-1)/26) + string(rune('a'+(n-1)%26))
}
