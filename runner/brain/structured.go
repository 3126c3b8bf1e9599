package brain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// structuredPlan plans the tasks as they are written. An executor that was asked for overrides their labels, which may then name any.
func structuredPlan(document *directives.Document, settings *config.Config, askedExecutor string) (*plan, error) {
	if len(document.Tasks) == 0 {
		return nil, noTasks(DirectivesFile, document)
	}
	place := map[int]int{}
	for i, task := range document.Tasks {
		place[task.Number] = i + 1
	}
	p := &plan{document: document, mode: "structured", contextLines: strings.Count(document.Text, "\n") + 1}
	var problems []string
	for _, task := range document.Tasks {
		brief := state.Brief{
			Title: task.Title, Description: cmp.Or(task.Description, task.Title),
			Model: cmp.Or(task.Model, settings.Active().DefaultModel), Effort: task.Effort, Priority: state.Priority(task.Priority),
			Reason: fmt.Sprintf("Task %d of the directives", task.Number),
			Scope:  state.Scope{Directories: task.Directories, FilesRead: task.FilesRead, FilesWrite: task.FilesWrite},
			Number: task.Number, Executor: task.Executor, Persona: task.Persona, Skills: task.Skills, ExcludedSkills: task.ExcludedSkills,
			GoNoGo: state.GoNoGo{GoCriteria: task.Criteria, NoGoCriteria: task.NoGo},
		}
		for _, number := range task.DependsOn {
			brief.Dependencies = append(brief.Dependencies, state.NewTaskID(0, place[number]))
		}
		if task.Provider != "" && task.Provider != "auto" {
			var err error
			brief.Agent, err = runner.ChooseAgent(settings, task.Provider)
			if err != nil {
				problems = append(problems, fmt.Sprintf("line %d: task %d: %v", task.Line, task.Number, err))
			}
		}
		if task.Executor != "" && askedExecutor == "" {
			if _, err := settings.ChooseExecutor(task.Executor); err != nil {
				problems = append(problems, fmt.Sprintf("line %d: task %d: %v", task.Line, task.Number, err))
			}
		}
		for _, name := range task.Checks {
			i := slices.IndexFunc(settings.Checks, func(c config.Check) bool { return strings.EqualFold(c.Name, name) })
			if i < 0 {
				problems = append(problems, fmt.Sprintf("line %d: task %d: there is no check named %s", task.Line, task.Number, name))
				continue
			}
			brief.Checks = append(brief.Checks, settings.Checks[i].Name)
		}
		p.briefs = append(p.briefs, brief)
	}
	if len(problems) > 0 {
		return nil, state.Refuse("the directives name what the configuration lacks:\n%v", errors.New(strings.Join(problems, "\n"))).
			WithHint("see the agents and checks with 'git deckent config'")
	}
	return p, nil
}
