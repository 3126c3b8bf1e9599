package httpapi

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func landingRoutes() []Route {
	return []Route{
		get("/api/conflicts", "The conflicts that are predicted", listConflicts),
		get("/api/land", "Whether the tasks can land, and the last landing", offerLanding).taking("tasks"),
		post("/api/land/plan", "What a landing would do, or what is in its way", planLanding).approving(),
		post("/api/land", "Check the tasks together and land them, if they still have those trees", land).approving(),
		post("/api/land/undo", "Take the last landing back, if it is that one", undoLanding).approving(),
		post("/api/land/resolve", "Have the agents resolve what keeps the tasks from landing together", resolveClashes).approving(),
		get("/api/progress/{doing}", "How far this server has got with a landing, a resolving or checks: land, resolve or check", getProgress),
		post("/api/tasks/{task}/update", "Replay a task's work on the new state of its target", updateTask).approving(),
		post("/api/tasks/{task}/update/undo", "Put a task back as it was before its last update", undoUpdate).approving(),
		post("/api/tasks/{task}/update/choose", "Choose a side in a conflict that has no markers", chooseSide).approving(),
	}
}

func listConflicts(c *call) ([]ops.Conflict, error) { return ops.Conflicts(c.ctx, c.caller) }

func offerLanding(c *call) (*ops.LandOffer, error) {
	names := strings.FieldsFunc(c.query("tasks"), func(r rune) bool { return r == ',' })
	return ops.OfferLanding(c.ctx, c.caller, names)
}

func planLanding(c *call, body ops.LandRequest) (*ops.LandPlan, error) {
	return ops.PlanLanding(c.ctx, c.caller, body)
}

type landRequest struct {
	ops.LandRequest
	Plan string `json:"plan,omitempty" jsonschema:"the id of the plan that was shown"`
}

func land(c *call, body landRequest) (*ops.Landing, error) {
	return ops.LandTrees(c.ctx, c.caller, body.LandRequest, body.Plan)
}

type shownLanding struct {
	Branch string `json:"branch"`
	After  string `json:"after" jsonschema:"the commit in which the landing ended"`
}

func undoLanding(c *call, body shownLanding) (*ops.Landing, error) {
	return ops.UndoShownLanding(c.ctx, c.caller, body.Branch, body.After)
}

type shownTasks struct {
	Tasks []ops.ShownTask `json:"tasks"`
}

func resolveClashes(c *call, body shownTasks) (*ops.Resolved, error) {
	return ops.ResolveShown(c.ctx, c.caller, body.Tasks)
}

func getProgress(c *call) (ops.Progress, error) {
	return ops.GetProgress(c.ctx, c.caller, ops.Doing(c.request.PathValue("doing")))
}

type shownTree struct {
	Tree string `json:"tree" jsonschema:"as the task's review gave it"`
}

func (c *call) shownTask(body shownTree) ops.ShownTask {
	return ops.ShownTask{ID: c.task(), Tree: body.Tree}
}

type updateRequest struct {
	shownTree
	Resolve bool   `json:"resolve,omitempty" jsonschema:"leaves conflict markers, and hands them to the task's agent"`
	Target  string `json:"target,omitempty" jsonschema:"a branch to move the task to"`
}

type updateReply struct {
	Task       *ops.Task `json:"task"`
	Changed    bool      `json:"changed" jsonschema:"false if there was nothing to bring in"`
	Conflicts  []string  `json:"conflicts" jsonschema:"the files in which a conflict was left"`
	HandedOver bool      `json:"handedOver" jsonschema:"true if the task's agent is at work on them"`
}

func updateTask(c *call, body updateRequest) (*updateReply, error) {
	options := ops.UpdateOptions{Resolve: body.Resolve, Target: body.Target}
	updated, err := ops.UpdateShown(c.ctx, c.caller, c.shownTask(body.shownTree), options)
	if err != nil {
		return nil, err
	}
	return &updateReply{updated.Task, updated.Changed, state.OrEmpty(updated.Conflicts), updated.HandedOver}, nil
}

func undoUpdate(c *call, body shownTree) (*ops.Task, error) {
	return ops.UndoShownUpdate(c.ctx, c.caller, c.shownTask(body))
}

type sideRequest struct {
	shownTree
	Path string `json:"path"`
	Side string `json:"side" jsonschema:"task or target"`
}

func chooseSide(c *call, body sideRequest) (*ops.Task, error) {
	return ops.ChooseShownSide(c.ctx, c.caller, c.shownTask(body.shownTree), body.Path, body.Side)
}
