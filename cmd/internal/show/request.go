package show

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Request never shortens a command: the user must see all that they approve.
func Request(s Style, request state.Request) string {
	summary := strings.ReplaceAll(term.SafeBlock(request.Summary), "\n", "\n    ")
	block := fmt.Sprintln(s.Bold(request.ID), s.Yellow(s.Text("%v", request.Kind)), summary)
	if request.Reason != "" {
		block += s.Dim(s.Text("    because: %s", request.Reason)) + "\n"
	}
	if request.Dir != "" {
		block += s.Dim(s.Text("    in: %s", request.Dir)) + "\n"
	}
	if request.LeavesSandbox {
		block += s.Yellow(s.Text("    this would run outside the agent's sandbox")) + "\n"
	}
	if request.AlwaysAsk {
		block += s.Yellow(s.Text("    the agent leaves this to a person each time")) + "\n"
	}
	if !request.ExpiresAt.IsZero() {
		block += s.Dim(s.Text("    waits until: %s", request.ExpiresAt.Local().Format(time.DateTime))) + "\n"
	}
	for _, edit := range request.Edits {
		block += requestedEdit(s, edit)
	}
	for _, field := range request.Questions {
		block += questionField(s, field)
	}
	return block
}

func questionField(s Style, field state.Field) string {
	block := s.Text("    %s: %s", field.ID, field.Text) + "\n"
	for i, option := range field.Options {
		block += s.Text("      %d. %s", i+1, option)
		if i < len(field.Descriptions) && field.Descriptions[i] != "" {
			block += s.Dim(" - " + term.Safe(field.Descriptions[i]))
		}
		block += "\n"
	}
	if field.Multiple {
		block += s.Dim(s.Text("      name one or more, with commas between them")) + "\n"
	}
	return block
}

// RequestStatus says in a few words what has become of a request. One that never had to wait is not worth any.
func RequestStatus(s Style, request *state.Request) string {
	switch {
	case request == nil, request.By == "policy" && request.ID == "":
		return ""
	case request.Status == state.RequestPending:
		return s.Yellow(s.Text("%v %s:", request.Kind, request.ID)) + " " + term.Safe(request.Summary)
	case request.Status != state.RequestDelivered:
		return s.Dim(s.Text("%v %s: %s", request.Kind, request.ID, request.Status))
	case request.By == "timeout":
		return s.Yellow(s.Text("nobody answered in time: %s", request.Summary))
	case request.Kind == state.Question:
		return s.Dim(s.Text("answered: %s", request.Summary))
	case request.Reply.Approved:
		return s.Dim(s.Text("approved by %s: %s", request.By, request.Summary))
	case request.Reply.Reason != "":
		return s.Dim(s.Text("rejected: %s", request.Summary) + " (" + term.Safe(request.Reply.Reason) + ")")
	}
	return s.Dim(s.Text("rejected: %s", request.Summary))
}

// ChosenOption returns the option whose number, as [Request] shows it, was typed, or else the text itself.
// Where several may be chosen, so may several numbers.
func ChosenOption(field state.Field, typed string) string {
	if !field.Multiple || strings.Trim(typed, "0123456789, ") != "" {
		return numberedOption(field, typed)
	}
	numbers := strings.Fields(strings.ReplaceAll(typed, ",", " "))
	for i, number := range numbers {
		numbers[i] = numberedOption(field, number)
	}
	return strings.Join(numbers, ", ")
}

func numberedOption(field state.Field, typed string) string {
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(field.Options) && !slices.Contains(field.Options, typed) {
		return field.Options[n-1]
	}
	return typed
}
