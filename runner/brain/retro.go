package brain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// runRetrospective writes down how the sprint went. Each step counts the sprint once
// however often it is run, and none keeps the sprint from completing.
func (b *Brain) runRetrospective(ctx context.Context, sprint *state.Sprint) {
	id := sprint.ID
	files := b.files(sprint.Home)
	b.recordPhase(id, state.SprintRetrospective, state.PhaseRetro)
	b.recordTrees(id)
	b.optionalStep(id, "the last audit", func() error { return b.auditor(sprint).Audit(ctx, id) })
	var debt memory.DebtCounts
	withOutcome := func(name string, step func(memory.Outcome) error) {
		b.optionalStep(id, name, func() error {
			outcome, err := b.outcome(ctx, id, debt)
			if err != nil {
				return err
			}
			return step(outcome)
		})
	}
	withOutcome("recording debt", func(outcome memory.Outcome) (err error) {
		debt, err = files.SettleDebt(outcome)
		return err
	})
	withOutcome("recording the metrics", b.recordMetrics)
	withOutcome("recording patterns", files.RecordPatterns)
	withOutcome("writing the sprint log", files.WriteSprintLog)
	withOutcome("writing the retrospective", files.WriteRetrospective)

	b.recordPhase(id, state.SprintRetrospective, state.PhaseDecay)
	b.optionalStep(id, "decay", func() error {
		_, err := files.Decay(id, false)
		return err
	})
	b.recordPhase(id, state.SprintRetrospective, state.PhaseTransition)
	b.optionalStep(id, "updating the managed docs", files.UpdateDocs)
	b.optionalStep(id, "the cleanup", func() error {
		_, err := b.Cleanup(CleanupOptions{})
		return err
	})
}

// amendAbandoned is for a sprint that was complete, was resumed, and has been abandoned. Its log
// still tells of its first end. With metrics in its record again, [Brain.CatchUp] keeps the log true.
func (b *Brain) amendAbandoned(ctx context.Context, sprint *state.Sprint) error {
	files := b.files(sprint.Home)
	outcome, err := b.outcome(ctx, sprint.ID, memory.DebtCounts{}) // catching up counts the debt
	if err != nil {
		return err
	}
	return errors.Join(b.recordMetrics(outcome), files.Amend(outcome), files.UpdateDocs())
}

func (b *Brain) recordMetrics(outcome memory.Outcome) error {
	_, err := b.store.EditSprint(outcome.SprintID, func(s *state.Sprint) {
		s.Metrics = &outcome.Metrics
		s.Verdicts = verdictsOf(outcome)
	})
	return err
}

func (b *Brain) outcome(ctx context.Context, id string, debt memory.DebtCounts) (memory.Outcome, error) {
	sprint, err := b.store.Sprint(id)
	if err != nil {
		return memory.Outcome{}, err
	}
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	metrics := CalculateMetrics(sprint, tasks)
	setDebtCounts(&metrics, debt)
	return b.outcomeOf(ctx, sprint, tasks, metrics), err
}

func (b *Brain) outcomeOf(ctx context.Context, sprint *state.Sprint, tasks []*state.Task, metrics state.Metrics) memory.Outcome {
	outcome := memory.Outcome{
		SprintID: sprint.ID, Title: cmp.Or(sprint.Goal, sprint.Title), Metrics: metrics, Violations: sprint.Violations,
		Problems: sprint.Failures, At: time.Now().UTC(),
	}
	if sprint.Combined != nil && sprint.Combined.Problem != "" {
		outcome.Problems = append([]string{sprint.Combined.Problem}, outcome.Problems...)
	}
	for _, task := range tasks {
		result := b.taskOutcome(ctx, task)
		result.Verdict = verdictIn(sprint, task)
		if result.Ran && sprint.Settings != nil {
			result.Model = runner.ModelOf(sprint.Settings, task)
		}
		outcome.Tasks = append(outcome.Tasks, result)
	}
	return outcome
}

func (b *Brain) taskOutcome(ctx context.Context, task *state.Task) memory.TaskOutcome {
	result := memory.TaskOutcome{
		ID: task.ID, Title: task.Title, Verdict: finalVerdict(task), Verified: task.Verified, Reasons: task.Reasons(), DebtID: task.DebtID,
		Landed: len(task.Lineage.Landed) > 0, ScopeAccepted: b.isScopeAccepted(ctx, task),
	}
	if result.Verdict == state.VerdictTechDebt && task.Evidence.NeedsItsTestEdits() {
		result.NoDebt = len(task.Evidence.Debts()) == 0
		if !result.NoDebt {
			result.Reasons = task.Evidence.Debts()
		}
	}
	if run := task.LastRun(); run != nil {
		result.Ran = true
		result.Agent = run.Agent
		result.Attempts = run.Attempt
		if task.Notes != "" && result.Verdict != state.VerdictDone {
			result.Reasons = append(slices.Clone(result.Reasons), "the worker's notes: "+task.Notes)
		}
	}
	return result
}

// Evaluate applies the rules of a verdict to a task's result. It is what the
// supervisor does with evidence, for results that come from elsewhere.
func Evaluate(result state.TaskResult, scope state.Scope, settings *config.Config) state.Verdict {
	facts := verdict.Facts{
		Empty: len(result.FilesChanged) == 0, Checks: []state.CheckResult{{Name: "tests", Passed: result.TestsPassed}},
		EnforceScope: settings.Scope == "enforce", Threshold: settings.CoverageThreshold, Claim: result.SelfAssessment,
		OutOfScope: slices.DeleteFunc(slices.Clone(result.FilesChanged), func(file string) bool { return review.InScope(file, scope) }),
	}
	if settings.CoverageReport != "" {
		facts.Coverage = &result.Coverage
	}
	judged, _ := verdict.Decide(facts)
	return judged
}
