package show

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// BriefedTask is what stands before the diff of one of a briefing's tasks. It says what [ReviewSummary] says, in
// the same order, but is silent about what went well. It quotes none of the lines that are inDiff.
func BriefedTask(s Style, briefed *ops.BriefedTask, inDiff []string) string {
	task := briefed.Task
	quotes := quotesOf(s, inDiff)
	facts := Standing(s, task.Standing)
	if task.Standing == ops.Passed && !task.Verified {
		facts += ", " + s.Text("unverified")
	}
	if task.Size.Files > 0 {
		facts += ", " + Size(s, task.Size)
	}
	block := s.Bold(s.Text("task %s: %s", task.ID, task.Title)) + " [" + facts + "]\n"
	block += askedInShort(s, quotes.without(promptOf(task))) + quotes.withoutLong(Account(s, task))
	if task.Standing != ops.Passed && task.Standing != ops.Failed && !slices.Contains(task.Reasons(), task.Why) {
		block += Bullets(s, task.Why)
	}
	block += problems(s, briefed, quotes) + Bullets(s, briefed.Obstacle) + fitted(s, task) + OnForge(s, task)
	if task.Advice != "" {
		block += "  " + Hint(s, "%v", task.Advice)
	}
	if briefed.Work == nil {
		return block
	}
	block += Gaps(s, briefed.Work)
	if briefed.Work.SinceLast {
		block += "  " + s.Dim(s.Text("this is only what has changed since you read it")) + "\n"
	}
	for _, commit := range briefed.Work.Commits {
		block += "  " + commitLine(s, commit.ID, commit.Subject)
		block += quote(s, s.Dim("  |"), strings.Join(strings.Fields(quotes.withoutLong(commit.Body)), " "))
	}
	if task.Standing != ops.Failed || task.ProposesMessage() {
		block += CommitMessage(s, task)
	}
	return block
}

// problems is all that speaks against the work.
func problems(s Style, briefed *ops.BriefedTask, quotes quotes) (block string) {
	task := briefed.Task
	for _, reason := range task.Reasons() {
		for _, blocker := range task.Blockers() {
			reason = strings.Replace(reason, blocker.Text, quotes.withoutLong(blocker.Text), 1)
		}
		block += Bullets(s, reason)
	}
	if run := task.LastRun(); run != nil && run.Failure != nil && task.Problem != "" {
		block += outputEnd(s, quotes.without(run.Failure.Output))
	}
	block += warnings(s, RunWarnings(task))
	if evidence := task.Evidence; evidence != nil {
		if i := slices.IndexFunc(evidence.Checks, func(check state.CheckResult) bool { return !check.Passed }); i >= 0 {
			block += outputEnd(s, quotes.without(evidence.Checks[i].Output))
		}
		if evidence.Proof != "" && evidence.Proof != state.ProofFails {
			block += "  " + Proof(s, evidence.Proof)
		}
		if evidence.Opinion != nil && evidence.Opinion.Problem != "" {
			block += "  " + Warning(s, "not reviewed: %v", evidence.Opinion.Problem)
		}
		block += warnings(s, evidence.Warnings)
	}
	for _, note := range task.Comments {
		if note.Severity == state.SeverityNote {
			note.Text = quotes.withoutLong(note.Text)
			block += reviewersNote(s, note)
		}
	}
	for _, concern := range briefed.Concerns {
		if concern.Kind != state.ConcernTestEdit { // the reasons have named those
			concern.Text = quotes.withoutCited(concern.Text)
			block += "  " + Concern(s, concern)
		}
	}
	return block
}

// outputEnd is the last lines of a program's output, where it usually says what went wrong.
func outputEnd(s Style, output string) string {
	const most = 4
	lines := slices.DeleteFunc(strings.Split(term.SafeBlock(output), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if left := len(lines) - most; left > 1 {
		lines = append([]string{s.Text("[%d lines before these are in the task's own review]", left)}, lines[left:]...)
	}
	for i, line := range lines {
		lines[i] = term.Truncate(line, 200)
	}
	return Output(s, strings.Join(lines, "\n"))
}
