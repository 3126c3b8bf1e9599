package cli

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tmux"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

func explainCommand() command {
	return command{
		name: "explain", group: groupSprints, args: "[SPRINT]", most: 1,
		summary: "sum up a sprint from its records: what happened to each task, and why",
		example: "explain sprint-2 --verbose",
		flags:   []cli.Flag{boolFlag("verbose", "show every run, and the output of failed checks", "v")},
		run: func(s *session) error {
			b, err := s.brain()
			if err != nil {
				return err
			}
			sprint, err := b.Explain(s.ctx, s.optionalArg())
			if err != nil {
				return err
			}
			return s.result(sprint, func() { s.showExplanation(sprint) })
		},
	}
}

func (s *session) showExplanation(sprint *brain.Sprint) {
	p := s.palette()
	m := sprint.Metrics
	s.say("%s is %s, and was planned in %s mode. %s", styled(p.Bold(sprint.ID)), sprint.Status, sprint.PlanningMode, cmp.Or(s.catalogue().Retell(sprint.Problem), sprint.Title))
	s.say("%d of %d task(s) passed, %d of them with debt; %d fix(es) ran; it took %s.",
		m.CompletedTasks, m.TotalTasks, m.TechDebtTasks, len(sprint.Fixes), term.Duration(time.Duration(m.DurationMs)*time.Millisecond))
	for _, task := range sprint.Tasks {
		s.say("\n%s %s %s: %s", styled(p.Bold(string(task.ID))), styled(stateText(p, task.Task)), styled(s.verdictText(p, task.Task)), task.Title)
		if !s.on("verbose") {
			for _, reason := range task.Reasons() {
				s.say("  - %v", reason)
			}
			continue
		}
		for _, run := range task.Runs {
			ending := cmp.Or(string(run.Verdict), string(state.Running))
			if run.Failure != nil {
				ending = run.Failure.Message
			}
			s.say("  attempt %d by %s: %s", run.Attempt, run.Agent, ending)
		}
		s.writeFindings(s.stdout, p, task.Task)
	}
	s.say("")
	s.showTogether(p, sprint)
	for _, alert := range sprint.Alerts {
		s.say("%s %v", alert.Level, alert.Message)
	}
}

func cleanupCommand() command {
	return command{
		name: "cleanup", group: groupSprints,
		summary: "remove the file locks, heartbeats and tmux windows of tasks that are not running",
		details: "It removes no worktree; 'clean' does that.",
		example: "cleanup --decay",
		flags:   []cli.Flag{boolFlag("decay", "also trim the memory in .brain, into its archive"), boolFlag("dry-run", "only count", "n")},
		run: func(s *session) error {
			b, err := s.brain()
			if err != nil {
				return err
			}
			done, err := b.Cleanup(brain.CleanupOptions{Decay: s.on("decay"), DryRun: s.on("dry-run")})
			if err != nil {
				return err
			}
			views, err := tmux.CloseDead(s.ctx, s.runner, s.on("dry-run"))
			if err != nil {
				return err
			}
			return s.result(struct {
				*brain.Cleanup
				Views int `json:"views"`
			}{done, views}, func() {
				if s.on("dry-run") {
					s.say("would remove %d lock(s) and %d heartbeat(s)", done.Locks, done.Heartbeats)
					if views > 0 {
						s.say("would close %d view(s) in tmux", views)
					}
					return
				}
				s.say("removed %d lock(s) and %d heartbeat(s)", done.Locks, done.Heartbeats)
				if views > 0 {
					s.say("closed %d view(s) in tmux", views)
				}
				if decay := done.Decay; decay != nil {
					s.say("the memory went from %d to %d lines; archived: %d sprint log(s), %d debt(s), %d pattern(s)",
						decay.LinesBefore, decay.LinesAfter, len(decay.ArchivedSprints), decay.RemovedDebtCount, decay.RemovedPatternCount)
				}
			})
		},
	}
}
