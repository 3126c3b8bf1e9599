package httpapi

import (
	"net/http"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func sprintRoutes() []Route {
	return []Route{
		get("/api/directives", "The text of DIRECTIVES.md, with its tasks and problems", getDirectives),
		post("/api/set-directives", "Replace DIRECTIVES.md", setDirectives),
		post("/api/plan", "Plan the directives, and start nothing", plan),
		post("/api/start", "Start a sprint, as a job", start).answering(http.StatusAccepted),
		get("/api/left-out", "The work that a sprint would start without", getLeftOut),
		get("/api/job/{job}", "How far a job has got", getJob),
		get("/api/status", "Where the latest sprint stands", getStatus),
		stream("/api/events", "Where the latest sprint stands, now and after each change", streamStatus),
		get("/api/sprints", "The sprints, newest first", listSprints),
		get("/api/sprints/{sprint}", "A sprint, or the latest, with its runs", getSprint),
		post("/api/sprints/{sprint}/confirm", "Confirm a draft plan", confirmSprint),
		post("/api/sprints/{sprint}/pause", "Start no more workers", pauseSprint),
		post("/api/sprints/{sprint}/resume", "Go on with a sprint that is paused, or has something left to do", resumeSprint),
		post("/api/sprints/{sprint}/abandon", "Give up a sprint, and keep its work so far", abandonSprint),
		post("/api/sprints/{sprint}/checkpoint", "Approve or reject a checkpoint", decideCheckpoint).approving(),
		get("/api/worker/{worker}/log", "A task's record and output", getWorkerLog),
		post("/api/kill/{worker}", "Cancel a task", killWorker),
	}
}

func getStatus(c *call) (*ops.Status, error) {
	if latest, err := ops.GetSprintRecord(c.ctx, c.caller, ""); err == nil && latest == nil {
		return nil, plainNotFound("No active sprint")
	}
	return ops.GetStatus(c.ctx, c.caller)
}

func getLeftOut(c *call) (*ops.LeftOut, error) { return ops.GetLeftOut(c.ctx, c.caller) }

func listSprints(c *call) ([]*ops.SprintRecord, error) { return ops.ListSprints(c.ctx, c.caller) }

type sprintDetail struct {
	*ops.Sprint
	Runs []sprintRun `json:"runs"`
}

type sprintRun struct {
	state.Run
	TaskID state.TaskID `json:"taskId"`
}

// sprint is the id that the path gives, or empty for the latest.
func (c *call) sprint() string {
	if id := c.request.PathValue("sprint"); id != "latest" {
		return id
	}
	return ""
}

func getSprint(c *call) (*sprintDetail, error) {
	sprint, err := ops.GetSprint(c.ctx, c.caller, c.sprint())
	if err != nil {
		return nil, err
	}
	detail := &sprintDetail{sprint, []sprintRun{}}
	for _, task := range sprint.Tasks {
		for _, run := range task.Runs {
			detail.Runs = append(detail.Runs, sprintRun{run, task.ID})
		}
	}
	return detail, nil
}

// sprintUnless answers a change to a sprint with that sprint, unless it failed.
func (c *call) sprintUnless(err error) (*sprintDetail, error) {
	if err != nil {
		return nil, err
	}
	return getSprint(c)
}

func confirmSprint(c *call, _ nothing) (*sprintDetail, error) {
	_, err := ops.ConfirmPlan(c.ctx, c.caller, c.sprint())
	return c.sprintUnless(err)
}

func pauseSprint(c *call, _ nothing) (*sprintDetail, error) {
	return c.sprintUnless(ops.PauseSprint(c.ctx, c.caller, c.sprint()))
}

type resumeRequest struct {
	Unattended bool   `json:"unattended,omitempty" jsonschema:"switches the sprint over; always needs the token"`
	DropPlan   string `json:"dropPlan,omitempty" jsonschema:"the plan that waits after this sprint, which is dropped; 409 if another waits"`
}

func resumeSprint(c *call, body resumeRequest) (*sprintDetail, error) {
	if body.DropPlan != "" {
		_, err := ops.ResumeInsteadOfPlan(c.ctx, c.caller, c.sprint(), body.DropPlan, body.Unattended)
		return c.sprintUnless(err)
	}
	_, err := ops.ResumeSprint(c.ctx, c.caller, c.sprint(), body.Unattended)
	return c.sprintUnless(err)
}

func abandonSprint(c *call, _ nothing) (*sprintDetail, error) {
	_, err := ops.AbandonSprint(c.ctx, c.caller, c.sprint())
	return c.sprintUnless(err)
}

type decision struct {
	Phase   string    `json:"phase,omitempty"`
	At      time.Time `json:"at,omitzero" jsonschema:"the time of the checkpoint that was shown; 409 if that one no longer waits"`
	Approve *bool     `json:"approve"`
}

func decideCheckpoint(c *call, body decision) (*sprintDetail, error) {
	if body.Approve == nil {
		return nil, invalid("approve must be true or false")
	}
	_, err := ops.DecideCheckpoint(c.ctx, c.caller, c.sprint(), state.Checkpoint{Phase: body.Phase, At: body.At}, *body.Approve)
	return c.sprintUnless(err)
}
