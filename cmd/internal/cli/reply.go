package cli

import (
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func replyCommand() command {
	return command{
		name: "reply", group: groupAgents, args: "ID TEXT", least: 1, most: many,
		summary: "continue a task's agent, in the same worktree and conversation",
		details: "A TEXT of - is read from stdin. With --comments, the TEXT may be left out.",
		example: `reply 1-2 "Add a test for the empty case"`,
		flags:   append(runFlags(), boolFlag("comments", "send the review comments that are new, each with its lines")),
		run: func(s *session) error {
			if len(s.args) == 1 && !s.on("comments") {
				return usage("'reply' needs ID TEXT, or ID --comments")
			}
			text, err := s.prompt(s.args[1:])
			if err != nil {
				return err
			}
			return s.runAgain(func(r *runner.Runner, id state.TaskID, options runner.RunOptions) (*state.Task, error) {
				if s.on("comments") {
					return r.ReplyComments(s.ctx, id, text, options)
				}
				return r.Reply(s.ctx, id, text, options)
			})
		},
	}
}

func spawnCommand() command {
	return command{
		name: "spawn", group: groupTasks, args: "ID", least: 1, most: 1,
		summary: "run a task that is TODO or PAUSED",
		example: "spawn 1-2 --detach",
		flags:   runFlags(),
		run: func(s *session) error {
			return s.runAgain(func(r *runner.Runner, id state.TaskID, options runner.RunOptions) (*state.Task, error) {
				return r.Spawn(s.ctx, id, options)
			})
		},
	}
}

func retryCommand() command {
	return command{
		name: "retry", group: groupTasks, args: "ID", least: 1, most: 1,
		summary: "make a separate task from the same prompt and baseline",
		example: "retry 1-2 --run",
		flags:   append(runFlags(), boolFlag("run", "start it too")),
		run: func(s *session) error {
			if !s.on("run") {
				_, err := s.change((*runner.Runner).Retry, s.showOutcome)
				return err
			}
			return s.runAgain(func(r *runner.Runner, id state.TaskID, options runner.RunOptions) (*state.Task, error) {
				task, err := r.Retry(s.ctx, id)
				if err != nil {
					return nil, err
				}
				return r.Spawn(s.ctx, task.ID, options)
			})
		},
	}
}

// runAgain starts a run for the task that the user named, and accompanies it.
func (s *session) runAgain(start func(*runner.Runner, state.TaskID, runner.RunOptions) (*state.Task, error)) error {
	options, err := s.runOptions()
	if err != nil {
		return err
	}
	r, task, err := s.task()
	if err == nil {
		task, err = start(r, task.ID, options)
	}
	if err != nil {
		return err
	}
	return s.accompany(r, task)
}

func chatCommand() command {
	return command{
		name: "chat", group: groupAgents, args: "ID", most: 1,
		summary: "open the agent's own interface on a task's conversation",
		example: "chat 1-2",
		run: func(s *session) error {
			r, task, err := s.task()
			if err != nil {
				return err
			}
			code, err := r.Chat(s.ctx, task.ID)
			if err != nil {
				return err
			}
			s.hint("if the work has changed, judge it again with 'git deckent verify %s'", task.ID)
			return status(code)
		},
	}
}
