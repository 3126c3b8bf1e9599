package ops

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// Sprint is a sprint as every front end shows it.
type Sprint struct {
	*brain.Sprint
	SprintStanding
	Tasks  []*Task `json:"tasks"`
	Counts Counts  `json:"counts"`
	// Actions lists what this caller can do to the sprint now.
	Actions []Action `json:"actions"`
	// Withheld says why an action that would apply is missing from Actions.
	Withheld []Withheld `json:"withheld,omitempty"`
	// Next has the commands that are worth typing, the most useful first.
	Next []Step `json:"next"`
	// Tally has the counts that every view gives, and NotPassed says where the rest of the tasks stand.
	Tally     Tally  `json:"tally"`
	NotPassed Counts `json:"notPassed"`
	// Setbacks says which tasks the sprint has given up on, and what to do about each.
	Setbacks []Setback `json:"setbacks,omitempty"`
	// WhyResume says what resuming would do, if the sprint can be resumed.
	WhyResume string `json:"whyResume,omitempty"`

	// BriefAlerts is Alerts for a person to read, with many conflicts folded into a few lines.
	BriefAlerts []state.Alert `json:"-"`
}

// SprintRecord is a sprint without its tasks.
type SprintRecord struct {
	*state.Sprint
	SprintStanding
}

func (c *Caller) recordOf(sprint *state.Sprint, looked ...*Task) *SprintRecord {
	shown := c.current(sprint, looked)
	if c.role != Terminal {
		shown.Settings = nil // its commands may hold secrets
	}
	return &SprintRecord{Sprint: shown, SprintStanding: c.sprintStandingOf(shown, looked)}
}

var errNoSprint = state.Refuse("there is no sprint yet").Because(errcode.NotFound).
	WithHint("write DIRECTIVES.md, and run it with 'git deckent start'; 'git deckent list' shows single tasks")

// findSprint takes no id for the latest sprint.
func (c *Caller) findSprint(ctx context.Context, needed access, id string) (*brain.Brain, *state.Sprint, error) {
	b, err := c.openBrain(ctx, needed)
	if err != nil {
		return nil, nil, err
	}
	if id != "" {
		sprint, err := b.Sprint(id)
		return b, sprint, err
	}
	sprint, err := b.Latest()
	if err == nil && sprint == nil {
		return nil, nil, errNoSprint
	}
	return b, sprint, err
}

// describeSprint adds what git, the store and the caller say to the brain's view of a sprint.
func (c *Caller) describeSprint(ctx context.Context, view *brain.Sprint, err error) (*Sprint, error) {
	if err != nil {
		return nil, err
	}
	tasks, conflicts, conflictAlerts := c.withConflictsOf(ctx, c.describe(c.examine(ctx, view.Tasks)))
	store := c.runner().Store
	record, err := store.Sprint(view.ID)
	if errors.Is(err, state.ErrNotFound) { // a plan that was only shown
		record = &state.Sprint{ID: view.ID, Status: view.Status}
	} else if err != nil {
		return nil, err
	}
	latest, err := store.LatestSprint()
	current := c.current(record, tasks)
	view.Combined = current.Combined
	view.Alerts = withStuckWorkers(withConflictsNow(current.Alerts, conflictAlerts), tasks)
	facts := c.sprintFactsOf(c.forOffers(record, tasks), tasks, latest != nil && latest.ID == view.ID)
	facts.outdated = view.Outdated
	return &Sprint{
		Sprint: view, SprintStanding: c.sprintStandingOf(current, tasks), Tasks: tasks, Counts: countsOf(tasks),
		Actions: c.sprintActions(facts), Next: addSteps(state.OrEmpty(sprintSteps(facts)), stepsToRead(facts)...),
		Withheld: c.withheldFromSprint(facts), Tally: tallyOf(current, tasks), BriefAlerts: foldConflicts(view.Alerts, conflicts),
		NotPassed: countsOfNotPassed(tasks), Setbacks: setbacksOf(facts, conflicts), WhyResume: facts.whyResume,
	}, err
}

// GetSprint returns a sprint with its tasks as they are now. No id stands for the latest.
func GetSprint(ctx context.Context, c *Caller, id string) (*Sprint, error) {
	b, sprint, err := c.findSprint(ctx, readers, id)
	if err != nil {
		return nil, err
	}
	view, err := b.View(ctx, sprint)
	return c.describeSprint(ctx, view, err)
}

// GetSprintRecord returns a sprint without its tasks. No id stands for the latest, or for nil if there is none.
func GetSprintRecord(ctx context.Context, c *Caller, id string) (*SprintRecord, error) {
	_, sprint, err := c.findSprint(ctx, readers, id)
	if errors.Is(err, errNoSprint) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return c.recordOf(sprint), nil
}

// ExplainSprint is [GetSprint] with the metrics so far. The id may be a bare number.
func ExplainSprint(ctx context.Context, c *Caller, id string) (*Sprint, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	view, err := b.Explain(ctx, id)
	return c.describeSprint(ctx, view, err)
}

// ListSprints returns every sprint without its tasks, newest first.
func ListSprints(ctx context.Context, c *Caller) ([]*SprintRecord, error) {
	b, err := c.openBrain(ctx, readers)
	if err != nil {
		return nil, err
	}
	ids, err := c.runner().Store.SprintIDs()
	records := []*SprintRecord{}
	for _, id := range slices.Backward(ids) {
		sprint, err := b.Sprint(id)
		if errors.Is(err, state.ErrNotFound) { // a plan that was just replaced
			continue
		} else if err != nil {
			return nil, err
		}
		records = append(records, c.recordOf(sprint))
	}
	return records, err
}
