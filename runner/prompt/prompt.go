// Package prompt writes what a worker is told, and reads the personas and
// skills that go into it.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// Context is what a worker is told besides its task. All of it is optional.
type Context struct {
	// Rules is what the directives say to every task of the sprint.
	Rules string
	// Checks names the configured checks, which apply unless the task names its own.
	Checks []string
	// Library gives DECKENT.md, and the task's persona and skills.
	Library *Library
}

// Worker returns the prompt for a task's first run. A prompt that the user
// typed, with nothing to add, is passed on exactly as it is.
func Worker(task *state.Task, context Context) string {
	var text sections
	if task.SprintID != "" {
		text.add(fmt.Sprintf("# Task %s: %s", task.ID, task.Title))
	}
	text.add(task.Description)
	text.section("Scope", scope(task.Scope))
	text.section("Done when", task.GoNoGo.GoCriteria)
	text.section("Not acceptable", task.GoNoGo.NoGoCriteria)
	text.section("Acceptable debt", task.GoNoGo.TechDebtAcceptable)
	text.section("Rules for every task", context.Rules)
	text.section("Lessons from earlier sprints", task.Lessons)
	// With no task to explain, the worker is a plain command, and this would be its input.
	if context.Library != nil && len(text) > 0 {
		context.Library.addTo(&text, &task.Brief)
	}
	if task.SprintID != "" {
		text.section("How the work is judged", judging(task, context))
	}
	return strings.Join(text, "\n\n")
}

func (l *Library) addTo(text *sections, brief *state.Brief) {
	text.section("The project's rules (DECKENT.md)", l.guide)
	if persona := usable(l.Personas, brief.Persona); persona != nil && brief.Persona != noPersona {
		text.section("Your role: "+persona.ID, persona.text)
	}
	for _, skill := range l.skillsFor(brief) {
		text.section("Skill: "+skill.ID, skill.text)
	}
}

func judging(task *state.Task, context Context) string {
	checks := context.Checks
	by := ""
	if len(task.Checks) > 0 {
		checks = task.Checks
	}
	if len(checks) > 0 {
		by = ", and by these checks: " + strings.Join(checks, ", ")
	}
	return "The work is judged from what git sees in this folder" + by + ". You need not commit.\n" +
		"To report a doubt or something left undone, write JSON to the file that the environment variable DECKENT_RESULT_FILE names:\n" +
		`{"selfAssessment": "GO_WITH_TECH_DEBT", "notes": "what is left, and why"}` + "\n" +
		"The assessment is DONE, GO_WITH_TECH_DEBT or NO_GO. It can lower the verdict, never raise it."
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
	if write := slices.Concat(scope.Directories, scope.FilesWrite); len(write) > 0 && !slices.Contains(write, "./") {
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
