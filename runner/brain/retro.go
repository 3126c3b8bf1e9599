package brain

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/review"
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
	b.optionalStep(id, "the last audit", func() error { return b.auditor(sprint).Audit(ctx, id) })
	var debt memory.DebtCounts
	withOutcome := func(name string, step func(memory.Outcome) error) {
		b.optionalStep(id, name, func() error {
			outcome, err := b.outcome(id, debt)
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
	withOutcome("recording the metrics", func(outcome memory.Outcome) error {
		_, err := b.store.EditSprint(id, func(s *state.Sprint) { s.Metrics = &outcome.Metrics })
		return err
	})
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

func (b *Brain) outcome(id string, debt memory.DebtCounts) (memory.Outcome, error) {
	sprint, err := b.store.Sprint(id)
	if err != nil {
		return memory.Outcome{}, err
	}
	tasks, err := b.store.Tasks(sprint.TaskIDs)
	metrics := CalculateMetrics(sprint, tasks)
	metrics.NewDebtCount = debt.New
	metrics.ResolvedDebtCount = debt.Resolved
	metrics.TotalOpenDebt = debt.Open
	outcome := memory.Outcome{
		SprintID: id, Title: sprint.Title, Metrics: metrics, Violations: sprint.Violations,
		Problems: sprint.Failures, At: time.Now().UTC(),
	}
	if sprint.Combined != nil && sprint.Combined.Problem != "" {
		outcome.Problems = append([]string{sprint.Combined.Problem}, outcome.Problems...)
	}
	for _, task := range tasks {
		result := memory.TaskOutcome{
			ID: task.ID, Title: task.Title, Verdict: finalVerdict(task), Verified: task.Verified, Reasons: task.Reasons(), DebtID: task.DebtID,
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
			result.Model = cmp.Or(run.Model, run.Asked)
			result.Attempts = run.Attempt
			if run.Report.Notes != "" && result.Verdict != state.VerdictDone {
				result.Reasons = append(slices.Clone(result.Reasons), "the worker's notes: "+run.Report.Notes)
			}
		}
		outcome.Tasks = append(outcome.Tasks, result)
	}
	return outcome, err
}

// finalVerdict counts a task that never ran as NO_GO, and one that the user marked done as DONE.
func finalVerdict(task *state.Task) state.Verdict {
	switch {
	case !task.Passed():
		return state.VerdictNoGo
	case task.Verdict.Passed():
		return task.Verdict
	}
	return state.VerdictDone
}

// CalculateMetrics computes a sprint's metrics from its records, other than the
// counts of debt, which are the memory's.
func CalculateMetrics(sprint *state.Sprint, tasks []*state.Task) state.Metrics {
	m := state.Metrics{
		TotalTasks: len(tasks), BoundaryViolations: len(sprint.Violations), ContextLinesUsed: sprint.ContextLines, Usage: sprint.PlanUsage,
	}
	ended := sprint.StartedAt
	for _, task := range tasks {
		switch finalVerdict(task) {
		case state.VerdictNoGo:
			m.NoGoTasks++
		case state.VerdictTechDebt:
			m.TechDebtTasks++
		}
		if task.Evidence != nil && task.Evidence.Coverage != nil {
			m.CoveredTasks++
			m.CoveragePercent += (*task.Evidence.Coverage - m.CoveragePercent) / float64(m.CoveredTasks)
		}
		for _, fix := range fixesOf(task) {
			first := task.Runs[0]
			if run := fix.Runs[0]; run.Asked != first.Asked || run.Agent != first.Agent {
				m.CrossAssignments++
			}
		}
		if run := task.LastRun(); run != nil && run.EndedAt.After(ended) {
			ended = run.EndedAt
		}
		m.Usage = m.Usage.Plus(task.Usage())
	}
	m.CompletedTasks = m.TotalTasks - m.NoGoTasks
	m.DurationMs = ended.Sub(sprint.StartedAt).Milliseconds()
	m.NoGoRate = float64(m.NoGoTasks) / float64(max(m.TotalTasks, 1))
	return m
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
