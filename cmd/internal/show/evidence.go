package show

import (
	"math"
	"slices"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Findings is what a reader must know beyond a task's standing.
func Findings(s Style, task *ops.Task) string {
	var concerns []state.Concern
	if task.Evidence != nil {
		concerns = task.Evidence.Concerns
	}
	return findings(s, task, warnings(s, RunWarnings(task))+Notes(s, task), concerns)
}

// ReviewFindings is [Findings] with the concerns of the work as it is now, and without what [Account] shows.
func ReviewFindings(s Style, work *ops.Review) string {
	return findings(s, work.Task, warnings(s, RunWarnings(work.Task)), work.Concerns)
}

func warnings(s Style, sentences []string) (block string) {
	for _, sentence := range sentences {
		block += "  " + Warning(s, "%v", sentence)
	}
	return block
}

// findings puts what there is to say of the last run between the reasons and the evidence.
func findings(s Style, task *ops.Task, ofRun string, concerns []state.Concern) string {
	block := Bullets(s, task.Reasons()...)
	if task.Verdict == state.VerdictTechDebt && task.Evidence.NeedsItsTestEdits() {
		block = "  " + Warning(s, "%v", task.Reasons()[0]) + Bullets(s, task.Evidence.Debts()...)
	}
	if run := task.LastRun(); run != nil && run.Failure != nil && task.Problem != "" {
		block += Output(s, run.Failure.Output)
	}
	block += ofRun
	if task.Evidence != nil {
		block += evidence(s, task.Evidence) + opinion(s, task)
	}
	// The reasons have named the test edits.
	for _, concern := range concerns {
		if concern.Kind != state.ConcernTestEdit {
			block += "  " + Concern(s, concern)
		}
	}
	return block
}

func evidence(s Style, evidence *state.Evidence) (block string) {
	for _, check := range evidence.Checks {
		block += "  " + Check(s, check)
	}
	if evidence.Image != "" {
		block += s.Text("  checked in the image %s", term.Safe(evidence.Image)) + "\n"
	}
	if coverage := evidence.Coverage; coverage != nil {
		block += s.Text("  coverage: %.1f%%", math.Floor(*coverage*10)/10) + "\n"
	}
	if edits := evidence.TestEdits; edits != nil && edits.Passed {
		block += "  " + s.Green("✓ ") + s.Text("it also passes with the base's tests and their settings") + "\n"
	} else if edits != nil {
		for _, check := range edits.Checks {
			if !check.Passed {
				line := s.Text("with the base's tests and their settings, check %s fails (%s)", check.Name, check.Ending)
				block += "  " + s.Yellow("✗ ") + line + "\n" + checkOutput(s, check)
			}
		}
	}
	if proof := Proof(s, evidence.Proof); proof != "" {
		block += "  " + proof
	}
	return block + warnings(s, evidence.Warnings)
}

// Proof is a line about how a task's tests fare on the base's code, or nothing if they were not tried.
func Proof(s Style, proof state.Proof) string {
	switch proof {
	case state.ProofFails:
		return s.Green("✓ ") + s.Text("its tests fail without the change") + "\n"
	case state.ProofNothing:
		return s.Yellow("~ ") + s.Text("its tests prove nothing: they pass without the change too") + "\n"
	case state.ProofUnknown:
		return s.Yellow("~ ") + s.Text("its tests could not be proved: the base fails without them too") + "\n"
	}
	return ""
}

// opinion says who has read the work, and lists the notes. The blockers are among the reasons.
func opinion(s Style, task *ops.Task) string {
	read := task.Evidence.Opinion
	switch {
	case read == nil:
		return ""
	case read.Problem != "":
		return "  " + Warning(s, "not reviewed: %v", read.Problem)
	}
	notes := slices.DeleteFunc(slices.Clone(task.Comments), func(c state.Comment) bool { return c.Severity != state.SeverityNote })
	block := ""
	if len(task.Blockers()) == 0 {
		block = "  " + s.Green("✓ ") + s.Text("reviewed by %s, and no blocker is open", read.Reviewer) + "\n"
	}
	for _, note := range notes {
		block += reviewersNote(s, note)
	}
	return block
}

func reviewersNote(s Style, note state.Comment) string {
	return "  " + s.Text("note from %s on %s: %s", note.Author, Place(note.Path, note.Line), term.Truncate(term.Safe(note.Text), 300)) + "\n"
}

// Concern is a line about something in the work that no check can judge.
func Concern(s Style, concern state.Concern) string {
	text := s.Text("%v", concern.Text)
	if concern.Path != "" { // one about a commit's message has none
		text = Place(concern.Path, concern.Line) + ": " + text
	}
	return s.Yellow(s.Text("concern:")) + " " + text + "\n"
}

// Place is a path, with a line unless that is 0.
func Place(path string, line int) string {
	if line == 0 {
		return term.QuotePath(path)
	}
	return term.QuotePath(path) + ":" + strconv.Itoa(line)
}

// Check is a line for how a check ended, and then the output of one that failed.
func Check(s Style, check state.CheckResult) string {
	switch {
	case check.FailsOnBase:
		return s.Red("✗ ") + s.Text("check %s failed (%s), and fails on the base too", check.Name, check.Ending) + "\n" + checkOutput(s, check)
	case !check.Passed:
		return s.Red("✗ ") + s.Text("check %s failed (%s)", check.Name, check.Ending) + "\n" + checkOutput(s, check)
	case check.Flaky:
		return s.Yellow("~ ") + s.Text("check %s is flaky: it passed only on a retry", check.Name) + "\n"
	case check.Cached:
		return s.Green("✓ ") + s.Text("check %s passed on this tree before", check.Name) + "\n"
	}
	return s.Green("✓ ") + s.Text("check %s passed in %s", check.Name, term.Milliseconds(check.DurationMs)) + "\n"
}

func checkOutput(s Style, check state.CheckResult) string {
	if check.OutputFile == "" {
		return Output(s, check.Output)
	}
	return Output(s, check.Output) + "    " + s.Dim(s.Text("the whole output is in %s", term.QuotePath(check.OutputFile))) + "\n"
}
