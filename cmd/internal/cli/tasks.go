package cli

import (
	"encoding/json"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func listCommand() command {
	return command{
		name: "list", aliases: []string{"ls"}, group: groupTasks,
		summary: "list the tasks with their state, verdict and size of change",
		example: "list --all",
		flags:   []cli.Flag{boolFlag("all", "include cleaned tasks", "a")},
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			views, err := r.List(s.ctx, s.on("all"))
			if err != nil {
				return err
			}
			return s.result(views, func() {
				if len(views) == 0 {
					s.hint("there is no task; make one with 'git deckent run PROMPT' or 'git deckent new'")
					return
				}
				s.taskTable(views)
				for _, view := range views {
					if view.Broken != "" {
						s.note("%v", view.Broken)
					}
				}
			})
		},
	}
}

func logsCommand() command {
	return command{
		name: "logs", group: groupTasks, args: "ID", most: 1,
		summary: "replay or follow what a task's runs did",
		example: "logs -f 1-2",
		flags:   []cli.Flag{boolFlag("follow", "go on until the task stops running", "f")},
		run: func(s *session) error {
			r, task, err := s.task()
			if err != nil {
				return err
			}
			p := s.palette()
			encoder := json.NewEncoder(s.stdout)
			show := func(event state.Event) error { return s.showEvent(s.stdout, p, event) }
			if s.on("json") {
				show = func(event state.Event) error { return encoder.Encode(event) }
			}
			task, err = r.Logs(s.ctx, task.ID, runner.LogOptions{Follow: s.on("follow")}, show)
			if err == nil && len(task.Runs) == 0 {
				s.note("task %s has had no run", task.ID)
			}
			return err
		},
	}
}

func waitCommand() command {
	return command{
		name: "wait", group: groupTasks, args: "ID...", least: 1, most: many,
		summary: "block until the tasks end, or one needs a human",
		details: "The exit status is 0 if all passed, 1 if one did not, and 3 if one needs a human.",
		example: "wait 1-1 1-2",
		run: func(s *session) error {
			r, ids, err := s.taskIDs(s.args)
			if err != nil {
				return err
			}
			tasks, err := r.Wait(s.ctx, ids...)
			if err == nil {
				s.ringForTasks(tasks)
				err = s.showTasks(r.Views(s.ctx, tasks...), len(s.args) == 1)
			}
			if err != nil {
				return err
			}
			return outcome(tasks...)
		},
	}
}

// showTasks prints one task in full, or several as a table or an array.
func (s *session) showTasks(views []*runner.View, one bool) error {
	if one {
		return s.result(views[0], func() { s.showOutcome(views[0]) })
	}
	return s.result(views, func() { s.taskTable(views) })
}

func killCommand() command {
	return command{
		name: "kill", aliases: []string{"stop"}, group: groupTasks, args: "ID...", most: many,
		summary: "cancel a task, and keep its work so far",
		example: "kill 1-2",
		flags:   []cli.Flag{boolFlag("all", "cancel every running task, and the rest of a running sprint")},
		run: func(s *session) error {
			if s.on("all") == (len(s.args) > 0) {
				return usage("'kill' needs either the ID of a task or --all")
			}
			r, ids, err := s.taskIDs(s.args)
			if err != nil {
				return err
			}
			var tasks []*state.Task
			if s.on("all") {
				tasks, err = r.KillAll(s.ctx)
			}
			for _, id := range ids {
				task, killErr := r.Kill(s.ctx, id)
				if killErr != nil {
					s.report(killErr)
					err = statusFailed
					continue
				}
				tasks = append(tasks, task)
			}
			if err != nil {
				return err
			}
			if len(tasks) == 0 {
				s.note("no task is running")
			}
			return s.showTasks(r.Views(s.ctx, tasks...), len(s.args) == 1)
		},
	}
}

func pathCommand() command {
	return command{
		name: "path", group: groupTasks, args: "ID", most: 1,
		summary: "print the path of a task's worktree",
		example: "path 1-2",
		run: func(s *session) error {
			r, task, err := s.task()
			if err != nil {
				return err
			}
			if _, err := r.Reviewer.Checkout(task); err != nil {
				return err
			}
			return s.result(struct {
				ID   state.TaskID `json:"id"`
				Path string       `json:"path"`
			}{task.ID, task.Dir()}, func() { s.say("%s", task.Dir()) })
		},
	}
}

func shellCommand() command {
	return command{
		name: "shell", group: groupTasks, args: "ID [-- COMMAND...]", least: 1, most: 1, takesCommand: true,
		summary: "open a shell, or run a command, in a task's worktree",
		example: "shell 1-2 -- go test ./...",
		run: func(s *session) error {
			r, task, err := s.task()
			if err != nil {
				return err
			}
			code, err := r.Shell(task, s.program...)
			if err != nil {
				return err
			}
			return status(code)
		},
	}
}
