package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

func taskFile(id TaskID, extension string) string {
	return filepath.Join("tasks", id.Name()+extension)
}

func unknownTask(text string) error {
	return Refuse("there is no task %s", text).Because(ErrNotFound).WithHint("see the tasks with 'git deckent list --all'")
}

// Task reads one task.
func (s *Store) Task(id TaskID) (*Task, error) {
	if clean, ok := ParseTaskID(string(id)); !ok || clean != id {
		return nil, unknownTask(string(id))
	}
	task, err := readJSON[Task](s, taskFile(id, ".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknownTask(string(id))
	}
	return task, err
}

// FindTask reads the task that someone named: by anything [ParseTaskID]
// takes, or by a bare sequence number that only one live task has.
func (s *Store) FindTask(text string) (*Task, error) {
	if id, ok := ParseTaskID(text); ok {
		return s.Task(id)
	}
	wanted, err := strconv.Atoi(text)
	if err != nil {
		return nil, unknownTask(text)
	}
	live, err := s.LiveTasks()
	if err != nil {
		return nil, err
	}
	live = slices.DeleteFunc(live, func(t *Task) bool {
		_, sequence := t.ID.Numbers()
		return sequence != wanted
	})
	switch len(live) {
	case 0:
		return nil, unknownTask(text)
	case 1:
		return live[0], nil
	}
	return nil, Refuse("%s could mean %s or %s", text, live[0].ID, live[1].ID).WithHint("give the whole id")
}

// LiveTasks reads the tasks that are not cleaned, in order. Its cost does not
// grow with the number of those that are.
func (s *Store) LiveTasks() ([]*Task, error) {
	tasks, err := s.tasksIn("live", "")
	return slices.DeleteFunc(tasks, func(t *Task) bool { return !t.live() }), err
}

func (t *Task) live() bool { return t.State != Cleaned || t.Recovery != nil && t.Recovery.Doing != "" }

// TrashedTasks reads the cleaned tasks that still have files in the trash.
func (s *Store) TrashedTasks() ([]*Task, error) {
	tasks, err := s.tasksIn("trashed", "")
	return slices.DeleteFunc(tasks, func(t *Task) bool { return !t.trashed() }), err
}

func (t *Task) trashed() bool { return !t.live() && t.Recovery != nil && t.Recovery.Trash != "" }

// AllTasks reads every task, in order.
func (s *Store) AllTasks() ([]*Task, error) { return s.tasksIn("tasks", ".json") }

func (s *Store) tasksIn(dir, extension string) ([]*Task, error) {
	names, err := s.names(dir, "task-", extension)
	if err != nil {
		return nil, err
	}
	ids := make([]TaskID, len(names))
	for i, name := range names {
		ids[i] = TaskID(name)
	}
	slices.SortFunc(ids, TaskID.Compare)
	return s.Tasks(ids)
}

// Tasks reads those of the given tasks that exist, in the given order.
func (s *Store) Tasks(ids []TaskID) ([]*Task, error) {
	tasks := make([]*Task, 0, len(ids))
	for _, id := range ids {
		task, err := s.Task(id)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// CreateTask stores a new task.
func (s *Store) CreateTask(task *Task) error {
	return s.locked(task.ID.Name(), func() error {
		_, err := s.Task(task.ID)
		if !errors.Is(err, ErrNotFound) {
			return fmt.Errorf("create task %s: %w", task.ID, errors.Join(fs.ErrExist, err))
		}
		task.CreatedAt = time.Now().UTC()
		task.Repository = s.commonDir
		return s.writeTask(task)
	})
}

// UpdateTask changes a task in one step, and returns it as it was written.
// Nothing is written if change fails, or makes a move that the state machine
// does not allow.
func (s *Store) UpdateTask(id TaskID, change func(*Task) error) (task *Task, err error) {
	if _, err := s.Task(id); err != nil {
		return nil, err
	}
	err = s.locked(id.Name(), func() error {
		task, err = s.Task(id)
		if err != nil {
			return err
		}
		before := task.State
		if err := change(task); err != nil {
			return err
		}
		if !before.CanBecome(task.State) {
			return Refuse("task %s is %s, so it cannot become %s", id, before, task.State).
				WithHint("see where the tasks stand with 'git deckent list'")
		}
		return s.writeTask(task)
	})
	if err != nil {
		return nil, err
	}
	return task, nil
}

// EditTask is [Store.UpdateTask] for a change that cannot fail.
func (s *Store) EditTask(id TaskID, change func(*Task)) (*Task, error) {
	return s.UpdateTask(id, func(t *Task) error {
		change(t)
		return nil
	})
}

// writeTask also keeps the markers by which live and trashed tasks are found.
// A marker comes before the record and goes after it, so a crash can leave one
// too many but none too few.
func (s *Store) writeTask(task *Task) error {
	task.UpdatedAt = time.Now().UTC()
	task.Normalize()
	markers := map[string]bool{"live": task.live(), "trashed": task.trashed()}
	for dir, wanted := range markers {
		if !wanted {
			continue
		}
		if err := errors.Join(s.MakeDir(dir), os.WriteFile(s.Path(dir, task.ID.Name()), nil, 0o600)); err != nil {
			return err
		}
	}
	if err := s.writeJSON(taskFile(task.ID, ".json"), task, true); err != nil {
		return err
	}
	for dir, wanted := range markers {
		if !wanted {
			_ = os.Remove(s.Path(dir, task.ID.Name()))
		}
	}
	return nil
}

// DeleteTask forgets a task that never came to be. Its id stays used.
func (s *Store) DeleteTask(id TaskID) error {
	return errors.Join(removeIfThere(s.Path(taskFile(id, ".json"))), removeIfThere(s.Path("live", id.Name())))
}
