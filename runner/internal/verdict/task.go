package verdict

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/concern"
	"github.com/git-deckent/git-deckent/runner/internal/leak"
	"github.com/git-deckent/git-deckent/runner/internal/opinion"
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
	ApplyBlockers(task) // the user may have dismissed one meanwhile
	closeResolution(task)
}

// RecordFinished is [Judgement.Record] for a task that is not running. One that has failed and passes now is ready for review.
func (j Judgement) RecordFinished(task *state.Task) {
	j.Record(task)
	switch passed := task.Verdict.Passed(); task.State {
	case state.Todo, state.Paused, state.Failed, state.Cancelled, state.WorktreeFailed:
		if passed {
			task.State = state.Review
			task.Problem = ""
		}
	case state.MergeReady:
		if !passed {
			task.State = state.Review
		}
	}
}

// Task judges the work that the look shows, and writes the task's result file.
// How the run went, which may be nil, counts only if it left this very tree. So does what earlier runs reported.
func (j *Judge) Task(ctx context.Context, look *review.Look, run *state.Run) (Judgement, error) {
	reviewer := j.reviewer()
	work, err := reviewer.Save(ctx, look)
	if err != nil {
		return Judgement{}, err
	}
	changes, err := j.Repo.Diff(ctx, work.Base, work.Tree)
	if err != nil {
		return Judgement{}, err
	}
	runs := runsAbout(look.Task, runsWith(look.Task, run), work.Tree)
	if run == nil || run.Tree != work.Tree {
		run = &state.Run{}
	}
	run = new(*run)
	run.Report = StandingReport(runs, work.Tree)
	facts, err := j.factsOf(ctx, look, changes, run)
	if err != nil {
		return Judgement{}, err
	}
	j.addUnfinished(&facts, look.Task, runs, work.Tree)
	evidence := &state.Evidence{Work: work, Checks: []state.CheckResult{}, OutOfScope: facts.OutOfScope, Size: review.SizeOf(changes)}
	readWork := readerOf(ctx, j.Repo, j.Settings, work)
	testsPassed := false
	if !facts.Empty && facts.WorkerFailure == "" {
		testsPassed, err = j.runChecks(ctx, look.Task, readWork, &facts, evidence)
		if err != nil {
			return Judgement{}, err
		}
	}
	found, err := concernsIn(j.Store, j.Settings, work, readWork)
	if err != nil {
		return Judgement{}, err
	}
	dropped, err := concern.DroppedLines(ctx, j.Repo, look.Task.Lineage.Resolutions, work)
	if err != nil {
		return Judgement{}, err
	}
	inCommits, err := concernsInCommits(ctx, reviewer, look, readWork)
	if err != nil {
		return Judgement{}, err
	}
	evidence.Concerns = shortlist(slices.Concat(dropped, found, inCommits), evidence.TestEdits)

	judgement, err := j.decide(ctx, look, facts, evidence)
	if err != nil {
		return Judgement{}, err
	}
	if err := reviewer.Keep(ctx, work, "judged"); err != nil {
		return Judgement{}, err
	}
	if err := keepResolved(ctx, reviewer, look.Task, work); err != nil {
		return Judgement{}, err
	}
	result := resultOf(look.Task, run, judgement, changes)
	result.TestsPassed = testsPassed
	result.Notes = state.AccountsOf(runs).Notes()
	return judgement, j.Store.WriteResult(result)
}

func (j *Judge) reviewer() *review.Reviewer { return &review.Reviewer{Repo: j.Repo, Store: j.Store} }

// factsOf gathers what is known without running anything.
func (j *Judge) factsOf(ctx context.Context, look *review.Look, changes []gitops.FileChange, run *state.Run) (Facts, error) {
	task := look.Task
	facts := Facts{
		Empty:        len(changes) == 0,
		OutOfScope:   review.OutOfScope(changes, task.Scope),
		EnforceScope: j.Settings.Scope == "enforce",
		EnforceTests: j.Settings.TestEdits == "enforce",
		Threshold:    j.Settings.CoverageThreshold,
		Claim:        run.Report.SelfAssessment,
	}
	if run.Failure != nil && run.Failure.Kind != state.FailureCancelled && run.Failure.Kind != state.FailureLost {
		facts.WorkerFailure = run.Failure.Message
	}
	unresolved, err := j.reviewer().Unresolved(ctx, look)
	for _, path := range unresolved {
		if slices.ContainsFunc(task.Lineage.Choices, func(c state.Choice) bool { return c.Path == gitops.OwnPath(path) }) {
			facts.Unchosen = append(facts.Unchosen, path)
		} else {
			facts.Unresolved = append(facts.Unresolved, path)
		}
	}
	return facts, err
}

