package verdict

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

// Judgement is a verdict with its evidence.
type Judgement struct {
	Verdict  state.Verdict
	Evidence *state.Evidence
}

// Record puts the judgement into the task's record.
func (j Judgement) Record(task *state.Task) {
	task.Verdict = j.Verdict
	task.Evidence = j.Evidence
	task.Verified = j.Evidence != nil && len(j.Evidence.Checks) > 0
}

// IsStale reports whether the task has a verdict that is not about the work that the look shows.
func IsStale(task *state.Task, look *review.Look) bool {
	evidence := task.Evidence
	if evidence == nil {
		return false
	}
	// Choosing the side of a conflict that the worktree already holds changes no file.
	chosenSince := task.Lineage.ChosenAt.After(evidence.JudgedAt)
	return evidence.Work.Tree != look.Tree || evidence.Work.Base != look.Base || chosenSince
}

// Task judges the work that the look shows, and writes the task's result file.
// How the run went, which may be nil, counts only if it left this very tree.
func (j *Judge) Task(ctx context.Context, look *review.Look, run *state.Run) (Judgement, error) {
	reviewer := &review.Reviewer{Repo: j.Repo, Store: j.Store}
	work, err := reviewer.Save(ctx, look)
	if err != nil {
		return Judgement{}, err
	}
	changes, err := j.Repo.Diff(ctx, work.Base, work.Tree)
	if err != nil {
		return Judgement{}, err
	}
	task := look.Task
	facts := Facts{
		Empty:        len(changes) == 0,
		OutOfScope:   review.OutOfScope(changes, task.Scope),
		EnforceScope: j.Settings.Scope == "enforce",
		Threshold:    j.Settings.CoverageThreshold,
	}
	unresolved, err := reviewer.Unresolved(ctx, look)
	if err != nil {
		return Judgement{}, err
	}
	for _, path := range unresolved {
		if slices.ContainsFunc(task.Lineage.Choices, func(c state.Choice) bool { return c.Path == gitops.OwnPath(path) }) {
			facts.Unchosen = append(facts.Unchosen, path)
		} else {
			facts.Unresolved = append(facts.Unresolved, path)
		}
	}
	result := state.TaskResult{TaskID: task.ID, WorkerID: task.AssignedWorker}
	if run != nil && run.Tree == work.Tree {
		facts.Claim = run.Report.SelfAssessment
		result.Notes = run.Report.Notes
		result.DurationMs = run.EndedAt.Sub(run.StartedAt).Milliseconds()
		if run.Failure != nil && run.Failure.Kind != state.FailureCancelled {
			facts.WorkerFailure = run.Failure.Message
		}
	}

	if !facts.Empty && facts.WorkerFailure == "" {
		checked, err := j.Check(ctx, Subject{
			Commit: work.Snapshot, Base: work.Base, Home: task.Home, Root: task.Root, Source: task.Dir(), Only: task.Checks,
		})
		if err != nil {
			return Judgement{}, err
		}
		facts.Checks = checked.Results
		facts.Coverage = checked.Coverage
		facts.CoverageProblem = checked.CoverageProblem
		result.TestsPassed = checked.Passed()
	}
	if err := reviewer.Keep(ctx, work, "judged"); err != nil {
		return Judgement{}, err
	}

	verdict, reasons := Decide(facts)
	slog.Debug("verdict", "task", task.ID, "tree", work.Tree, "verdict", verdict, "reasons", reasons)
	evidence := &state.Evidence{
		Work: work, Checks: state.OrEmpty(facts.Checks), Reasons: reasons, OutOfScope: facts.OutOfScope,
		Coverage: facts.Coverage, Size: review.SizeOf(changes), JudgedAt: time.Now().UTC(),
	}
	for _, change := range changes {
		result.FilesChanged = append(result.FilesChanged, change.Path)
	}
	result.LinesAdded = evidence.Size.Added
	result.LinesRemoved = evidence.Size.Removed
	result.CompletedAt = evidence.JudgedAt
	result.SelfAssessment = facts.Claim
	if facts.Claim == "" {
		result.SelfAssessment = verdict
	}
	if facts.Coverage != nil {
		result.Coverage = *facts.Coverage
	}
	return Judgement{verdict, evidence}, j.Store.WriteResult(result)
}
