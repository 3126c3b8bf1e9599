package httpapi

import (
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// maxLog is how much of the end of a worker's output is returned.
const maxLog = 1 << 20

// worker finds a task by its id, or by its worker's.
func (c *call) worker() (*state.Task, error) {
	name := c.request.PathValue("worker")
	if valid, _ := regexp.MatchString(`^[a-zA-Z0-9-]+$`, name); !valid {
		return nil, invalid("Invalid workerId").hint("name a task, as in 001-002")
	}
	task, err := c.runner.Store.FindTask(strings.TrimPrefix(name, "w-"))
	return task, missing(err, "Task not found")
}

func killWorker(c *call, _ nothing) (success, error) {
	task, err := c.worker()
	if err == nil {
		_, err = c.runner.Kill(c.ctx, task.ID)
	}
	return success{true}, err
}

type workerLog struct {
	TaskID state.TaskID `json:"taskId"`
	Log    *string      `json:"log"`
	Task   *runner.View `json:"task"`
}

func getWorkerLog(c *call) (*workerLog, error) {
	task, err := c.worker()
	if err != nil {
		return nil, err
	}
	var log []byte
	task, err = c.runner.Logs(c.ctx, task.ID, runner.LogOptions{}, func(event state.Event) error {
		if text := logText(event); text != "" {
			log = append(append(log, strings.TrimSuffix(text, "\n")...), '\n')
			log = log[max(len(log)-maxLog, 0):]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	reply := &workerLog{TaskID: task.ID, Task: runner.Recorded(task)}
	if len(task.Runs) > 0 {
		reply.Log = new(string(log))
	}
	return reply, nil
}

func logText(event state.Event) string {
	switch e := event.Params; {
	case event.Type == state.EventCommand && e.Status == state.StepStarted:
		return "$ " + e.Command
	case event.Type == state.EventCheck:
		return "check " + e.Name + " " + e.Status
	case event.Type == state.EventFile && e.Status == state.StepPassed:
		return "edit " + strings.Join(e.Paths, ", ")
	default:
		return e.Text
	}
}
