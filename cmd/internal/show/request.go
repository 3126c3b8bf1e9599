package show

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	for _, field := range request.Questions {
		block += s.Text("    %s: %s", field.ID, field.Text) + "\n"
		for i, option := range field.Options {
			block += s.Text("      %d. %s", i+1, option) + "\n"
		}
	}
	return block
}

// RequestStatus says in a few words what has become of a request. One that a policy decided is not worth any.
func RequestStatus(s Style, request *state.Request) string {
	switch {
	case request == nil, request.By == "policy":
		return ""
	case request.Status == state.RequestPending:
		return s.Yellow(s.Text("%v %s:", request.Kind, request.ID)) + " " + term.Safe(request.Summary)
	case request.Status != state.RequestDelivered:
		return s.Dim(s.Text("%v %s: %s", request.Kind, request.ID, request.Status))
	case request.Kind == state.Question:
		return s.Dim(s.Text("answered: %s", request.Summary))
	case request.Reply.Approved:
		return s.Dim(s.Text("approved by %s: %s", request.By, request.Summary))
	}
	return s.Dim(s.Text("rejected: %s", request.Summary))
}

// ChosenOption returns the option whose number, as [Request] shows it, was typed, or else the text itself.
func ChosenOption(field state.Field, typed string) string {
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(field.Options) && !slices.Contains(field.Options, typed) {
		return field.Options[n-1]
	}
	return typed
}
