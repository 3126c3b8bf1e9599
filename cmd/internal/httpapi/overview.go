package httpapi

import (
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

type projectOverview struct {
	projectInfo
	Tasks      []*runner.View     `json:"tasks"`
	Requests   []state.Request    `json:"requests"`
	Checkpoint *waitingCheckpoint `json:"checkpoint,omitempty"`
}

type waitingCheckpoint struct {
	SprintID string `json:"sprintId"`
	Phase    string `json:"phase"`
}

// getOverview lets no project's trouble hide the others.
func getOverview(c *call) ([]projectOverview, error) {
	list, err := c.projects.list()
	all := make([]projectOverview, len(list))
	for i, info := range list {
		all[i] = projectOverview{projectInfo: info, Tasks: []*runner.View{}, Requests: []state.Request{}}
		if r := c.examine(&all[i].projectInfo); r != nil {
			if err := all[i].read(c, r); err != nil {
				all[i].Problem = err.Error()
			}
		}
	}
	return all, err
}

func (o *projectOverview) read(c *call, r *runner.Runner) error {
	if err := r.Recover(c.ctx); err != nil {
		return err
	}
	tasks, err := r.Store.LiveTasks()
	if err != nil {
		return err
	}
	for _, task := range tasks {
		o.Tasks = append(o.Tasks, runner.Recorded(task))
	}
	o.Requests, err = r.Inbox()
	if err != nil {
		return err
	}
	sprint, err := brain.New(r).Latest()
	if err != nil || sprint == nil || sprint.Status == state.SprintComplete {
		return err
	}
	if waiting := sprint.Undecided(); waiting != nil && waiting.Status == state.CheckpointPending {
		o.Checkpoint = &waitingCheckpoint{sprint.ID, waiting.Phase}
	}
	return nil
}

type taskCounts struct {
	Total  int                 `json:"total"`
	Counts map[state.State]int `json:"counts"`
}

func countTasks(c *call) (taskCounts, error) {
	if err := c.runner.Recover(c.ctx); err != nil {
		return taskCounts{}, err
	}
	tasks, err := c.runner.Store.AllTasks()
	counts := taskCounts{len(tasks), map[state.State]int{}}
	for _, task := range tasks {
		counts.Counts[task.State]++
	}
	return counts, err
}
