package ops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// BriefedTask is one task of a briefing.
type BriefedTask struct {
	Mention
	Size     state.Size      `json:"size"`
	Unread   bool            `json:"unread"`
	Concerns []state.Concern `json:"concerns"`
	// Obstacle says why work that has passed is not among what the briefing offers to land.
	Obstacle string `json:"obstacle,omitempty"`
	// Excepted says why it is left out by the user's own choice, of this task or of one that it needs.
	Excepted string `json:"excepted,omitempty"`
	// FittedTo names the tasks and the branch to whose work this task's was fitted.
	FittedTo []string `json:"fittedTo,omitempty"`
	Gaps

	Task *Task `json:"-"`
	// Work is nil if the task has none that stands still.
	Work *Review `json:"-"`
}

// Gaps are the ways in which a task's diff may mislead, as its own review has them.
type Gaps struct {
	Hidden   []string         `json:"hidden,omitempty"`
	Unsaved  []gitops.Unsaved `json:"unsaved,omitempty"`
	Prepared []string         `json:"prepared,omitempty"`
	Mixed    bool             `json:"mayIncludeOthers,omitempty"`
}

func (g Gaps) reasons() (reasons []string) {
	if count := len(g.Hidden) + len(g.Unsaved); count > 0 {
		reasons = append(reasons, say("its diff lacks %d file(s)", count))
	}
	if g.Mixed {
		reasons = append(reasons, say("its diff may include others' work"))
	}
	return reasons
}

func briefedTask(task *Task, work *runner.Review, obstacle string) *BriefedTask {
	briefed := &BriefedTask{
		Mention: Mention{ID: task.ID, Title: task.Title, Standing: task.Standing, Why: task.Why},
		Size:    task.Size, Unread: task.IsUnread(), Concerns: state.OrEmpty(work.Concerns),
		Obstacle: obstacle, FittedTo: task.FittedTo(), Task: task,
	}
	if work.Report != nil {
		briefed.Work = &Review{Task: task, Review: work}
		briefed.Gaps = Gaps{Hidden: work.Hidden, Unsaved: work.Unsaved, Prepared: work.Prepared, Mixed: work.Mixed}
	}
	return briefed
}

// FittedTo names the tasks and the branch to whose work the task's was fitted, so that they can land together.
func (t *Task) FittedTo() (names []string) {
	for _, resolution := range t.Lineage.Resolutions {
		if resolution.After.Tree == "" {
			continue
		}
		if len(resolution.With) == 0 {
			names = append(names, t.Target)
		}
		for _, id := range resolution.With {
			names = append(names, string(id))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// IsOver is true for work that has landed, is published or was put away, unless it would still land with its sprint.
func (t *BriefedTask) IsOver() bool {
	if t.Standing == Published {
		return !t.Unread
	}
	return t.Standing == Landed || t.Standing == Closed && (t.Task.SprintID == "" || !landsWithSprint(t.Task))
}

// decision says what the user has to judge about the task, if anything.
func (t *BriefedTask) decision(together *Together) string {
	if t.IsOver() || t.Standing == Failed || t.Standing == Working || t.Standing == Waiting {
		return ""
	}
	var reasons []string
	if t.Standing == NeedsYou {
		reasons = append(reasons, t.Why)
	} else if t.Obstacle != "" {
		reasons = append(reasons, cmp.Or(together.clashInShort(t.ID), t.Obstacle))
	}
	if t.Task.NeedsVerify() || t.Task.Evidence == nil {
		reasons = append(reasons, kindsOf(t.Concerns)...)
	} else {
		reasons = append(reasons, reservations(t.withPresentConcerns())...)
	}
	reasons = append(reasons, t.reasons()...)
	if count := len(t.Task.Assumptions); count > 0 {
		reasons = append(reasons, say("it rests on %d assumption(s)", count))
	}
	return strings.Join(reasons, "; ")
}

// withPresentConcerns is the task's record with its review's concerns, since commits can change while the verdict holds.
func (t *BriefedTask) withPresentConcerns() *state.Task {
	task := *t.Task.Task
	if t.Work != nil {
		task.Evidence = new(*task.Evidence)
		task.Evidence.Concerns = t.Concerns
	}
	return &task
}

// inReadingOrder puts first what most needs a reader's attention.
func inReadingOrder(tasks []*BriefedTask) []*BriefedTask {
	rank := func(task *BriefedTask) int {
		tests := []bool{
			!task.IsOver() && len(task.Concerns) > 0,
			task.decision(nil) != "",
			!task.IsOver() && task.Task.Passed(),
			task.Standing == Failed,
			!task.IsOver(),
			true,
		}
		return slices.Index(tests, true)
	}
	sorted := append([]*BriefedTask{}, tasks...)
	slices.SortStableFunc(sorted, func(a, b *BriefedTask) int { return cmp.Compare(rank(a), rank(b)) })
	return sorted
}
