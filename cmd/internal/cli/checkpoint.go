package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func checkpointCommand() command {
	return command{
		name: "checkpoint", group: groupSprints, run: listCheckpoints,
		summary: "list, approve or reject the points at which a sprint waits for you",
		details: "The setting human_checkpoints chooses them: plan, fix and evaluate.",
		example: "checkpoint approve",
		subcommands: []command{
			{name: "list", summary: "list the latest sprint's checkpoints", example: "checkpoint list", run: listCheckpoints},
			{name: "approve", args: "[SPRINT] [PHASE]", most: 2, summary: "let the sprint go on", example: "checkpoint approve", run: decideCheckpoint(true)},
			{name: "reject", args: "[SPRINT] [PHASE]", most: 2, summary: "leave the sprint paused", example: "checkpoint reject", run: decideCheckpoint(false)},
		},
	}
}

func listCheckpoints(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	sprint, err := ops.GetSprintRecord(ctx, c, "")
	if err != nil {
		return err
	} else if sprint == nil {
		return showCheckpoints(out, "", nil)
	}
	return showCheckpoints(out, sprint.ID, sprint.Checkpoints)
}

func decideCheckpoint(approve bool) action {
	return func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
		var id, phase string
		for _, arg := range in.args {
			if isSprint(arg) {
				id = arg
			} else {
				phase = arg
			}
		}
		sprint, err := ops.DecideCheckpoint(ctx, c, id, state.Checkpoint{Phase: phase}, approve)
		if err != nil {
			return err
		}
		if !approve || sprint.Status == state.SprintPaused {
			out.hint("the sprint is paused; go on with 'git deckent start --resume', or give it up with 'git deckent start --abandon'")
		}
		return showCheckpoints(out, sprint.ID, sprint.Checkpoints)
	}
}

func showCheckpoints(out *printer, sprintID string, checkpoints []state.Checkpoint) error {
	return out.result(state.OrEmpty(checkpoints), func() {
		if len(checkpoints) == 0 {
			out.progress("no checkpoint has been reached")
		}
		for _, checkpoint := range checkpoints { // scripts wait for these lines, as in "plan pending"
			out.say("%s %s %s", sprintID, checkpoint.Phase, checkpoint.Status)
		}
	})
}
