package state

import (
	"cmp"
	"time"
)

// AgentStatus is what a worker is doing.
type AgentStatus string

// The things that a worker, the brain or the auditor may be doing.
const (
	AgentIdle        AgentStatus = "IDLE"
	AgentPlanning    AgentStatus = "PLANNING"
	AgentExecuting   AgentStatus = "EXECUTING"
	AgentEvaluating  AgentStatus = "EVALUATING"
	AgentScanning    AgentStatus = "SCANNING"
	AgentCoding      AgentStatus = "CODING"
	AgentTesting     AgentStatus = "TESTING"
	AgentDocumenting AgentStatus = "DOCUMENTING"
	AgentDone        AgentStatus = "DONE"
	AgentError       AgentStatus = "ERROR"
	AgentPaused      AgentStatus = "PAUSED"
)

// HeartbeatInterval is how often a supervisor writes a heartbeat at least.
const HeartbeatInterval = 15 * time.Second

// Heartbeat is a worker's last sign of life.
type Heartbeat struct {
	WorkerID          string      `json:"workerId"`
	TaskID            TaskID      `json:"taskId"`
	Status            AgentStatus `json:"status"`
	CurrentAction     string      `json:"currentAction"`
	CurrentFile       string      `json:"currentFile,omitempty"`
	Timestamp         time.Time   `json:"timestamp"`
	FilesChangedCount int         `json:"filesChangedCount"`
	Sequence          int         `json:"sequence"`
}

// WorkerID names the worker that has the task, or would get it.
func (t *Task) WorkerID() string { return cmp.Or(t.AssignedWorker, t.ID.Worker()) }

// WriteHeartbeat stores a heartbeat, and keeps the task's status in step.
func (s *Store) WriteHeartbeat(beat Heartbeat) error {
	task, err := s.Task(beat.TaskID)
	if err != nil {
		return err
	}
	if err := s.writeJSON(taskFile(beat.TaskID, ".hb"), beat, false); err != nil {
		return err
	}
	before := task.Status
	task.Activity = beat.Status
	if task.deriveStatus() != before {
		_, err = s.EditTask(beat.TaskID, func(t *Task) { t.Activity = beat.Status })
	}
	return err
}

// Heartbeat reads a task's last heartbeat.
func (s *Store) Heartbeat(id TaskID) (*Heartbeat, error) {
	return readJSON[Heartbeat](s, taskFile(id, ".hb"))
}

// RemoveHeartbeat deletes a task's heartbeat, if it has one.
func (s *Store) RemoveHeartbeat(id TaskID) error { return removeIfThere(s.Path(taskFile(id, ".hb"))) }
