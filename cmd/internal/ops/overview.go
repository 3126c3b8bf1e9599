package ops

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// Overview says where things stand, and what to type next.
type Overview struct {
	// Repository is false outside one.
	Repository bool    `json:"repository"`
	SprintID   string  `json:"sprint,omitempty"`
	Tasks      []*Task `json:"tasks"`
	Needs      []Need  `json:"needs"`
	Next       []Step  `json:"next"`
	// Alerts are those of [Status].
	Alerts []state.Alert `json:"alerts"`

	// BriefAlerts is Alerts for a person to read, with many conflicts folded into a few lines.
	BriefAlerts []state.Alert `json:"-"`
	// Sprint is the latest, unless there is none or it was abandoned.
	Sprint *SprintRecord `json:"-"`
	// LastRun is the sprint before that, if Sprint is only a plan and some task of this one is not cleaned.
	LastRun *SprintRecord `json:"-"`
	// Within is the task in whose worktree the caller stands, if any.
	Within state.TaskID `json:"-"`
}

// GetOverview also works outside a repository.
func GetOverview(ctx context.Context, c *Caller) (*Overview, error) {
	help := step("-h", say("list the commands"))
	tasks, err := ListTasks(ctx, c, false)
	if errors.Is(err, ErrNotRepository) {
		makeOne := Step{Command: "git init", Why: say("make a repository here, or change into one")}
		return &Overview{Tasks: []*Task{}, Needs: []Need{}, Alerts: []state.Alert{}, Next: []Step{demoStep(), makeOne, help}}, nil
	} else if err != nil {
		return nil, err
	}
	r := c.runner()
	latest, err := brain.New(r).Latest()
	if err != nil {
		return nil, err
	}

	tasks, conflicts, conflictAlerts := c.withConflictsOf(ctx, tasks)
	overview := &Overview{Repository: true, Tasks: tasks, Needs: needsOf(tasks, waitingCheckpoint(latest)), Within: r.Within}
	var sprintTasks []*Task
	if latest != nil && !latest.Abandoned {
		overview.SprintID = latest.ID
		overview.Sprint = c.recordOf(latest, tasks...)
		sprintTasks = slices.DeleteFunc(slices.Clone(tasks), func(task *Task) bool { return task.SprintID != latest.ID })
	}
	if latest != nil {
		overview.Alerts = c.current(latest, tasks).Alerts
	}
	earlier := c.earlierSprints(latest, tasks)
	if len(earlier) > 0 && earlier[0].IsLastRun && !earlier[0].Abandoned {
		overview.LastRun = earlier[0].SprintRecord
	}
	overview.Alerts = withEarlierAlerts(overview.Alerts, earlier)
	overview.Alerts = withStuckWorkers(withConflictsNow(overview.Alerts, conflictAlerts), tasks)
	overview.BriefAlerts = foldConflicts(overview.Alerts, conflicts)
	overview.Next = c.nextSteps(latest, earlier, sprintTasks, tasks)
	if len(overview.Next) == 0 {
		overview.Next = c.stepsToBegin(latest)
	}
	if len(alerting(conflicts)) > 0 {
		overview.Next = addSteps(overview.Next, step("conflicts", say("see what to do about the conflicts")))
	}
	overview.Next = append(overview.Next, help)
	return overview, nil
}

func demoStep() Step { return step("demo", say("watch a sprint in a throwaway repository")) }

// stepsToBegin is for a project in which nothing is under way.
func (c *Caller) stepsToBegin(latest *state.Sprint) []Step {
	r := c.runner()
	var steps []Step
	if latest == nil && !project.Configured(r) {
		steps = append(steps, demoStep(), step("onboard", say("choose this project's agent and checks")))
	}
	if c.isUntrusted(r.Home) {
		return append(steps, trustStep())
	}
	steps = append(steps, step(`run "PROMPT"`, say("hand one task to an agent")))
	text, _ := brain.New(r).Directives() // what cannot be read cannot be planned
	if document, err := directives.Parse([]byte(text)); err == nil && text != "" && !document.Blank {
		steps = append(steps, step("plan --dry-run", say("see the tasks that DIRECTIVES.md asks for")))
	}
	return steps
}
