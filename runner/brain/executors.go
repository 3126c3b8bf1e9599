package brain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// chooseExecutors gives each task its executor: the one asked for, else that of its label, else the setting's.
func (p *plan) chooseExecutors(settings *config.Config, asked string, warned *warnings) error {
	p.executors = executorChoice(settings, asked)
	isLabelled := func(task directives.Task) bool { return task.Executor != "" }
	if asked == "" && p.mode == "ai" && slices.ContainsFunc(p.document.Tasks, isLabelled) {
		warned.give(state.Say("a model made this plan, so the Executor labels do not apply; keep them with --mode structured"))
	}
	for i := range p.briefs {
		brief := &p.briefs[i]
		chosen, err := settings.ChooseExecutor(cmp.Or(asked, brief.Executor))
		if err != nil {
			return err
		}
		if brief.Executor != "" && brief.Executor != cmp.Or(chosen, config.LocalExecutor) {
			warned.give(state.Say("%q has the label Executor: %s, which --executor %s overrides", brief.Title, brief.Executor, asked))
		}
		brief.Executor = chosen
	}
	return nil
}

func executorChoice(settings *config.Config, asked string) state.ExecutorChoice {
	if asked != "" || settings.Executor == config.LocalExecutor {
		return state.ExecutorChoice{Asked: asked}
	}
	return state.ExecutorChoice{Setting: settings.Executor}
}

// checkAskedExecutor refuses a wrong name before a model is paid for a plan.
func checkAskedExecutor(settings *config.Config, asked string) error {
	if asked == "" {
		return nil
	}
	_, err := settings.ChooseExecutor(asked)
	return err
}

// whyOtherExecutor says why a plan would not run where the user now expects it to, or is empty.
func whyOtherExecutor(plan *state.Sprint, settings *config.Config) string {
	if plan.Executors == executorChoice(settings, plan.Executors.Asked) {
		return ""
	}
	return state.Say("the setting executor has changed since this plan was made").String()
}

// keptExecutor returns the executor that a waiting plan was asked to run in, for the plan that replaces it.
// An edit of the directives must not bring work that was meant for containers to this machine.
func (b *Brain) keptExecutor(latest *state.Sprint) string {
	if latest == nil || latest.Status != state.SprintPlanning {
		return ""
	}
	asked := latest.Executors.Asked
	if asked == "" || strings.EqualFold(asked, config.LocalExecutor) {
		return ""
	}
	b.runner.Notice(state.Say("the new plan keeps --executor %s from %s", asked, latest.ID))
	return asked
}

// moveTo changes the executor of each task that has not run, if one was asked for. It stores nothing.
func moveTo(asked string, settings *config.Config, tasks []*state.Task) (moved []*state.Task, err error) {
	if asked == "" {
		return nil, nil
	}
	name, err := settings.ChooseExecutor(asked)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		if task.Executor != name && len(task.Runs) == 0 {
			task.Executor = name
			moved = append(moved, task)
		}
	}
	return moved, nil
}

// checkPermissions refuses a confinement that one of the tasks cannot be given where it runs.
func (b *Brain) checkPermissions(tasks []*state.Task, permissions state.Permissions) error {
	for _, name := range executor.NamesOf(tasks) {
		if err := b.runner.CheckPermissionsIn(name, permissions); err != nil {
			return err
		}
	}
	return nil
}

// tellOfExecutors says what a sprint in containers still needs of this machine, and what it does not guard.
func (b *Brain) tellOfExecutors(sprint *state.Sprint, tasks []*state.Task) {
	if !slices.ContainsFunc(tasks, func(task *state.Task) bool { return task.Executor != "" }) {
		return
	}
	b.runner.Notice(state.Say("this machine starts the sprint's tasks, so no new one starts while it sleeps"))
	if sprint.Unattended {
		b.runner.Notice(state.Say("an unattended worker reaches whatever its container can; limiting the network is the job of your cluster or engine"))
	}
}
