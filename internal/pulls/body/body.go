// Package body writes a pull request's title and body, and keeps what people have written there.
package body

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/inert"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// MaxBytes is within GitHub's limit of 65,536 characters.
	MaxBytes = 65000
	// maxQuoteBytes is the most that is quoted of one text.
	maxQuoteBytes = 8 << 10
	// stackPart names the part that says what the pull request is stacked on. The other parts have their tasks' IDs.
	stackPart = "stack"
)

// Description is what we have to say in a pull request.
type Description struct {
	// Beneath has the numbers of the open pull requests on which this one is stacked, the nearest first.
	Beneath []int
	// Works has the tasks to describe. What the body says of any other stays.
	Works []Work
}

// Work is one task's part in a pull request.
type Work struct {
	Task     *state.Task
	Concerns []state.Concern
	// Closes is the issue to close, such as "#12", or empty.
	Closes string
}

// Before returns the body of a new pull request, which ends in the template. The store remembers our parts, unless it is nil.
func (d Description) Before(template string, store *state.Store) (text string, fits bool) {
	room := MaxBytes - len(template)
	text, fits = d.within(room, "", store)
	return strings.TrimSpace(text + "\n\n" + template), fits
}

// Into returns the body with our parts brought up to date. It stays as it is if they are, or if they would not fit.
func (d Description) Into(body string, store *state.Store) (text string, fits bool) {
	plain := strings.ReplaceAll(body, "\r\n", "\n") // a browser sends these
	text, fits = d.within(MaxBytes, plain, store)
	if text == plain {
		return body, fits
	}
	return text, fits
}

// within quotes less and less until the body fits.
func (d Description) within(room int, body string, store *state.Store) (text string, fits bool) {
	for quoted := min(maxQuoteBytes, room/max(len(d.Works), 1)); ; quoted /= 2 {
		parts := []part{{stackPart, d.stack()}}
		for _, work := range d.Works {
			parts = append(parts, part{string(work.Task.ID), work.describe(quoted)})
		}
		text = body
		for _, one := range parts {
			text = one.putInto(text, store)
		}
		if len(text) <= room {
			for _, one := range parts {
				one.remember(store)
			}
			return text, true
		} else if quoted == 0 {
			return body, false
		}
	}
}

func (d Description) stack() string {
	var numbers []string
	for _, number := range slices.Backward(d.Beneath) {
		numbers = append(numbers, fmt.Sprintf("#%d", number))
	}
	if len(numbers) == 0 {
		return ""
	}
	return "Stacked on " + strings.Join(numbers, ", ") + ", to be merged first."
}

// describe quotes at most so many bytes of each text.
func (w Work) describe(quoted int) string {
	task := w.Task
	paragraphs := []string{"## Task " + string(task.ID)}
	if w.Closes != "" {
		paragraphs = append(paragraphs, "Closes "+w.Closes)
	}
	asked := task.Description
	if !strings.HasPrefix(asked, strings.TrimRight(task.Title, ".…")) {
		asked = task.Title + "\n\n" + asked
	}
	asked += "\n\n" + task.Addition
	for _, section := range []struct{ heading, text string }{
		{"What was asked", asked},
		{"What the agent says", cmp.Or(task.Summary, task.Notes)},
		{"What the agent assumed", strings.Join(task.Assumptions, "\n")},
		{"Evidence", evidenceOf(task)},
		{"Concerns", w.concerns()},
	} {
		if strings.TrimSpace(section.text) != "" && quoted > 0 {
			paragraphs = append(paragraphs, "### "+section.heading, quote(inert.WithoutFolders(section.text, task.Path, task.Home), quoted))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func (w Work) concerns() string {
	var lines []string
	for _, concern := range w.Concerns {
		place := concern.Path
		if concern.Line > 0 {
			place += fmt.Sprintf(":%d", concern.Line)
		}
		lines = append(lines, strings.TrimPrefix(place+": "+concern.Text, ": "))
	}
	return strings.Join(lines, "\n")
}

// evidenceOf has neither commands nor output, which may tell of the user's machine.
func evidenceOf(task *state.Task) string {
	evidence := task.Evidence
	if evidence == nil {
		return "The work has no verdict."
	}
	lines := []string{"Verdict: " + string(task.Verdict)}
	if task.Published != nil && task.Published.Tree != evidence.Work.Tree {
		lines = append(lines, "The work has changed since this verdict.")
	}
	lines = append(lines, evidence.Reasons...)
	if len(evidence.Checks) == 0 {
		lines = append(lines, "No check has run, so the work is unverified.")
	}
	for _, check := range evidence.Checks {
		lines = append(lines, "Check "+check.Name+": "+outcomeOf(check))
	}
	if evidence.Coverage != nil {
		lines = append(lines, fmt.Sprintf("Coverage: %.1f%%", *evidence.Coverage))
	}
	switch evidence.Proof {
	case state.ProofFails:
		lines = append(lines, "Its tests fail without its change.")
	case state.ProofNothing:
		lines = append(lines, "Its tests pass without its change too.")
	}
	if opinion := evidence.Opinion; opinion != nil && opinion.Problem == "" {
		lines = append(lines, "A second agent has read it: "+opinion.Reviewer)
	}
	return strings.Join(lines, "\n")
}

func outcomeOf(check state.CheckResult) string {
	switch {
	case check.Flaky:
		return "passed only on a retry"
	case check.Passed:
		return "passed"
	case check.FailsOnBase:
		return "failed, as it does without this work"
	}
	return "failed"
}
