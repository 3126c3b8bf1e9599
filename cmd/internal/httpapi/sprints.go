package httpapi

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func getDirectives(c *call) (content, error) {
	text, err := c.brain.Directives()
	return content{text}, err
}

type directivesReply struct {
	success
	*brain.WrittenDirectives
}

func setDirectives(c *call, body content) (*directivesReply, error) {
	if strings.TrimSpace(body.Content) == "" {
		return nil, invalid("Missing content field")
	}
	written, err := c.brain.SetDirectives(body.Content)
	return &directivesReply{success{true}, written}, err
}

type planRequest struct {
	Mode  string `json:"mode,omitempty" jsonschema:"ai, structured or auto"`
	Draft bool   `json:"draft,omitempty" jsonschema:"leaves the tasks DRAFT until the plan is confirmed"`
}

func plan(c *call, body planRequest) (*brain.Sprint, error) {
	if !slices.Contains([]string{"", "ai", "structured", "auto"}, body.Mode) {
		return nil, invalid("mode must be ai, structured or auto")
	}
	sprint, err := c.brain.Plan(c.ctx, brain.PlanOptions{Mode: body.Mode, Draft: body.Draft})
	if err == nil || errors.Is(err, state.ErrBusy) || errors.As(err, new(*config.UntrustedError)) {
		return sprint, err
	}
	failed := failureOf(err)
	failed.status = http.StatusInternalServerError // what scripts expect of any planning that fails
	return nil, failed
}

type startRequest struct {
	runRequest
	Again bool `json:"again,omitempty" jsonschema:"runs directives that have run before"`
}

type startReply struct {
	JobID  string `json:"jobId"`
	Status string `json:"status"`
}

func start(c *call, body startRequest) (*startReply, error) {
	permissions, err := c.permissions(body.AutoApprove)
	if err != nil {
		return nil, err
	}
	id, launch, err := c.brain.Launch(brain.StartOptions{Permissions: permissions, Again: body.Again, Preflight: project.Preflight})
	if errors.Is(err, state.ErrBusy) {
		busy := failureOf(err)
		return nil, fail(http.StatusConflict, "Sprint already running").hint(busy.What + "; " + busy.Next)
	} else if err != nil {
		return nil, err
	}
	c.work.Go(func() { launch(c.life) })
	return &startReply{id, "started"}, nil
}

func getJob(c *call) (*brain.Launch, error) {
	launch, err := c.brain.Launched(c.ctx, c.request.PathValue("job"))
	return launch, missing(err, "Job not found")
}

func getStatus(c *call) (*state.Dashboard, error) {
	if sprint, err := c.brain.Latest(); err == nil && sprint == nil {
		return nil, fail(http.StatusNotFound, "No active sprint")
	}
	status, err := c.statuses.read(c, c.brain.Status)
	if err != nil {
		return nil, err
	}
	return &status.Dashboard, nil
}

func listSprints(c *call) ([]*state.Sprint, error) {
	ids, err := c.runner.Store.SprintIDs()
	sprints := []*state.Sprint{}
	for _, id := range slices.Backward(ids) {
		sprint, err := c.brain.Sprint(id)
		if errors.Is(err, state.ErrNotFound) { // a plan that was just replaced
			continue
		} else if err != nil {
			return nil, err
		}
		sprint.Settings = nil // its commands may hold secrets
		sprints = append(sprints, sprint)
	}
	return sprints, err
}

type sprintDetail struct {
	*brain.Sprint
	Runs []sprintRun `json:"runs"`
}

type sprintRun struct {
	state.Run
	TaskID state.TaskID `json:"taskId"`
}

func (c *call) sprint() (*state.Sprint, error) {
	if id := c.request.PathValue("sprint"); id != "latest" {
		return c.brain.Sprint(id)
	}
	sprint, err := c.brain.Latest()
	if err == nil && sprint == nil {
		return nil, fail(http.StatusNotFound, "there is no sprint yet").hint("write directives, and plan them")
	}
	return sprint, err
}

func getSprint(c *call) (*sprintDetail, error) {
	sprint, err := c.sprint()
	if err != nil {
		return nil, err
	}
	view, err := c.brain.View(c.ctx, sprint)
	if err != nil {
		return nil, err
	}
	detail := &sprintDetail{view, []sprintRun{}}
	for _, task := range view.Tasks {
		for _, run := range task.Runs {
			detail.Runs = append(detail.Runs, sprintRun{run, task.ID})
		}
	}
	return detail, nil
}

// steer acts on the latest sprint, if that is the one that the caller means.
func (c *call) steer(do func(*state.Sprint) error) (*sprintDetail, error) {
	sprint, err := c.sprint()
	if err != nil {
		return nil, err
	}
	if latest, err := c.brain.Latest(); err != nil {
		return nil, err
	} else if latest == nil || latest.ID != sprint.ID {
		return nil, fail(http.StatusConflict, "%s is not the latest sprint", sprint.ID)
	}
	if err := do(sprint); err != nil {
		return nil, err
	}
	return getSprint(c)
}

func confirmSprint(c *call, _ nothing) (*sprintDetail, error) {
	return c.steer(func(*state.Sprint) error {
		_, err := c.brain.Confirm(c.ctx)
		return err
	})
}

func pauseSprint(c *call, _ nothing) (*sprintDetail, error) {
	return c.steer(func(sprint *state.Sprint) error {
		if !sprint.Status.Running() {
			return fail(http.StatusConflict, "%s is %s, not running", sprint.ID, sprint.Status)
		}
		return c.brain.Pause(sprint.ID)
	})
}

func resumeSprint(c *call, _ nothing) (*sprintDetail, error) {
	return c.steer(func(sprint *state.Sprint) error {
		// Reviving such a sprint approves whatever its workers will ask.
		if _, err := c.permissions(sprint.AutoApprove); err != nil {
			return err
		}
		_, err := c.brain.Resume(c.ctx)
		return err
	})
}

type decision struct {
	Phase   string `json:"phase,omitempty"`
	Approve *bool  `json:"approve"`
}

func decideCheckpoint(c *call, body decision) (*sprintDetail, error) {
	if body.Approve == nil {
		return nil, invalid("approve must be true or false")
	}
	return c.steer(func(sprint *state.Sprint) error {
		_, err := c.brain.Decide(sprint.ID, body.Phase, *body.Approve)
		return err
	})
}
