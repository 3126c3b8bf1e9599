package cli

import (
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// overview is what bare "git deckent" shows.
type overview struct {
	Repository bool           `json:"repository"`
	Sprint     string         `json:"sprint,omitempty"`
	Tasks      []*runner.View `json:"tasks"`
	Next       []nextStep     `json:"next"`
}

type nextStep struct {
	Command string `json:"command"`
	why     string
}

// suggest adds a step, unless one with the same purpose is there already.
func (o *overview) suggest(command, why string) {
	if !slices.ContainsFunc(o.Next, func(step nextStep) bool { return step.why == why }) {
		o.Next = append(o.Next, nextStep{"git deckent " + command, why})
	}
}

func (s *session) showOverview() error {
	o := &overview{Tasks: []*runner.View{}}
	r, err := s.open()
	if errors.Is(err, gitops.ErrNotRepository) {
		o.suggest("demo", s.text("watch a sprint in a throwaway repository"))
		o.Next = append(o.Next, nextStep{"git init", s.text("make a repository here, or change into one")})
		return s.finishOverview(o, func() { s.say("git deckent runs coding agents in a git repository, and this folder is not in one.") })
	} else if err != nil {
		return err
	}
	o.Repository = true
	o.Tasks, err = r.List(s.ctx, false)
	if err != nil {
		return err
	}
	sprint, err := brain.New(r).Latest()
	if err != nil {
		return err
	}
	if sprint != nil && !sprint.Abandoned {
		o.Sprint = sprint.ID
		s.suggestForSprint(o, sprint)
	}
	s.suggestForTasks(o, r.Within)
	if len(o.Next) == 0 {
		s.suggestWork(o, r, sprint)
	}
	return s.finishOverview(o, func() {
		const shown = 10
		if o.Sprint != "" {
			s.say("%s is %s", sprint.ID, sprint.Status)
		}
		if r.Within != "" {
			s.say("You are in the worktree of task %s.", r.Within)
		}
		if len(o.Tasks) == 0 {
			s.say("There is no task.")
			return
		}
		s.taskTable(o.Tasks[max(len(o.Tasks)-shown, 0):])
		if len(o.Tasks) > shown {
			s.say("and %d older; 'git deckent list' shows them all", len(o.Tasks)-shown)
		}
	})
}

func (s *session) finishOverview(o *overview, showState func()) error {
	o.suggest("-h", s.text("list every command"))
	return s.result(o, func() {
		showState()
		var rows [][2]string
		for _, step := range o.Next {
			rows = append(rows, [2]string{step.Command, step.why})
		}
		s.section(s.text("Next"), 0, rows)
	})
}

func (s *session) suggestForSprint(o *overview, sprint *state.Sprint) {
	switch waiting := sprint.Undecided(); {
	case sprint.Status == state.SprintPaused:
		o.suggest("start --resume", s.text("go on with the sprint"))
	case waiting != nil && waiting.Status == state.CheckpointPending:
		o.suggest("checkpoint approve", s.text("let the sprint pass its %s checkpoint", waiting.Phase))
	case sprint.Status.Running():
		o.suggest("start --resume", s.text("follow the sprint"))
	case sprint.Status == state.SprintPlanning:
		o.suggest("start", s.text("run the plan"))
	}
}

// suggestForTasks names, for each kind of step, the task that the user stands in or else the oldest.
func (s *session) suggestForTasks(o *overview, within state.TaskID) {
	tasks := o.Tasks
	if i := slices.IndexFunc(tasks, func(task *runner.View) bool { return task.ID == within }); i >= 0 {
		tasks = slices.Concat(tasks[i:i+1], tasks)
	}
	if slices.ContainsFunc(tasks, func(task *runner.View) bool { return len(task.Pending()) > 0 }) {
		o.suggest("inbox", s.text("see what an agent asks of you"))
	}
	for _, task := range tasks {
		switch id := string(task.ID); {
		case task.State.Active():
			o.suggest("logs -f "+id, s.text("follow a running task"))
		case task.State.Waiting():
			if sprint, _ := task.ID.Numbers(); sprint == 0 {
				o.suggest("spawn "+id, s.text("run a task that waits"))
			}
		case task.Landed, task.State == state.Done:
			o.suggest("clean", s.text("remove the worktrees of finished work"))
		case task.Size.Files > 0:
			o.suggest("review "+id, s.text("read a task's work"))
			if task.Edited {
				o.suggest("verify "+id, s.text("check work that changed since its verdict"))
			} else if !task.Stale && !task.Here && (task.Passed() || task.State == state.MergeReady) {
				o.suggest("land "+id, s.text("put a task's work on its target branch"))
			}
		case task.State == state.Open:
			if task.ID != within {
				o.suggest("shell "+id, s.text("work in a task's worktree"))
			}
		default:
			o.suggest("logs "+id, s.text("see why a task changed nothing"))
		}
	}
}

func (s *session) suggestWork(o *overview, r *runner.Runner, latest *state.Sprint) {
	if latest == nil && !project.Configured(r) {
		o.suggest("demo", s.text("watch a sprint in a throwaway repository"))
		o.suggest("onboard", s.text("choose this project's agent and checks"))
	}
	o.suggest(`run "PROMPT"`, s.text("hand one task to an agent"))
	if directives, _ := brain.New(r).Directives(); directives != "" {
		o.suggest("plan --dry-run", s.text("see the tasks that DIRECTIVES.md asks for"))
	}
}
