package planner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// answerJSON and taskJSON keep their values raw, so that one of the wrong type
// is one problem among others rather than the end of the reading.
type answerJSON struct {
	Tasks, Reasoning json.RawMessage
}

type taskJSON struct {
	ID, Title, Description, Model, Effort, Priority, Reason json.RawMessage
	Scope, Dependencies, DependsOn, GoNoGo                  json.RawMessage
	Agent, Command                                          json.RawMessage
}

// extract finds the plan among prose and fences. The last one counts, because
// a model may repeat the form, or correct itself.
func extract(answer string) (plan answerJSON, err error) {
	err = errors.New(`the answer has no JSON object with "tasks"`)
	for {
		start := strings.IndexByte(answer, '{')
		if start < 0 {
			return plan, err
		}
		answer = answer[start:]
		var found answerJSON
		decoder := json.NewDecoder(strings.NewReader(answer))
		failure := decoder.Decode(&found)
		end := int(decoder.InputOffset())
		var syntax *json.SyntaxError
		if errors.As(failure, &syntax) {
			end = min(max(int(syntax.Offset)-1, 1), len(answer))
		} else if failure != nil {
			end = len(answer)
		}
		switch {
		case failure == nil && found.Tasks != nil:
			plan = found
			err = nil
		case failure == nil || !strings.Contains(answer[:end], `"tasks"`):
		case errors.Is(failure, io.ErrUnexpectedEOF):
			err = errors.New("the JSON is cut short")
		default:
			err = fmt.Errorf("the JSON is not valid after %q: %w", answer[max(end-40, 0):end], failure)
		}
		answer = answer[end:]
	}
}

// reader collects the problems of one answer.
type reader struct {
	input    Input
	task     int // the one being read, from 1; 0 for the answer as a whole
	problems []string
}

func (r *reader) fail(format string, args ...any) {
	problem := fmt.Sprintf(format, args...)
	if r.task > 0 {
		problem = fmt.Sprintf("task %d: %s", r.task, problem)
	}
	r.problems = append(r.problems, problem)
}

// object reads an object that may be missing.
func (r *reader) object(field string, raw json.RawMessage, into any) bool {
	if raw != nil && json.Unmarshal(raw, into) != nil {
		r.fail("%s must be an object", field)
		return false
	}
	return true
}

// list reads texts and numbers, or a single one, leaving out what is blank.
func (r *reader) list(field string, raw json.RawMessage) (values []string) {
	var items []json.RawMessage
	if raw != nil && json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	for _, item := range items {
		var value string
		if json.Unmarshal(item, &value) != nil && json.Unmarshal(item, (*json.Number)(&value)) != nil {
			r.fail("%s must be text, not %.60q", field, item)
			continue
		}
		value = strings.TrimSpace(value)
		if value != "" {
			values = append(values, value)
		}
	}
	return values
}

// text reads prose, which models also give as a list of points.
func (r *reader) text(field string, raw json.RawMessage) string {
	return strings.Join(r.list(field, raw), "\n")
}

// choose returns the choice that value names in any letter case. An empty
// value stays empty.
func (r *reader) choose(field, value string, choices []string) string {
	for _, choice := range choices {
		if strings.EqualFold(choice, value) {
			return choice
		}
	}
	if value != "" && len(choices) == 0 {
		r.fail("%s is %.60q, and must be left out", field, value)
	} else if value != "" {
		r.fail("%s is %.60q, and must be one of: %s", field, value, strings.Join(choices, ", "))
	}
	return ""
}
