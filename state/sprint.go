package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state/config"
)

// SprintStatus is where a sprint stands.
type SprintStatus string

// The statuses of a sprint.
const (
	SprintPlanning      SprintStatus = "PLANNING" // planned, and not yet started
	SprintActive        SprintStatus = "ACTIVE"
	SprintEvaluating    SprintStatus = "EVALUATING"
	SprintFixing        SprintStatus = "FIXING"
	SprintRetrospective SprintStatus = "RETROSPECTIVE"
	SprintComplete      SprintStatus = "COMPLETE"
	SprintPaused        SprintStatus = "PAUSED"
)

// Running reports whether a live process must be holding the sprint lock.
func (s SprintStatus) Running() bool {
	return s != SprintPlanning && s != SprintComplete && s != SprintPaused
}

// Phase is the step that a sprint has reached.
type Phase string

// The phases of a sprint, in order.
const (
	PhaseDirective  Phase = "DIRECTIVE"
	PhasePlan       Phase = "PLAN"
	PhaseSpawn      Phase = "SPAWN"
	PhaseExecute    Phase = "EXECUTE"
	PhaseEvaluate   Phase = "EVALUATE"
	PhaseFix        Phase = "FIX"
	PhaseRetro      Phase = "RETRO"
	PhaseDecay      Phase = "DECAY"
	PhaseTransition Phase = "TRANSITION"
	PhaseComplete   Phase = "COMPLETE"
)

// SprintLock is held by the one sprint process that a repository may have.
const SprintLock = "sprint"

// Sprint is the record of a plan and its execution.
type Sprint struct {
	ID      string       `json:"id"`
	Number  int          `json:"number"`
	Title   string       `json:"title,omitempty"`
	Goal    string       `json:"goal,omitempty"`
	Status  SprintStatus `json:"status"`
	Phase   Phase        `json:"phase"`
	TaskIDs []TaskID     `json:"taskIds"`
	// Problem says why the sprint is paused or was given up.
	Problem string `json:"problem,omitempty"`

	PlanningMode string `json:"planningMode"`
	Reasoning    string `json:"reasoning,omitempty"`
	// ContextLines is what the planner was given, and PlanUsage what it consumed.
	ContextLines int   `json:"contextLines"`
	PlanUsage    Usage `json:"planUsage,omitzero"`
	// Only lists the numbers of the tasks that were chosen, if not all were.
	Only []int `json:"only,omitempty"`
	// Digest identifies the directives that were planned, and Rules is what
	// they say to every task.
	Digest string `json:"digest"`
	Rules  string `json:"rules,omitempty"`
	// Source is set if it was planned from something other than DIRECTIVES.md.
	Source *PlanSource `json:"source,omitempty"`
	// ModelSettings identifies the settings by which the tasks were given their models.
	ModelSettings string `json:"modelSettings,omitempty"`
	// Executors is how the tasks were given their executors, apart from their labels.
	Executors ExecutorChoice `json:"executors,omitzero"`
	// Warnings are those that planning and starting it gave.
	Warnings []string `json:"warnings,omitempty"`

	Home     string `json:"home"`
	Target   string `json:"target,omitempty"`
	Baseline string `json:"baseline,omitempty"`
	// Settings is frozen when the sprint starts, with Root.
	Settings *config.Config `json:"settings,omitempty"`
	Root     string         `json:"root,omitempty"`

	Permissions

	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
	Combined    *Combined    `json:"combined,omitempty"`
	// Trees has the work of each passing task, as it was when they were checked together.
	Trees map[TaskID]string `json:"trees,omitempty"`
	// Verdicts has each task's verdict, as the sprint's log last gave it.
	Verdicts map[TaskID]Verdict `json:"verdicts,omitempty"`
	// Failures lists the steps that failed, and that the sprint went on without.
	Failures  []string `json:"failures,omitempty"`
	Abandoned bool     `json:"abandoned,omitempty"`
	// HooksBegun names the plugins' hooks that resuming must not repeat, as "plugin/hook".
	HooksBegun []string `json:"hooksBegun,omitempty"`

	// Alerts holds the newest alerts, and Violations every violation, each once.
	Alerts          []Alert     `json:"alerts,omitempty"`
	Violations      []Violation `json:"violations,omitempty"`
	AuditorLastScan time.Time   `json:"auditorLastScan,omitzero"`
	// Metrics is as the sprint ended, but its counts of debt follow DEBT.md until the next sprint starts.
	Metrics *Metrics `json:"metrics,omitempty"`

	// ActiveMs is how long the sprint has worked. It leaves out pauses, and all waiting for the user.
	ActiveMs    int64     `json:"activeMs,omitempty"`
	StartedAt   time.Time `json:"startedAt,omitzero"`
	CompletedAt time.Time `json:"completedAt,omitzero"`
}

// ExecutorChoice says where a plan was to run.
type ExecutorChoice struct {
	// Asked is the executor that was named for all tasks. If none was, Setting is what the setting executor said.
	Asked   string `json:"asked,omitempty"`
	Setting string `json:"setting,omitempty"`
}

// PlanSource is what a sprint was planned from.
type PlanSource struct {
	// Name is for people.
	Name string `json:"name"`
	// File is an absolute path. It is empty for what cannot be read again, such as a pipe or a forge's issues.
	File string `json:"file,omitempty"`
}

// Checkpoint is a point at which a sprint waits for the user.
type Checkpoint struct {
	// Phase is "plan", "evaluate" or "fix".
	Phase  string           `json:"phase"`
	Status CheckpointStatus `json:"status"`
	At     time.Time        `json:"at"`
}

// CheckpointStatus is the user's word on a checkpoint.
type CheckpointStatus string

