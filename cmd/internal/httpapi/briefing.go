package httpapi

import (
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

func briefingRoutes() []Route {
	return []Route{
		get("/api/briefing", "A sprint or all open tasks, summed up, with each task's review", getBriefing).taking("sprint", "except"),
		post("/api/briefing/check", "Run the checks on tasks together, if they still have those trees", checkTogether).approving(),
		get("/api/tasks/{task}/compare", "A task beside its rivals", compareRivals),
	}
}

type briefingReply struct {
	*ops.Briefing
	Tasks []briefedTask `json:"tasks"`
}

type briefedTask struct {
	*ops.BriefedTask
	PartlyRead bool         `json:"partlyRead" jsonschema:"it was read, and has changed since"`
	Over       bool         `json:"over" jsonschema:"it has landed, is published or is closed"`
	Task       *ops.Task    `json:"task"`
	Review     *reviewReply `json:"review,omitempty" jsonschema:"missing while the task has no work that stands still"`
}

func getBriefing(c *call) (*briefingReply, error) {
	var except []state.TaskID
	for id := range strings.SplitSeq(c.query("except"), ",") {
		except = append(except, state.TaskID(id))
	}
	names, err := briefedSprint(c)
	if err != nil {
		return nil, err
	}
	briefing, err := ops.Brief(c.ctx, c.caller, names, ops.BriefOptions{Except: except, Everything: true})
	if err != nil {
		return nil, err
	}

	reply := &briefingReply{briefing, make([]briefedTask, len(briefing.Tasks))}
	var reviews errgroup.Group
	reviews.SetLimit(2 * runtime.NumCPU())
	for i, task := range briefing.Tasks {
		reply.Tasks[i] = briefedTask{BriefedTask: task, PartlyRead: task.Unread && task.Task.IsRead(), Over: task.IsOver(), Task: task.Task}
		if task.Work == nil {
			continue
		}
		reviews.Go(func() (err error) {
			reply.Tasks[i].Review, err = replyOfReview(c, task.Work)
			return err
		})
	}
	return reply, reviews.Wait()
}

// briefedSprint lists the sprint that the query names, if it names one.
func briefedSprint(c *call) ([]string, error) {
	name := c.query("sprint")
	switch name {
	case "":
		return nil, nil
	case "latest":
		name = ""
	}
	sprint, err := ops.GetSprintRecord(c.ctx, c.caller, name)
	if err != nil {
		return nil, err
	} else if sprint == nil {
		return nil, state.Refuse("there is no sprint yet").Because(errcode.NotFound)
	}
	return []string{sprint.ID}, nil
}

func checkTogether(c *call, body shownTasks) (*ops.Together, error) {
	return ops.CheckTogether(c.ctx, c.caller, body.Tasks)
}

func compareRivals(c *call) (*ops.Comparison, error) {
	comparison, err := ops.Compare(c.ctx, c.caller, []string{c.task()})
	if err != nil {
		return nil, err
	}
	comparison.SpellPaths()
	return comparison, nil
}
