package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/state"
)

func inboxCommand() command {
	return command{
		name: "inbox", group: groupAgents, everyday: true, run: runInbox,
		summary: "list the approvals and questions that wait for you",
		example: "inbox",
	}
}

func runInbox(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	requests, err := ops.Inbox(ctx, c)
	if err != nil {
		return err
	}
	return out.result(requests, func() {
		for _, request := range requests {
			out.print(show.Request(out.style(), request))
		}
		pulls := printWaitingPulls(ctx, c, out)
		switch sprint, err := ops.GetSprintRecord(ctx, c, ""); {
		case err != nil:
			out.note("%v", err)
		case sprint != nil && sprint.Checkpoint != nil:
			out.print(checkpointLine(out.style(), sprint.Checkpoint) + "\n")
		case len(requests)+pulls == 0:
			out.progress("no approval, question or checkpoint is waiting")
		}
		if len(requests) > 0 {
			hintResponse(out, requests[0])
		}
	})
}

// printWaitingPulls prints the tasks whose pull requests need the user, and counts them.
func printWaitingPulls(ctx context.Context, c *ops.Caller, out *printer) (count int) {
	attention, err := ops.GetAttention(ctx, c)
	if err != nil {
		out.note("%v", err)
	}
	for _, recorded := range attention.Tasks {
		if recorded.Needs != ops.NeedPull {
			continue
		}
		// Only git can tell that its work has landed in some other way.
		task, err := ops.GetTask(ctx, c, string(recorded.ID))
		if err != nil || task.Needs != ops.NeedPull {
			continue
		}
		count++
		out.say("task %s: %v", task.ID, task.Why)
		out.print(show.OnForge(out.style(), task))
		out.hintSteps(task.Next)
	}
	return count
}

func hintResponse(out *printer, request state.Request) {
	how := ops.HowToRespond(request)
	out.hint(how.Format, how.Args...)
}

// respond gives the reply to the request that the name stands for.
func respond(ctx context.Context, c *ops.Caller, out *printer, name string, reply state.Reply) error {
	request, err := ops.Respond(ctx, c, name, reply)
	if err != nil {
		return err
	}
	return out.result(request, func() { out.print(show.RequestStatus(out.style(), &request) + "\n") })
}