// The statuses of a checkpoint.
const (
	CheckpointPending  CheckpointStatus = "pending"
	CheckpointApproved CheckpointStatus = "approved"
	CheckpointRejected CheckpointStatus = "rejected"
)

// Undecided returns the checkpoint that has not been approved, or nil.
func (s *Sprint) Undecided() *Checkpoint {
	if i := slices.IndexFunc(s.Checkpoints, func(c Checkpoint) bool { return c.Status != CheckpointApproved }); i >= 0 {
		return &s.Checkpoints[i]
	}
	return nil
}

// Usage adds up what the planner, and the runs and reviewers of the sprint's tasks, consumed.
func (s *Sprint) Usage(tasks []*Task) Usage {
	total := s.PlanUsage
	for _, task := range tasks {
		total = total.Plus(task.Usage())
	}
	return total
}

// Metrics is how a sprint went, in numbers.
type Metrics struct {
	TotalTasks int `json:"totalTasks"`
	// CompletedTasks passed, TechDebtTasks among them. NoGoTasks are all the
	// others, those that never ran included.
	CompletedTasks int   `json:"completedTasks"`
	TechDebtTasks  int   `json:"techDebtTasks"`
	NoGoTasks      int   `json:"noGoTasks"`
	DurationMs     int64 `json:"durationMs"`
	// CoveragePercent is the mean over the CoveredTasks for which it was measured.
	CoveragePercent float64 `json:"coveragePercent"`
	CoveredTasks    int     `json:"coveredTasks"`
	// NoGoRate runs from 0 to 1.
	NoGoRate           float64 `json:"noGoRate"`
	NewDebtCount       int     `json:"newDebtCount"`
	ResolvedDebtCount  int     `json:"resolvedDebtCount"`
	TotalOpenDebt      int     `json:"totalOpenDebt"`
	BoundaryViolations int     `json:"boundaryViolations"`
	// CrossAssignments counts fixes given to another model or agent than the first attempt.
	CrossAssignments int `json:"crossAssignments"`
	// ContextLinesUsed is how many lines the planner was given.
	ContextLinesUsed int   `json:"contextLinesUsed"`
	Usage            Usage `json:"usage"`
}

// maxAlerts is how many alerts a sprint keeps.
const maxAlerts = 50

// AddAlert adds an alert, unless the sprint has one that says the same. If there are too many, the
// source with the most loses its oldest, so that a flood from one source hides no other.
func (s *Sprint) AddAlert(alert Alert) {
	if slices.ContainsFunc(s.Alerts, func(old Alert) bool { return old.Message == alert.Message }) {
		return
	}
	s.Alerts = append(s.Alerts, alert)
	if len(s.Alerts) <= maxAlerts {
		return
	}
	count := map[string]int{}
	most := 0
	for _, kept := range s.Alerts {
		count[kept.Source]++
		most = max(most, count[kept.Source])
	}
	oldest := slices.IndexFunc(s.Alerts, func(kept Alert) bool { return count[kept.Source] == most })
	s.Alerts = slices.Delete(s.Alerts, oldest, oldest+1)
}

func sprintFile(id, extension string) string { return filepath.Join("sprints", id+extension) }

// Sprint reads one sprint, named as [SprintNumber] allows.
func (s *Store) Sprint(id string) (*Sprint, error) {
	if number, ok := SprintNumber(id); ok {
		if sprint, err := readJSON[Sprint](s, sprintFile(SprintID(number), ".json")); !errors.Is(err, fs.ErrNotExist) {
			return sprint, err
		}
	}
	return nil, Refuse("there is no sprint %s", id).Because(ErrNotFound).WithHint("see the latest with 'git deckent status'")
}

// SprintIDs lists the sprints, oldest first.
func (s *Store) SprintIDs() ([]string, error) {
	ids, err := s.names("sprints", "", ".json")
	slices.SortFunc(ids, func(a, b string) int {
		numberA, _ := SprintNumber(a)
		numberB, _ := SprintNumber(b)
		return numberA - numberB
	})
	return ids, err
}

// LatestSprint reads the newest sprint, or returns nil if there is none.
func (s *Store) LatestSprint() (*Sprint, error) {
	ids, err := s.SprintIDs()
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return s.Sprint(ids[len(ids)-1])
}

// CreateSprint stores a new sprint.
func (s *Store) CreateSprint(sprint *Sprint) error {
	return s.writeJSON(sprintFile(sprint.ID, ".json"), sprint, true)
}

// EditSprint changes a sprint in one step, and returns it as it was written.
func (s *Store) EditSprint(id string, change func(*Sprint)) (sprint *Sprint, err error) {
	err = s.locked("sprints", func() error {
		sprint, err = s.Sprint(id)
		if err != nil {
			return err
		}
		change(sprint)
		return s.writeJSON(sprintFile(sprint.ID, ".json"), sprint, true)
	})
	return sprint, err
}

// DeleteSprint forgets a plan that never started. Its number stays used.
func (s *Store) DeleteSprint(id string) error { return removeIfThere(s.Path(sprintFile(id, ".json"))) }

// RequestPause asks a sprint to start no more workers, or takes that back.
func (s *Store) RequestPause(id string, pause bool) error {
	if !pause {
		return removeIfThere(s.Path(sprintFile(id, ".pause")))
	}
	return os.WriteFile(s.Path(sprintFile(id, ".pause")), nil, 0o600)
}

// PauseRequested reports whether someone has asked the sprint to pause.
func (s *Store) PauseRequested(id string) bool {
	_, err := os.Stat(s.Path(sprintFile(id, ".pause")))
	return err == nil
}
