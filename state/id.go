package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// ErrNotFound reports an id that the store does not know.
var ErrNotFound = errors.New("not found")

// TaskID is a task's sprint and its place in it, as in "006-001". Tasks
// outside a sprint use sprint 0.
type TaskID string

// NewTaskID returns the id of a sprint's nth task.
func NewTaskID(sprint, sequence int) TaskID {
	return TaskID(fmt.Sprintf("%03d-%03d", sprint, sequence))
}

// ParseTaskID reads an id as people type it: "006-001", "6-1", or the name of
// the task's folder or branch.
func ParseTaskID(text string) (TaskID, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	text = strings.TrimPrefix(strings.TrimPrefix(text, "agentdeck/"), "task-")
	text, _, _ = strings.Cut(text, "-fix") // a fix is a run of its task
	first, second, _ := strings.Cut(text, "-")
	sprint, err1 := strconv.ParseUint(first, 10, 31)
	sequence, err2 := strconv.ParseUint(second, 10, 31)
	return NewTaskID(int(sprint), int(sequence)), err1 == nil && err2 == nil
}

// Numbers returns the two parts of the id.
func (id TaskID) Numbers() (sprint, sequence int) {
	first, second, _ := strings.Cut(string(id), "-")
	sprint, _ = strconv.Atoi(first)
	sequence, _ = strconv.Atoi(second)
	return sprint, sequence
}

// Compare orders ids by sprint, then by sequence.
func (id TaskID) Compare(other TaskID) int {
	sprintA, sequenceA := id.Numbers()
	sprintB, sequenceB := other.Numbers()
	return cmp.Or(cmp.Compare(sprintA, sprintB), cmp.Compare(sequenceA, sequenceB))
}

// Name is the name of the task's folder, records and lock.
func (id TaskID) Name() string { return "task-" + string(id) }

// Branch is the name of the task's branch.
func (id TaskID) Branch() string { return "agentdeck/" + id.Name() }

// Ref is the name of a ref that keeps one of the task's commits from git gc.
func (id TaskID) Ref(name string) string { return "refs/deckent/tasks/" + string(id) + "/" + name }

// Worker is the name of the worker that the task gets unless another claims it.
func (id TaskID) Worker() string { return "w-" + string(id) }

// SprintID returns the id of the sprint with that number, as in "sprint-006".
func SprintID(number int) string { return fmt.Sprintf("sprint-%03d", number) }

// SprintNumber reads "sprint-006" or "sprint-6".
func SprintNumber(id string) (int, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(id), "sprint-")
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), ok && err == nil
}

// counters holds the last numbers given out, so that none is given twice.
type counters struct {
	Task   int `json:"task"`
	Sprint int `json:"sprint"`
}

const countersFile = "counters.json"

func (s *Store) counters() (*counters, error) {
	last, err := readJSON[counters](s, countersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return &counters{}, nil
	}
	return last, err
}

func (s *Store) count(step func(*counters)) error {
	return s.locked("counters", func() error {
		last, err := s.counters()
		if err != nil {
			return err
		}
		step(last)
		return s.writeJSON(countersFile, last, true)
	})
}

// NextTaskID gives out an id for a task outside any sprint.
func (s *Store) NextTaskID() (id TaskID, err error) {
	err = s.count(func(last *counters) {
		last.Task++
		id = NewTaskID(0, last.Task)
	})
	return id, err
}

// NextSprintNumber gives out a sprint number above after.
func (s *Store) NextSprintNumber(after int) (number int, err error) {
	err = s.count(func(last *counters) {
		last.Sprint = max(last.Sprint, after) + 1
		number = last.Sprint
	})
	return number, err
}

// LastSprintNumber returns the highest sprint number given out, or 0.
func (s *Store) LastSprintNumber() (int, error) {
	last, err := s.counters()
	if err != nil {
		return 0, err
	}
	return last.Sprint, nil
}
