package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func stateText(p term.Palette, task *state.Task) string {
	name := string(task.State)
	switch task.State {
	case state.Running, state.CreatingWorktree:
		return p.Cyan(name)
	case state.AwaitingInput, state.Paused:
		return p.Yellow(name)
	case state.Failed, state.WorktreeFailed, state.CleanupFailed:
		return p.Red(name)
	case state.Cleaned, state.Cancelled, state.Draft:
		return p.Dim(name)
	}
	return name
}

func (s *session) verdictText(p term.Palette, task *state.Task) string {
	name := string(task.Verdict)
	if task.Verdict.Passed() && !task.Verified {
		return p.Yellow(s.text("%s (unverified)", name))
	}
	switch task.Verdict {
	case state.VerdictDone:
		return p.Green(name)
	case state.VerdictTechDebt:
		return p.Yellow(name)
	case state.VerdictNoGo:
		return p.Red(name)
	}
	return "-"
}

func (s *session) sizeText(p term.Palette, size state.Size) string {
	lines := p.Green(fmt.Sprintf("+%d", size.Added)) + " " + p.Red(fmt.Sprintf("-%d", size.Removed))
	switch size.Files {
	case 0:
		return "-"
	case 1:
		return s.text("1 file %s", styled(lines))
	}
	return s.text("%d files %s", size.Files, styled(lines))
}

func (s *session) usageText(usage state.Usage) string {
	text := s.text("%d tokens in, %d out", usage.InputTokens, usage.OutputTokens)
	if usage.CostUSD > 0 {
		text += fmt.Sprintf(", $%.2f", usage.CostUSD)
	}
	return text
}

// marks lists in a word each what else there is to know about a task.
func (s *session) marks(p term.Palette, view *runner.View) string {
	var marks []string
	if view.Broken != "" {
		marks = append(marks, p.Red(s.text("broken")))
	}
	if view.Landed {
		marks = append(marks, p.Green(s.text("landed")))
	}
	if view.Dirty {
		marks = append(marks, s.text("dirty"))
	}
	if view.Stale {
		marks = append(marks, p.Yellow(s.text("stale")))
	}
	if view.State == state.Todo && len(view.BlockedBy) > 0 {
		marks = append(marks, s.text("blocked by %s", joinIDs(view.BlockedBy, ",")))
	}
	return cmp.Or(strings.Join(marks, ", "), "-")
}

func joinIDs(ids []state.TaskID, between string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, between)
}

func (s *session) taskTable(views []*runner.View) {
	p := s.palette()
	rows := make([][]string, len(views))
	for i, view := range views {
		rows[i] = []string{
			p.Bold(string(view.ID)), stateText(p, view.Task), s.verdictText(p, view.Task),
			s.sizeText(p, view.Size), s.marks(p, view), term.Safe(view.Title),
		}
	}
	s.table([]string{"ID", "STATE", "VERDICT", "CHANGE", "NOTES", "TITLE"}, 5, rows)
}

// writeFindings prints what a reader must know beyond a task's verdict.
func (s *session) writeFindings(w io.Writer, p term.Palette, task *state.Task) {
	for _, reason := range task.Reasons() {
		fmt.Fprintln(w, s.text("  - %v", reason))
	}
	if run := task.LastRun(); run != nil {
		if run.Failure != nil && task.Problem != "" {
			writeIndented(w, p, run.Failure.Output)
		}
		for _, warning := range run.Warnings {
			fmt.Fprintln(w, " ", p.Yellow(s.text("warning:")), s.text("%v", warning))
		}
		if run.Report.Notes != "" {
			fmt.Fprintln(w, s.text("  the worker's notes: %s", run.Report.Notes))
		}
	}
	if task.Evidence == nil {
		return
	}
	for _, check := range task.Evidence.Checks {
		fmt.Fprintln(w, " ", s.checkText(p, check))
		if !check.Passed {
			writeIndented(w, p, check.Output)
		}
	}
	if coverage := task.Evidence.Coverage; coverage != nil {
		fmt.Fprintln(w, s.text("  coverage: %.1f%%", math.Floor(*coverage*10)/10))
	}
}

func (s *session) checkText(p term.Palette, check state.CheckResult) string {
	took := term.Duration(time.Duration(check.DurationMs) * time.Millisecond)
	switch {
	case check.FailsOnBase:
		return p.Red("✗ ") + s.text("check %s failed (%s), and fails on the base too", check.Name, check.Ending)
	case !check.Passed:
		return p.Red("✗ ") + s.text("check %s failed (%s)", check.Name, check.Ending)
	case check.Flaky:
		return p.Yellow("~ ") + s.text("check %s is flaky: it passed only on a retry", check.Name)
	case check.Cached:
		return p.Green("✓ ") + s.text("check %s passed on this tree before", check.Name)
	}
	return p.Green("✓ ") + s.text("check %s passed in %s", check.Name, took)
}

// writeIndented prints the last lines of a program's output.
func writeIndented(w io.Writer, p term.Palette, output string) {
	const shown = 20
	if output == "" {
		return
	}
	lines := strings.Split(term.SafeBlock(output), "\n")
	for _, line := range lines[max(len(lines)-shown, 0):] {
		fmt.Fprintln(w, p.Dim("    |"), line)
	}
}

// showOutcome prints how a task stands after a run or a check, and what to type next.
func (s *session) showOutcome(view *runner.View) {
	p := s.palette()
	s.taskTable([]*runner.View{view})
	s.writeFindings(s.stdout, p, view.Task)
	if usage := view.Usage(); usage != (state.Usage{}) {
		s.say("  %s", styled(p.Dim(s.usageText(usage))))
	}
	for _, request := range view.Pending() {
		s.showRequest(s.stdout, p, request)
	}
	if remedy := runner.Remedy(view.Task); remedy.Format != "" {
		s.hint(remedy.Format, remedy.Args...)
	}
	switch id := view.ID; {
	case view.State == state.AwaitingInput:
		s.hintReply(view.Pending()[0])
	case view.State.Active():
		s.hint("follow it with 'git deckent logs -f %s', or block with 'git deckent wait %[1]s'", id)
	case view.State.Waiting():
		s.hint("it has not run; start it with 'git deckent spawn %s'", id)
	case view.Size.Files > 0:
		s.hint("see the work with 'git deckent review %s'", id)
	case len(view.Runs) > 0:
		s.hint("see what happened with 'git deckent logs %s'", id)
	}
}

// outcome is the exit status for tasks that were run or waited for.
func outcome(tasks ...*state.Task) error {
	var worst error
	for _, task := range tasks {
		if task.State == state.AwaitingInput {
			return statusNeedsHuman
		}
		if task.Status == state.StatusNoGo || task.State.Waiting() {
			worst = statusFailed
		}
	}
	return worst
}
