package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// Status is the latest sprint and the tasks outside it, at one moment.
type Status struct {
	state.Dashboard
	// Counts is of the sprint's tasks, and SingleCounts of all others that are not cleaned.
	Counts       Counts      `json:"counts"`
	SingleCounts Counts      `json:"singleCounts"`
	Checkpoint   *Checkpoint `json:"checkpoint,omitempty"`
	Needs        []Need      `json:"needs"`
	Next         []Step      `json:"next"`

	// Record is nil if there is no sprint.
	Record      *SprintRecord `json:"-"`
	SprintTasks []*Task       `json:"-"`
	SingleTasks []*Task       `json:"-"`
	// Earlier has the sprints that some of SingleTasks belong to, newest first.
	Earlier []*EarlierSprint `json:"-"`
	// LiveTasks are all that are not cleaned, in the sprint or not.
	LiveTasks []*Task `json:"-"`
	// BriefAlerts is Alerts for a person to read, with many conflicts folded into a few lines.
	BriefAlerts []state.Alert `json:"-"`
}

// HasConflicts reports whether one of the alerts is about a conflict.
func (s *Status) HasConflicts() bool { return slices.ContainsFunc(s.Alerts, isConflict) }

func isConflict(alert state.Alert) bool { return alert.Source == review.ConflictSource }

// statusFindings is what is known of the latest sprint, its tasks and all other live ones.
type statusFindings struct {
	sprint    *brain.Status
	tasks     []finding
	conflicts []Conflict
	// conflictAlerts is nil until git has been asked.
	conflictAlerts []state.Alert
}

