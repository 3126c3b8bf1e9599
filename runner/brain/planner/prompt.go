package planner

import (
	"fmt"
	"slices"
	"strings"
)

// The limits are in bytes.
const (
	directivesLimit = 96 << 10
	backgroundLimit = 12 << 10
	answerLimit     = 64 << 10
)

const rules = `- Look at the repository as much as you need, but change nothing: write no file and make no commit.
- Each task is done by a worker that sees only that task, so make its description complete.
- Each task runs in its own git worktree, on top of the work of its dependencies and of no other task. A task that needs another's code must depend on it.
- Tasks that do not depend on each other run at the same time. Give them different files.
- Critical debt is planned separately. Make no task for it.
- Tasks are numbered from 1 in the order in which you list them, and dependencies are those numbers. They must form no cycle.
- Paths are relative to the repository's root, and never absolute, with ".." or under .git. An empty scope means the whole repository.
- A plan holds text and names, never a command to run.
`

const shape = `Answer with one JSON object of this form, and nothing else:

{
  "tasks": [
    {
      "title": "one short line",
      "description": "what to do",
      "model": "%s",
      "effort": "low | normal | high",
      "priority": "CRITICAL | HIGH | NORMAL | LOW",
      "reason": "why the task exists",
      "scope": {"directories": [], "filesRead": [], "filesWrite": []},
      "dependencies": [],
      "goNogo": {"goCriteria": "what success is", "noGoCriteria": "what failure is", "techDebtAcceptable": "what may be left"}
    }
  ],
  "reasoning": "why the work is divided in this way"
}
`

// Prompt returns the question for the model. Each background text is
// cut to a fixed size, so the prompt does not grow with the project's age.
func Prompt(input Input) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Plan a sprint for %q\n\n", input.ProjectName)
	fmt.Fprintf(&text, "Divide the directives below into as few tasks as do the job, at most %d.\n\n%s", maxTasks, rules)
	if input.MaxWorkers > 0 {
		fmt.Fprintf(&text, "- Up to %d tasks run at once; the rest wait their turn.\n", input.MaxWorkers)
	}
	if input.DefaultModel != "" {
		fmt.Fprintf(&text, "- The usual model is %s. Choose a cheaper one for simple work.\n", input.DefaultModel)
	}
	if len(input.Agents) > 0 {
		fmt.Fprintf(&text, "- If the directives ask for an agent program, give the task an \"agent\", one of: %s.\n", strings.Join(input.Agents, ", "))
	}
	for _, part := range input.parts() {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n", part.heading, quote(part.text))
	}
	fmt.Fprintf(&text, "\n## Your answer\n\n"+shape, strings.Join(input.models(), " | "))
	return text.String()
}

// correction is what is added to the prompt after a wrong answer.
func correction(answer string, problems []string) string {
	list := "- " + strings.Join(problems[:min(len(problems), maxProblems)], "\n- ")
	return "\n## Your last answer\n\n" + quote(cut(answer, answerLimit)) + "\n\n## What is wrong with it\n\n" +
		cut(list, answerLimit) + "\n\nFix all of this, and answer again with the whole JSON object.\n"
}

type part struct{ heading, text string }

func (in Input) parts() []part {
	return slices.DeleteFunc([]part{
		{"Directives", strings.TrimSpace(in.Directives)},
		{"Background: the project", cut(in.Analysis, backgroundLimit)},
		{"Background: decisions", cut(in.Decisions, backgroundLimit)},
		{"Background: what earlier sprints learned", cut(in.Memory, backgroundLimit)},
		{"Background: the last retrospective", cut(in.Retro, backgroundLimit)},
		{"Background: debt", cut(in.Debt, backgroundLimit)},
		{"Background: patterns", cut(in.Patterns, backgroundLimit)},
	}, func(p part) bool { return p.text == "" })
}

func (in Input) contextLines() (lines int) {
	for _, part := range in.parts() {
		lines += strings.Count(part.text, "\n") + 1
	}
	return lines
}

// models lists the names that a task may ask for.
func (in Input) models() []string {
	models := []string{"opus", "sonnet"}
	if in.HaikuAllowed {
		models = append(models, "haiku")
	}
	if in.DefaultModel != "" && !slices.Contains(models, in.DefaultModel) {
		models = append(models, in.DefaultModel)
	}
	return models
}

// cut leaves out the middle of a long text: a file begins with what it is
// about, and ends with what is newest.
func cut(text string, limit int) string {
	text = strings.TrimSpace(text)
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}

// quote indents a text, so that its headings do not pass for the prompt's.
func quote(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
