package state

// TaskPlan is how a worker means to go about its task.
type TaskPlan struct {
	TaskID               TaskID   `json:"taskId"`
	WorkerID             string   `json:"workerId"`
	FilesToCreate        []string `json:"filesToCreate"`
	FilesToModify        []string `json:"filesToModify"`
	ExecutionSteps       []string `json:"executionSteps"`
	TestStrategy         string   `json:"testStrategy"`
	DocumentationPlan    string   `json:"documentationPlan"`
	EstimatedDurationMin int      `json:"estimatedDurationMin,omitempty"`
}

// WritePlan stores a plan beside its task's record.
func (s *Store) WritePlan(plan TaskPlan) error {
	if _, err := s.Task(plan.TaskID); err != nil {
		return err
	}
	plan.FilesToCreate = OrEmpty(plan.FilesToCreate)
	plan.FilesToModify = OrEmpty(plan.FilesToModify)
	plan.ExecutionSteps = OrEmpty(plan.ExecutionSteps)
	return s.writeJSON(taskFile(plan.TaskID, ".plan"), plan, false)
}

// Plan reads a task's plan.
func (s *Store) Plan(id TaskID) (*TaskPlan, error) {
	return readJSON[TaskPlan](s, taskFile(id, ".plan"))
}
