package journal

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func guarded(size *int64) (Emit, *[]state.Event) {
	var events []state.Event
	keep := func(kind state.EventType, p state.EventParams) {
		events = append(events, state.Event{Type: kind, Params: p})
	}
	return Guard(keep, func() int64 { return *size }), &events
}

func asJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func TestGuardRedactsEveryTextOnACopy(t *testing.T) {
	params := state.EventParams{
		Name: token, Command: token, Status: token, Stream: token, Text: token, Paths: []string{token},
		Session: token, Version: token, Model: token,
		Request: &state.Request{
			Ask: state.Ask{
				Summary: token, Reason: token, Command: token, Dir: token, Paths: []string{token},
				Questions: []state.Field{{ID: "a", Text: token, Options: []string{token}}, {ID: "pin", Secret: true}},
			},
			Reply: &state.Reply{Answers: map[string]string{"a": token, "pin": "1234", "password": "x", "colour": "red"}},
		},
	}
	before := asJSON(t, params)
	emit, events := guarded(new(int64))
	emit(state.EventRequest, params)

	assert.Equal(t, before, asJSON(t, params))
	assert.NotContains(t, asJSON(t, events), body)
	assert.Equal(t, map[string]string{"a": "[REDACTED]", "pin": "[REDACTED]", "password": "[REDACTED]", "colour": "red"},
		(*events)[0].Params.Request.Reply.Answers)
}

func TestGuardKeepsBothEndsOfALongText(t *testing.T) {
	emit, events := guarded(new(int64))
	emit(state.EventMessage, state.EventParams{Text: "first" + strings.Repeat("世", longestText) + "last"})

	text := (*events)[0].Params.Text
	assert.LessOrEqual(t, len(text), longestText)
	assert.True(t, utf8.ValidString(text))
	assert.Regexp(t, `^first世+\n\[\d+ bytes left out\]\n世+last$`, text)
}

func TestTheEndOfACommandsOutputHoldsNoHalfOfASecret(t *testing.T) {
	for _, secret := range []string{key + "\n", token + " "} {
		for inside := range len(secret) {
			emit, events := guarded(new(int64))
			emit(state.EventCommand, state.EventParams{Text: "first\n" + secret + strings.Repeat(".", commandTail-inside-4) + "last"})
			text := (*events)[0].Params.Text
			require.LessOrEqual(t, len(text), commandTail)
			require.True(t, strings.HasSuffix(text, "last"))
			require.NotContains(t, text, body[len(body)-8:])
		}
	}
}

func TestAFailureIsRedactedAndBounded(t *testing.T) {
	long := strings.Repeat(token+"\n", 20_000)
	stored := asJSON(t, RedactFailure(state.Failure{Message: long, Output: long}))
	assert.NotContains(t, stored, body)
	assert.Less(t, len(stored), 2*longestText)
}

func TestAFullLogKeepsOnlyHowTheRunWent(t *testing.T) {
	size := int64(MaxLog - 1)
	emit, events := guarded(&size)
	emit(state.EventOutput, state.EventParams{})
	size++
	kept := []state.EventType{state.EventRequest, state.EventCheck, state.EventError, state.EventUsage, state.EventFinished}
	for _, kind := range append([]state.EventType{state.EventOutput, state.EventMessage, state.EventCommand, state.EventFile, state.EventTool}, kept...) {
		emit(kind, state.EventParams{})
	}
	var got []state.EventType
	for _, event := range *events {
		got = append(got, event.Type)
	}
	require.Equal(t, append([]state.EventType{state.EventOutput, state.EventWarning}, kept...), got)
	assert.Contains(t, (*events)[1].Params.Text, "64 MiB")

	for range 2 * lateWarnings {
		emit(state.EventWarning, state.EventParams{})
	}
	assert.Len(t, *events, len(got)+lateWarnings)
}
