package ops

import (
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// Counts says how many tasks have each standing. They add up to the total.
type Counts struct {
	Total     int `json:"total"`
	Waiting   int `json:"waiting"`
	Working   int `json:"working"`
	NeedsYou  int `json:"needsYou"`
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Landed    int `json:"landed"`
	Published int `json:"published"`
	Stopped   int `json:"stopped"`
	Open      int `json:"open"`
	Closed    int `json:"closed"`
}

func countsOf(tasks []*Task) Counts {
	count := map[Standing]int{}
	for _, task := range tasks {
		count[task.Standing]++
	}
	return Counts{
		Total: len(tasks), Waiting: count[Waiting], Working: count[Working], NeedsYou: count[NeedsYou],
		Passed: count[Passed], Failed: count[Failed], Landed: count[Landed], Published: count[Published],
		Stopped: count[Stopped], Open: count[Open], Closed: count[Closed],
	}
}

// countsOfNotPassed is of the tasks that [Tally] does not count as passed.
func countsOfNotPassed(tasks []*Task) Counts {
	return countsOf(slices.DeleteFunc(slices.Clone(tasks), func(task *Task) bool { return task.Status == state.StatusDone }))
}

// Tally is how a sprint has gone so far. Unlike [Counts], it goes by the verdicts, so
// that landing or cleaning a task changes nothing. A task that was marked done has passed.
type Tally struct {
	Total int `json:"total"`
	// Passed includes WithDebt.
	Passed   int `json:"passed"`
	WithDebt int `json:"withDebt"`
	// Duration leaves out the time in which the sprint was idle.
	Duration time.Duration `json:"-"`
	// Usage is that of the planner, the workers and the reviewers.
	Usage state.Usage `json:"usage"`
}

// Tally is the zero value until the sprint is complete.
func (s *SprintRecord) Tally() Tally {
	if s.Metrics == nil {
		return Tally{}
	}
	return tallyOf(s.Sprint, nil)
}

// tallyOf takes a record that [Caller.current] has returned.
func tallyOf(current *state.Sprint, tasks []*Task) Tally {
	m := current.Metrics
	if m == nil {
		var records []*state.Task
		for _, task := range tasks {
			records = append(records, task.Task)
		}
		m = new(brain.CalculateMetrics(current, records))
	}
	return Tally{
		Total: m.TotalTasks, Passed: m.CompletedTasks, WithDebt: m.TechDebtTasks,
		Duration: time.Duration(m.DurationMs) * time.Millisecond, Usage: m.Usage,
	}
}
