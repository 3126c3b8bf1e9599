// Package prompt writes what a worker is told, and reads the personas and
// skills that go into it.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state"
)

// Context is what a worker is told besides its task. All of it is optional.
type Context struct {
	// Rules is what the directives say to every task of the sprint.
	Rules string
	// Checks names the configured checks, which apply unless the task names its own.
	// The runner leaves it empty, and ends each run's prompt with the checks' commands.
	Checks []string
	// Library gives DECKENT.md, and the task's persona and skills.
	Library *Library
	// Dependencies lists the tasks whose work this one starts with.
	Dependencies []Dependency
}

// Worker returns the prompt for a task's first run. A prompt that the user
// typed, with nothing to add, is passed on exactly as it is.
func Worker(task *state.Task, context Context) string {
	var text sections
	text.add(statement(task))
	text.section("Scope", scope(task.Scope))
	text.section("Done when", task.GoNoGo.GoCriteria)
	text.section("Not acceptable", task.GoNoGo.NoGoCriteria)
	text.section("Acceptable debt", task.GoNoGo.TechDebtAcceptable)
	text.document("Rules for every task", context.Rules)
	text.section("Lessons from earlier sprints", task.Lessons)
	if len(text) == 0 {
		return "" // with no task to explain, the worker is a plain command, and this is its input
	}
	text.section("Where the task was given", folder(task.Folder))
	text.section("Work that you build on", dependencies(context.Dependencies))
	if context.Library != nil {
		context.Library.addTo(&text, &task.Brief)
	}
	text.section("Checks", checkNames(task, context))
	return strings.Join(text, "\n\n")
}

// statement is the task itself. What the user typed stays as it is.
func statement(task *state.Task) string {
	if task.Issue != nil {
		return issueStatement(task)
	}
	if task.SprintID == "" {
		return task.Description
	}
	heading := fmt.Sprintf("# Task %s: %s", task.ID, task.Title)
	description := markdown.WithoutEmptyLabels(task.Description)
	if description == "" || description == task.Title {
		return heading
	}
	return heading + "\n\n" + description
}

func folder(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("The user was in the folder %q, and you start at the top of the repository. ", name) +
		`Take "here", and relative paths in the task's text, to mean that folder. ` +
		"Read any AGENTS.md or CLAUDE.md in it and in the folders above it."
}

func (l *Library) addTo(text *sections, brief *state.Brief) {
	text.document("The project's rules (DECKENT.md)", l.guide)
	if persona := usable(l.Personas, brief.Persona); persona != nil && brief.Persona != noPersona {
		text.document("Your role: "+persona.ID, persona.text)
		if len(limitsOf(brief.Scope)) > 0 {
			text.add("The task's scope comes before this role. Leave out whatever the role would have you write outside it, even a test.")
		}
	}
	for _, skill := range l.skillsFor(brief) {
		text.document("Skill: "+skill.ID, skill.text)
	}
}

func checkNames(task *state.Task, context Context) string {
	names := context.Checks
	if len(names) == 0 {
		return ""
	} else if len(task.Checks) > 0 {
		names = task.Checks
	}
	return "The work is judged by these checks: " + strings.Join(names, ", ") + "."
}

// FollowUp returns the prompt for a later run whose worker does not remember the earlier ones.
func FollowUp(task *state.Task, context Context, instruction string) string {
	var text sections
	text.add(Worker(task, context))
	if len(text) == 0 {
		return instruction
	}
	text.section("Now", "The work so far is in this folder.\n\n"+instruction)
	return strings.Join(text, "\n\n")
}

func scope(scope state.Scope) string {
	var lines []string
	if write := limitsOf(scope); len(write) > 0 {
		lines = append(lines, "Change nothing outside: "+strings.Join(write, ", "))
	}
	if len(scope.FilesWrite) > 0 {
		lines = append(lines, "Files to write: "+strings.Join(scope.FilesWrite, ", "))
	}
	if len(scope.FilesRead) > 0 {
		lines = append(lines, "Files to read: "+strings.Join(scope.FilesRead, ", "))
	}
	return strings.Join(lines, "\n")
}

// limitsOf lists where a task may write. It is empty if that is anywhere.
func limitsOf(scope state.Scope) []string {
	write := slices.Concat(scope.Directories, scope.FilesWrite)
	if slices.Contains(write, "./") {
		return nil
	}
	return write
}

// sections collects the parts of a prompt, leaving out empty ones.
type sections []string

func (s *sections) add(text string) {
	if strings.TrimSpace(text) != "" {
		*s = append(*s, text)
	}
}

func (s *sections) section(heading, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		s.add("## " + heading + "\n\n" + text)
	}
}

// document adds a section for a Markdown text of the user's, less what a template has left in it.
func (s *sections) document(heading, text string) {
	s.section(heading, markdown.Nest(markdown.Tidy(text), 2))
}
