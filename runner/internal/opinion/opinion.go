// Package opinion has a second agent read a task's work. Its findings become
// comments, and can only lower the verdict.
package opinion

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/agents"
	"github.com/git-deckent/git-deckent/runner/internal/concern"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/runner/internal/scratch"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// Consult puts a question to the agent of that name, read-only, in a folder.
type Consult func(ctx context.Context, agent, dir, question string) (answer string, usage state.Usage, err error)

// Round is one occasion on which work may be reviewed.
type Round struct {
	scratch.Pool
	Shell   *step.Shell
	Consult Consult
	// Asked is a reviewer that the user has named for this once. It reads even work that has been read.
	Asked string

	Look      *review.Look
	Work      state.Work
	Checks    []state.CheckResult
	TestEdits *state.TestEdits
}

// Opinion returns what a reviewer makes of the work, or nil if none is wanted. It asks
// only about work that is new. The error is nil unless ctx ended or the store failed.
func (r Round) Opinion(ctx context.Context) (*state.Opinion, error) {
	if err := r.reopenBlockers(); err != nil {
		return nil, err
	}
	task := r.Look.Task
	last := lastReading(task)
	if r.Asked == "" && last != nil && last.Work.Tree == r.Work.Tree && last.Work.Base == r.Work.Base {
		return last, nil
	}
	wanted := cmp.Or(r.Asked, r.Settings.Reviewer, unfinishedReviewer(task))
	if wanted == "" {
		return nil, nil
	}
	change := r.changeSince(ctx, last)
	if change.none && r.Asked == "" {
		return last, nil
	}

	opinion := state.Opinion{Reviewer: wanted, Work: r.Work}
	if wanted == "auto" {
		opinion.Reviewer = cmp.Or(agents.ReviewerOf(r.Settings, workerOf(task)), wanted)
	}
	question, err := r.question(ctx, opinion.Reviewer, change)
	if err != nil {
		return nil, err
	}
	findings, err := r.ask(ctx, &opinion, question)
	if err != nil {
		opinion.Problem = redact.Text(err.Error())
	}
	opinion.At = time.Now().UTC()
	return &opinion, cmp.Or(r.record(context.WithoutCancel(ctx), opinion, findings, change), context.Cause(ctx))
}

// unfinishedReviewer names the one who was asked once, and has either failed or has yet to see its blockers fixed.
func unfinishedReviewer(task *state.Task) string {
	if len(task.Opinions) == 0 {
		return ""
	}
	newest := task.Opinions[len(task.Opinions)-1]
	if newest.Problem != "" || len(task.Blockers()) > 0 {
		return newest.Reviewer
	}
	return ""
}

// change is how the work differs from what was last read, apart from what it has taken in from others.
type change struct {
	none bool
	// reader has read the tree from. It is empty if nobody has.
	reader, from string
}

func (r Round) changeSince(ctx context.Context, last *state.Opinion) change {
	if last == nil {
		return change{}
	}
	read, err := r.Repo.Merge3(ctx, last.Work.Base, r.Work.Base, last.Work.Tree)
	if err != nil {
		return change{} // then all of it is read again
	}
	return change{none: read.Tree == r.Work.Tree, reader: last.Reviewer, from: read.Tree}
}

// workerOf asks the last run, since a task of a sprint need not name its agent.
func workerOf(task *state.Task) string {
	if run := task.LastRun(); run != nil {
		return run.Agent
	}
	return task.Agent
}

// lastReading returns the newest opinion that came to an answer, or nil.
func lastReading(task *state.Task) *state.Opinion {
	for _, opinion := range slices.Backward(task.Opinions) {
		if opinion.Problem == "" {
			return &opinion
		}
	}
	return nil
}

// ask adds what it costs to the opinion. A malformed answer gets one more try.
func (r Round) ask(ctx context.Context, opinion *state.Opinion, question string) ([]finding, error) {
	if !slices.Contains(agents.Installed(r.Settings), opinion.Reviewer) {
		return nil, errors.New(state.Say("the reviewer %s is not installed", opinion.Reviewer).String())
	}
	task := r.Look.Task
	commit, err := r.commitToRead(ctx)
	if err != nil {
		return nil, err
	}
	checkout, err := r.TakeForReading(ctx, task.Root)
	if err != nil {
		return nil, err
	}
	defer checkout.Release()

	r.Shell.Emit(state.EventTool, state.EventParams{Name: "review", Text: "asking " + opinion.Reviewer})
	var malformed error
	for range 2 {
		if err := checkout.Load(ctx, commit, task.Home, task.Dir(), r.Shell); err != nil {
			return nil, err
		}
		answer, usage, err := r.Consult(ctx, opinion.Reviewer, checkout.Dir, withComplaint(question, malformed))
		opinion.Usage = opinion.Usage.Plus(usage)
		if err != nil {
			return nil, err
		}
		var findings []finding
		findings, malformed = parse(answer, checkout.Dir)
		if malformed == nil {
			return findings, nil
		}
	}
	return nil, errors.New(state.Say("the answer of %s was malformed twice: %v", opinion.Reviewer, malformed).String())
}

// commitToRead has the work, but the base's version of each file that an agent obeys or runs.
// The worker must not instruct its own reviewer. The diff still shows what it did to them.
func (r Round) commitToRead(ctx context.Context) (string, error) {
	store := objects.Store{CommonDir: r.Repo.CommonDir}
	changes, err := store.Changes(ctx, r.Work.Base, r.Work.Tree)
	if err != nil {
		return "", err
	}
	atBase := map[string]objects.Entry{}
	for _, change := range changes {
		if concern.SteersAgent(change.Path) || r.isAgentProgram(change.Path) {
			atBase[change.Path] = change.Old
		}
	}
	if len(atBase) == 0 {
		return r.Work.Snapshot, nil
	}
	tree, err := store.With(ctx, r.Work.Tree, atBase)
	if err != nil {
		return "", err
	}
	return r.Repo.CommitTree(ctx, tree, "Work to be reviewed", r.Work.Base)
}

// isAgentProgram reports whether an agent's command names the file, as in ["sh", "tools/review.sh"].
func (r Round) isAgentProgram(file string) bool {
	for _, agent := range r.Settings.Agents {
		if slices.ContainsFunc(agent.Command, func(word string) bool { return path.Clean(word) == file }) {
			return true
		}
	}
	return false
}