// GetStatus says where the latest sprint and the single tasks stand, and which of them collide.
func GetStatus(ctx context.Context, c *Caller) (*Status, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	found, err := c.readings().status.next(ctx, func(ctx context.Context) (statusFindings, error) {
		sprint, tasks, err := c.readStatus(ctx, b)
		if err != nil {
			return statusFindings{}, err
		}
		answers := c.askGit(ctx, tasks)
		return answers.addTo(sprint, tasks), ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return c.statusFrom(found), nil
}

// readStatus reads the store alone. The tasks are the live ones, and the sprint's cleaned ones.
func (c *Caller) readStatus(ctx context.Context, b *brain.Brain) (*brain.Status, []*state.Task, error) {
	sprint, err := b.Recorded(ctx)
	if err != nil {
		return nil, nil, err
	}
	live, err := liveTasks(ctx, c.runner())
	tasks := slices.Clone(sprint.Tasks)
	for _, task := range live {
		if !isInSprint(sprint, task.ID) {
			tasks = append(tasks, task)
		}
	}
	slices.SortStableFunc(tasks, byID)
	return sprint, tasks, err
}

func isInSprint(sprint *brain.Status, id state.TaskID) bool {
	return sprint.Record != nil && slices.Contains(sprint.Record.TaskIDs, id)
}

func byID(a, b *state.Task) int {
	sprintA, numberA := a.ID.Numbers()
	sprintB, numberB := b.ID.Numbers()
	return cmp.Or(sprintA-sprintB, numberA-numberB)
}

func (c *Caller) statusFrom(found statusFindings) *Status {
	record := found.sprint.Record
	status := &Status{Dashboard: found.sprint.Dashboard, Checkpoint: c.checkpointOf(record), Next: []Step{}}
	for _, task := range c.markConflicts(c.describe(found.tasks), found.conflicts) {
		if isInSprint(found.sprint, task.ID) {
			status.SprintTasks = append(status.SprintTasks, task)
		} else {
			status.SingleTasks = append(status.SingleTasks, task)
		}
		if task.State != state.Cleaned {
			status.LiveTasks = append(status.LiveTasks, task)
		}
	}
	status.Counts = countsOf(status.SprintTasks)
	status.SingleCounts = countsOf(status.SingleTasks)
	status.Needs = needsOf(status.LiveTasks, status.Checkpoint)
	if record != nil {
		status.Record = c.recordOf(record, status.SprintTasks...)
		status.Alerts = status.Record.Alerts
	}
	status.Earlier = c.earlierSprints(record, status.LiveTasks)
	status.Alerts = withEarlierAlerts(status.Alerts, status.Earlier)
	status.Alerts = withStuckWorkers(withConflictsNow(status.Alerts, found.conflictAlerts), status.LiveTasks)
	status.BriefAlerts = foldConflicts(status.Alerts, found.conflicts)
	status.Next = addSteps(status.Next, c.nextSteps(record, status.Earlier, status.SprintTasks, status.LiveTasks)...)
	return status
}

// withStuckWorkers adds an alert for each worker that seems stuck now. A single task has no sprint to keep one.
func withStuckWorkers(alerts []state.Alert, tasks []*Task) []state.Alert {
	for _, task := range tasks {
		run := task.LastRun()
		if !task.State.Active() || run == nil || run.Stuck == "" {
			continue
		}
		alerts = withAlert(alerts, task.Alert(state.AlertWarning, run.Stuck, task.UpdatedAt))
	}
	return alerts
}

// Requests lists the requests that wait for the user, oldest first.
func (s *Status) Requests() []state.Request { return pendingRequests(s.LiveTasks) }

// nextSteps names, for each kind of step, the task that the user stands in or else the oldest.
func (c *Caller) nextSteps(latest *state.Sprint, earlier []*EarlierSprint, sprintTasks, liveTasks []*Task) []Step {
	var steps []Step
	for _, task := range liveTasks {
		if task.Needs == NeedRequest {
			steps = addSteps(steps, task.Next...)
		}
	}
	landingSprint := ""
	if latest != nil {
		sprint := c.sprintFactsOf(c.forOffers(latest, sprintTasks), sprintTasks, true)
		steps = addSteps(steps, sprintSteps(sprint)...)
		if canLandSprint(sprint) {
			landingSprint = latest.ID
		}
	}
	if len(earlier) > 0 && earlier[0].IsLastRun {
		sprint := c.sprintFactsOf(earlier[0].Sprint, earlier[0].Tasks, false)
		steps = addSteps(steps, sprintSteps(sprint)...)
		if canLandSprint(sprint) {
			landingSprint = earlier[0].ID
		}
	}
	for _, task := range liveTasks {
		if task.facts.within {
			steps = addSteps(steps, task.Next...)
		}
	}
	// Of rivals, the one to read is the winner.
	steps = addSteps(steps, StepsToRead(slices.DeleteFunc(slices.Clone(liveTasks), func(task *Task) bool { return task.facts.outranked }))...)
	for _, task := range liveTasks {
		steps = addSteps(steps, ownSteps(task, landingSprint != "" && task.SprintID == landingSprint)...)
	}
	return steps
}

// FollowSprint calls show whenever the sprint may have changed, until it is
// complete or paused. It reads the store alone, and leaves single tasks out.
func FollowSprint(ctx context.Context, c *Caller, id string, show func(*Status)) error {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return err
	}
	_, err = b.Follow(ctx, id, func(sprint *brain.Status) {
		show(c.statusFrom(new(gitAnswers).addTo(sprint, sprint.Tasks)))
	})
	return err
}

// AwaitQuiet returns once all work has ended, or some needs the user, or ctx ends. It reads the store alone.
func AwaitQuiet(ctx context.Context, c *Caller, atMost time.Duration) error {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, atMost)
	defer cancel()
	for {
		readAt := time.Now()
		sprint, tasks, err := c.readStatus(ctx, b)
		if err != nil || !isBusy(sprint.Record, tasks) {
			return err
		}
		if c.runner().Store.AwaitChange(waiting, readAt) != nil {
			return ctx.Err()
		}
	}
}

// isBusy reports whether some work goes on, and none waits for the user.
func isBusy(sprint *state.Sprint, tasks []*state.Task) bool {
	busy := sprint != nil && sprint.Status.Running()
	for _, task := range tasks {
		if task.State == state.AwaitingInput {
			return false
		}
		busy = busy || task.State.Active()
	}
	return busy && waitingCheckpoint(sprint) == nil
}
