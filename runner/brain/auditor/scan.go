package auditor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

const source = "auditor"

// scan is one pass over a sprint. No text in it tells an age or a count, so
// that a violation reads the same for as long as it lasts.
type scan struct {
	Result
	auditor   *Auditor
	now, woke time.Time
}

func (s *scan) violation(kind state.ViolationType, agent, detail string) {
	s.Violations = append(s.Violations, state.Violation{Type: kind, AgentID: agent, Detail: detail, Timestamp: s.now})
}

func (s *scan) alert(level state.AlertLevel, message string) {
	s.Alerts = append(s.Alerts, state.Alert{Level: level, Message: message, Source: source, Timestamp: s.now})
}

func (s *scan) report(kind state.ViolationType, level state.AlertLevel, agent, detail string) {
	s.violation(kind, agent, detail)
	s.alert(level, detail)
}

func (s *scan) older(since time.Time, limit time.Duration) bool {
	return !since.IsZero() && s.now.Sub(since) > limit && s.now.Sub(s.woke) > limit
}

func (s *scan) checkHeartbeat(task *state.Task) {
	beat, err := s.auditor.Store.Heartbeat(task.ID)
	if err != nil || beat.Timestamp.IsZero() {
		return
	}
	s.Heartbeats = append(s.Heartbeats, *beat)
	if task.State == state.Running && s.older(beat.Timestamp, HeartbeatStaleAfter) {
		s.report(state.StaleHeartbeat, state.AlertCritical, task.WorkerID(),
			fmt.Sprintf("task %s has sent no heartbeat for over %.0f s", task.ID, HeartbeatStaleAfter.Seconds()))
	}
}

func (s *scan) checkLocks() {
	s.Locks, _ = s.auditor.Store.FileLocks()
	for _, lock := range s.Locks {
		if s.older(lock.AcquiredAt, LockStaleAfter) {
			s.report(state.StaleLock, state.AlertWarning, lock.OwnerWorkerID,
				fmt.Sprintf("task %s has held the lock on %s for over %.0f s", lock.TaskID, lock.FilePath, LockStaleAfter.Seconds()))
		}
	}
}

func (s *scan) checkMemory() {
	if a := s.auditor; a.BrainLines != nil && a.BrainBudget > 0 && a.BrainLines() > a.BrainBudget {
		s.report(state.MemoryBudgetExceeded, state.AlertWarning, "brain", fmt.Sprintf(".brain/ is over its budget of %d lines", a.BrainBudget))
	}
}

// checkConflicts raises an alert for each collision that one of the sprint's tasks is part of.
func (s *scan) checkConflicts(ctx context.Context, sprint *state.Sprint) {
	if s.auditor.Reviewer == nil {
		return
	}
	conflicts, _ := s.auditor.Reviewer.Conflicts(ctx)
	for _, c := range conflicts {
		if slices.Contains(sprint.TaskIDs, c.A) || !c.WithTarget && slices.Contains(sprint.TaskIDs, state.TaskID(c.B)) {
			s.Alerts = append(s.Alerts, c.Alert(s.now))
		}
	}
}

// checkScope raises one alert for a task, however many files it has strayed into.
func (s *scan) checkScope(ctx context.Context, task *state.Task) {
	files := s.outOfScope(ctx, task)
	for _, file := range files[:min(len(files), maxViolations)] {
		s.violation(state.FileOutsideScope, task.WorkerID(), fmt.Sprintf("task %s changed %s, which is outside its scope", task.ID, file))
	}
	if len(files) > 0 {
		s.alert(state.AlertWarning, fmt.Sprintf("task %s changed files outside its scope", task.ID))
	}
}

func (s *scan) outOfScope(ctx context.Context, task *state.Task) []string {
	if task.Evidence != nil {
		return task.Evidence.OutOfScope
	}
	reviewer := s.auditor.Reviewer
	unscoped := len(task.Scope.Directories)+len(task.Scope.FilesWrite) == 0
	if reviewer == nil || unscoped || !task.State.Active() && !task.State.Finished() {
		return nil
	}
	look, err := reviewer.Look(ctx, task)
	if err != nil {
		return nil
	}
	changes, _ := reviewer.Repo.Diff(ctx, look.Base, look.Tree)
	return review.OutOfScope(changes, task.Scope)
}
