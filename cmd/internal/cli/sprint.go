package cli

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

func (s *session) brain() (*brain.Brain, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	return brain.New(r), nil
}

func (s *session) optionalArg() string { return strings.Join(s.args, "") }

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}

func (s *session) reviewSprint(id string) error {
	b, err := s.brain()
	if err != nil {
		return err
	}
	record, err := b.Latest()
	if id != "" {
		record, err = b.Sprint(id)
	}
	if err != nil {
		return err
	} else if record == nil {
		return state.Refuse("there is no sprint to review").WithHint("review a task with 'git deckent review ID'; 'git deckent list' shows the ids")
	}
	_, err = s.showSprint(b, record)
	return err
}

// showSprint prints the table of a sprint's verdicts, and what to type next.
func (s *session) showSprint(b *brain.Brain, record *state.Sprint) (*brain.Sprint, error) {
	sprint, err := b.View(s.ctx, record)
	if err != nil {
		return nil, err
	}
	return sprint, s.result(sprint, func() {
		p := s.palette()
		var passed, failed []state.TaskID
		for _, task := range sprint.Tasks {
			if task.Passed() {
				passed = append(passed, task.ID)
			} else if task.Status == state.StatusNoGo && task.Path != "" {
				failed = append(failed, task.ID)
			}
		}
		s.say("%s is %s: %d of %d task(s) passed", styled(p.Bold(sprint.ID)), sprint.Status, len(passed), len(sprint.Tasks))
		if sprint.Problem != "" {
			s.say("  - %v", sprint.Problem)
		}
		s.taskTable(sprint.Tasks)
		for _, task := range sprint.Tasks {
			if why := task.Reasons(); len(why) > 0 {
				s.say("%s: %v", task.ID, strings.Join(why, "; "))
			}
			if run := task.LastRun(); run != nil {
				for _, warning := range run.Warnings {
					s.say("%s: warning: %s", task.ID, warning)
				}
			}
			if remedy := runner.Remedy(task.Task); remedy.Format != "" && task.Final {
				s.hint(remedy.Format, remedy.Args...)
			}
		}
		s.showTogether(p, sprint)

		switch {
		case sprint.Status == state.SprintPlanning:
			s.hint("run it with 'git deckent start'")
		case sprint.Status == state.SprintPaused:
			s.hint("running workers finish, and no more begin; go on with 'git deckent start --resume'")
		case sprint.Status.Running():
			s.hint("follow it with 'git deckent start --resume', or look with 'git deckent status'")
		}
		if len(passed) > 0 {
			s.hint("read the work with 'git deckent review %s'", passed[0])
		}
		if len(failed) > 0 {
			s.hint("see what went wrong with 'git deckent review %s' and 'git deckent logs %[1]s'", failed[0])
		}
		if sprint.Status == state.SprintComplete && len(passed) > 0 {
			s.hint("land what passed with 'git deckent land %s'; then 'git deckent clean' removes the worktrees", sprint.ID)
		}
	})
}

// showTogether prints what concerns a sprint as a whole.
func (s *session) showTogether(p term.Palette, sprint *brain.Sprint) {
	if combined := sprint.Combined; combined != nil && combined.Problem != "" {
		s.say("%s", styled(p.Red(s.text("%v", combined.Problem))))
		for _, check := range combined.Checks {
			if !check.Passed {
				writeIndented(s.stdout, p, check.Output)
			}
		}
	} else if combined != nil && len(combined.Checks) > 0 {
		s.say("the %d passing tasks also pass together", len(combined.Tasks))
	}
	for _, failure := range sprint.Failures {
		s.say("warning: %s", failure)
	}
	if sprint.Metrics != nil && sprint.Metrics.Usage != (state.Usage{}) {
		s.say("%s", styled(p.Dim(s.usageText(sprint.Metrics.Usage))))
	}
}
