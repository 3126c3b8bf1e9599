package cli

import (
	"github.com/git-deckent/git-deckent/state"
)

func checkpointCommand() command {
	decide := func(name, summary string, approve bool) command {
		return command{
			name: name, args: "[SPRINT] [PHASE]", most: 2, summary: summary, example: "checkpoint " + name,
			run: func(s *session) error { return s.decideCheckpoint(approve) },
		}
	}
	return command{
		name: "checkpoint", group: groupSprints,
		summary: "list, approve or reject the points at which a sprint waits for you",
		details: "The setting human_checkpoints chooses them: plan, fix and evaluate.",
		example: "checkpoint approve",
		run:     listCheckpoints,
		subcommands: []command{
			{name: "list", summary: "list the latest sprint's checkpoints", example: "checkpoint list", run: listCheckpoints},
			decide("approve", "let the sprint go on", true),
			decide("reject", "leave the sprint paused", false),
		},
	}
}

func listCheckpoints(s *session) error {
	b, err := s.brain()
	if err != nil {
		return err
	}
	sprint, err := b.Latest()
	if err != nil {
		return err
	} else if sprint == nil {
		sprint = &state.Sprint{}
	}
	return s.showCheckpoints(sprint)
}

func (s *session) decideCheckpoint(approve bool) error {
	var id, phase string
	for _, arg := range s.args {
		if isSprint(arg) {
			id = arg
		} else {
			phase = arg
		}
	}
	b, err := s.brain()
	if err != nil {
		return err
	}
	sprint, err := b.Decide(id, phase, approve)
	if err != nil {
		return err
	}
	if !approve || sprint.Status == state.SprintPaused {
		s.hint("the sprint is paused; go on with 'git deckent start --resume', or give it up with 'git deckent start --abandon'")
	}
	return s.showCheckpoints(sprint)
}

func (s *session) showCheckpoints(sprint *state.Sprint) error {
	return s.result(state.OrEmpty(sprint.Checkpoints), func() {
		if len(sprint.Checkpoints) == 0 {
			s.progress("no checkpoint has been reached")
		}
		for _, checkpoint := range sprint.Checkpoints {
			s.say("%s %s %s", sprint.ID, checkpoint.Phase, checkpoint.Status)
		}
	})
}