// runChecks adds to the facts and the evidence what the checks say, and reports whether they passed.
// Work that passes is also tried with the other side's judging files.
func (j *Judge) runChecks(ctx context.Context, task *state.Task, readWork workReader, facts *Facts, evidence *state.Evidence) (passed bool, err error) {
	work := evidence.Work
	subject := Subject{Commit: work.Snapshot, Base: work.Base, Home: task.Home, Root: task.Root, Source: task.Dir(), Only: task.Checks, Tasks: []*state.Task{task}}
	checked, err := j.Check(ctx, subject)
	if err != nil {
		return false, err
	}
	facts.Checks = checked.Results
	facts.Coverage = checked.Coverage
	facts.CoverageProblem = checked.CoverageProblem
	evidence.Checks = checked.Results
	evidence.Coverage = checked.Coverage
	evidence.Image = checked.Image
	if !task.Here && task.Executor == "" { // your environment does not reach a container
		evidence.Warnings = leak.Find(task.Home, checksNamed(j.Settings, task.Checks))
	}
	if soFar, _ := Decide(*facts); !soFar.Passed() || len(checked.Results) == 0 {
		return checked.Passed(), nil
	}

	read, err := readWork()
	if err == nil && j.Settings.TestEdits != "off" {
		evidence.TestEdits, err = j.tryBaseTests(ctx, read, subject)
		facts.TestEdits = evidence.TestEdits
	}
	if err == nil && (j.Settings.ProveTests || task.Rivalry != "" || task.RetryOf != "") {
		evidence.Proof, err = j.prove(ctx, read, subject)
	}
	return true, err
}

// decide has work that would pass read by a reviewer, if one is wanted.
func (j *Judge) decide(ctx context.Context, look *review.Look, facts Facts, evidence *state.Evidence) (Judgement, error) {
	verdict, reasons := Decide(facts)
	evidence.Reasons = reasons
	if verdict.Passed() {
		round := opinion.Round{
			Pool: j.Pool(), Shell: j.Shell, Consult: j.consult, Asked: j.Reviewer,
			Look: look, Work: evidence.Work, Checks: evidence.Checks, TestEdits: evidence.TestEdits,
		}
		var err error
		evidence.Opinion, err = round.Opinion(ctx)
		if err != nil {
			return Judgement{}, err
		}
	}
	evidence.JudgedAt = time.Now().UTC()

	judged, err := j.Store.Task(look.Task.ID)
	if err != nil {
		return Judgement{}, err
	}
	Judgement{verdict, evidence}.Record(judged)
	slog.Debug("verdict", "task", judged.ID, "tree", evidence.Work.Tree, "verdict", judged.Verdict, "reasons", evidence.Reasons)
	return Judgement{judged.Verdict, evidence}, nil
}

func resultOf(task *state.Task, run *state.Run, judgement Judgement, changes []gitops.FileChange) state.TaskResult {
	evidence := judgement.Evidence
	result := state.TaskResult{
		TaskID: task.ID, WorkerID: task.AssignedWorker, LinesAdded: evidence.Size.Added, LinesRemoved: evidence.Size.Removed,
		SelfAssessment: cmp.Or(run.Report.SelfAssessment, judgement.Verdict),
		CompletedAt:    evidence.JudgedAt, DurationMs: run.EndedAt.Sub(run.StartedAt).Milliseconds(),
	}
	for _, change := range changes {
		result.FilesChanged = append(result.FilesChanged, change.Path)
	}
	if evidence.Coverage != nil {
		result.Coverage = *evidence.Coverage
	}
	return result
}
