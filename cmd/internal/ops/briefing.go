package ops

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Briefing is several tasks as one thing to review.
type Briefing struct {
	// Sprints lists those that are in it whole, and Loose counts its other tasks.
	Sprints []string `json:"sprints"`
	Loose   int      `json:"loose"`
	// Title and DurationMs are set if it is about one sprint alone.
	Title      string      `json:"title,omitempty"`
	DurationMs int64       `json:"durationMs,omitempty"`
	Counts     Counts      `json:"counts"`
	Usage      state.Usage `json:"usage"`
	// Warnings are about a sprint as a whole.
	Warnings []string `json:"warnings"`
	// Together is nil if no task waits to land.
	Together *Together `json:"together,omitempty"`
	// Decide has what only the user can judge, so a task that passed may be in it too.
	// Unfinished has the open tasks that have neither passed nor failed, and ask for nothing.
	Decide     []Mention `json:"decide"`
	Failed     []Mention `json:"failed"`
	Passed     []Mention `json:"passed"`
	Unfinished []Mention `json:"unfinished"`
	// Published has those that wait on a branch of their own, and need nothing.
	Published []Mention `json:"published"`
	// Tasks are those to read, in the order in which to read them.
	Tasks      []*BriefedTask `json:"tasks"`
	OnlyUnread bool           `json:"onlyUnread,omitempty"`
	// Next has the commands that follow the reading. The first is the one to type, and any others are other ways.
	Next []Step `json:"next"`

	// ReadTheRest is the command that shows what is unread of these tasks.
	ReadTheRest Step `json:"-"`
	all         []*Task
}

// Mention is a task in one of a briefing's lists.
type Mention struct {
	ID       state.TaskID `json:"id"`
	Title    string       `json:"title"`
	Standing Standing     `json:"standing"`
	Why      string       `json:"why,omitempty"`
}

// BriefOptions says how much a briefing does.
type BriefOptions struct {
	// RunChecks runs the checks on the passing tasks together, unless their result is known. Only the terminal may.
	RunChecks bool
	// Unread keeps only the tasks with unread work, and of that only the unread part.
	Unread bool
	// FromBaseline measures each task from its baseline.
	FromBaseline bool
	// Except names tasks that the user leaves out of the landing, and so of the trial.
	Except []state.TaskID
	// Everything is for a page that stays open. It lists the landed and closed tasks too, and to have no task is no error.
	// It leaves out of the trial what has landed on a branch that is no longer known.
	Everything bool
}

// Brief sums up the named tasks and sprints. No name stands for the open work.
func Brief(ctx context.Context, c *Caller, names []string, options BriefOptions) (*Briefing, error) {
	chosen, err := c.choose(ctx, names)
	isOnlyEmpty := options.Everything && errors.Is(err, errNothingToReview)
	if err != nil && !isOnlyEmpty {
		return nil, err
	}
	r := c.runner()
	reviews, err := r.Reviews(ctx, chosen.tasks, ReviewOptions{SinceLast: options.Unread, FromBaseline: options.FromBaseline})
	if err != nil {
		return nil, err
	}
	views := make([]*runner.View, len(reviews))
	for i, work := range reviews {
		views[i] = work.Task
	}
	tasks := c.describe(c.examine(ctx, views))

	briefing := &Briefing{Counts: countsOf(tasks), OnlyUnread: options.Unread, ReadTheRest: chosen.stepToReadTheRest(), all: tasks}
	c.addSprints(briefing, chosen, tasks)
	chosen.excepted = exceptedAmong(tasks, options)
	obstacles, err := c.tryTogether(ctx, briefing, chosen, options.RunChecks && c.role == Terminal && !c.insideRun())
	if err != nil {
		return nil, err
	}
	briefed := make([]*BriefedTask, len(tasks))
	for i, task := range tasks {
		briefed[i] = briefedTask(task, reviews[i], obstacles[task.ID])
		briefed[i].Excepted = chosen.excepted[task.ID]
	}
	briefing.addMentions(briefed)
	if !options.Everything {
		briefed = chosen.toRead(briefed, options.Unread)
	}
	briefing.Tasks = inReadingOrder(briefed)
	briefing.Next = state.OrEmpty(c.stepsAfterReading(briefing, chosen))
	return briefing, nil
}

func (c *Caller) addSprints(b *Briefing, chosen selection, tasks []*Task) {
	b.Sprints = []string{}
	b.Warnings = []string{}
	for _, task := range tasks {
		b.Usage = b.Usage.Plus(task.Usage())
		if chosen.sprintOf(task) == nil {
			b.Loose++
		}
	}
	for _, sprint := range chosen.sprints {
		b.Sprints = append(b.Sprints, sprint.ID)
		b.Usage = b.Usage.Plus(sprint.PlanUsage)
		b.Warnings = append(b.Warnings, warningsOf(sprint)...)
		if len(sprint.TaskIDs) < len(tasks) {
			continue
		}
		b.Title = cmp.Or(sprint.Title, strings.Join(strings.Fields(sprint.Goal), " "))
		b.DurationMs = tallyOf(c.current(sprint, tasks), tasks).Duration.Milliseconds()
	}
}

func warningsOf(sprint *state.Sprint) (warnings []string) {
	switch waiting := waitingCheckpoint(sprint); {
	case sprint.Abandoned:
		warnings = append(warnings, say("%s was abandoned", sprint.ID))
	case waiting != nil:
		warnings = append(warnings, say("%s waits at its %s checkpoint", sprint.ID, waiting.Phase))
	case sprint.Status == state.SprintPlanning:
		warnings = append(warnings, say("%s has not started", sprint.ID))
	case sprint.Status != state.SprintComplete:
		warnings = append(warnings, say("%s has not ended", sprint.ID))
	}
	if sprint.Problem != "" {
		warnings = append(warnings, sprint.Problem)
	}
	return append(warnings, sprint.Failures...)
}

func (b *Briefing) addMentions(tasks []*BriefedTask) {
	b.Decide = []Mention{}
	b.Failed = []Mention{}
	b.Passed = []Mention{}
	b.Unfinished = []Mention{}
	b.Published = []Mention{}
	for _, task := range inReadingOrder(tasks) {
		if decision := task.decision(b.Together); decision != "" {
			b.Decide = append(b.Decide, Mention{ID: task.ID, Title: task.Title, Standing: task.Standing, Why: decision})
		}
	}
	for _, task := range tasks {
		switch task.Standing {
		case Failed:
			b.Failed = append(b.Failed, task.Mention)
		case Passed:
			b.Passed = append(b.Passed, task.Mention)
		case Published:
			b.Published = append(b.Published, task.Mention)
		case Waiting, Working, Stopped, Open:
			b.Unfinished = append(b.Unfinished, task.Mention)
		}
	}
}

// All lists its tasks, also those that are not to be read.
func (b *Briefing) All() []*Task { return b.all }

// Unread lists the tasks that had unread work when the briefing was made.
func (b *Briefing) Unread() []state.TaskID { return idsOf(unreadAmong(b.all)) }
