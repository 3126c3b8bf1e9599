package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/closing"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/runner/prompt"
	"github.com/git-deckent/git-deckent/state"
)

func (r *Runner) promptContext(task *state.Task) (prompt.Context, error) {
	background := prompt.Context{Library: r.library(r.homeOf(task)), Dependencies: r.dependenciesOf(task)}
	if task.SprintID == "" {
		return background, nil
	}
	sprint, err := r.Store.Sprint(task.SprintID)
	if err != nil {
		return background, err
	}
	background.Rules = sprint.Rules
	return background, nil
}

// dependenciesOf describes the tasks whose work this one starts with. It leaves
// out what cannot be read, since the work is there all the same.
func (r *Runner) dependenciesOf(task *state.Task) (dependencies []prompt.Dependency) {
	for _, id := range slices.Concat(task.Dependencies, task.StackedOn) {
		earlier, err := r.Store.Task(id)
		if err != nil || !earlier.Passed() && !slices.Contains(task.Dependencies, id) {
			continue
		}
		dependency := prompt.Dependency{ID: id, Title: earlier.Title, Summary: r.summaryOf(earlier)}
		if earlier.Issue != nil { // its title is outside text
			dependency.Title = fmt.Sprintf("issue #%d", earlier.Issue.Number)
		}
		if result, err := r.Store.Result(id); err == nil {
			dependency.Files = result.FilesChanged
		}
		dependencies = append(dependencies, dependency)
	}
	return dependencies
}

// summaryOf returns what a task's worker has said: its notes, and then its final messages.
func (r *Runner) summaryOf(task *state.Task) string {
	accounts := state.AccountsOf(task.Runs)
	summary := accounts.Summary()
	if run := task.LastRun(); summary == "" && run != nil && !run.Undone {
		// A run that was recorded before there were accounts has its message only in its log.
		_, _ = r.Store.ReadEvents(run.ID, 0, func(event state.Event) error {
			if event.Type == state.EventMessage {
				summary = event.Params.Text
			}
			return nil
		})
	}
	return strings.TrimSpace(accounts.Notes() + "\n\n" + summary)
}

// closePrompt ends a job's prompt with what holds for its run.
func (r *Runner) closePrompt(task *state.Task, job *state.Job) {
	closingOf := func(job *state.Job) string {
		return closing.Text(task, job, supervisor.WorkersResultFile(r.Store, task, job.RunID))
	}
	// A run that is continued repeats the last one's prompt, whose result file is gone.
	if run := task.LastRun(); run != nil {
		if last, err := r.Store.Job(run.ID); err == nil && last.Settings != nil {
			job.Prompt = strings.Replace(job.Prompt, closingOf(last), "", 1)
		}
	}
	if closing.ShowsSubjects(task, job) {
		job.Subjects = message.RecentSubjects(context.Background(), r.Repo, task.Baseline)
	}
	job.Prompt += closingOf(job)
}

// library reads a home's personas and skills, and reports the broken ones.
func (r *Runner) library(home string) *prompt.Library {
	library := prompt.Load(home)
	for _, problem := range library.Problems {
		r.Notice(state.Say("%s", problem))
	}
	return library
}
