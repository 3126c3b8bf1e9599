package httpapi

import (
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

// maxLog is how much of the end of a worker's output is returned.
const maxLog = 1 << 20

var workerID = regexp.MustCompile(`^[a-zA-Z0-9-]+$`)

// worker gives the name of a task for its own id, or for its worker's.
func (c *call) worker() (string, error) {
	name := c.request.PathValue("worker")
	if !workerID.MatchString(name) {
		return "", invalid("Invalid workerId").WithHint("name a task, as in 001-002")
	}
	return strings.TrimPrefix(name, "w-"), nil
}

func killWorker(c *call, _ nothing) (success, error) {
	name, err := c.worker()
	if err == nil {
		_, err = ops.Stop(c.ctx, c.caller, name)
	}
	return success{true}, missing(err, "Task not found")
}

type workerLog struct {
	TaskID state.TaskID `json:"taskId"`
	Log    *string      `json:"log"`
	Task   *ops.Task    `json:"task"`
}

func getWorkerLog(c *call) (*workerLog, error) {
	name, err := c.worker()
	if err != nil {
		return nil, err
	}
	var log []byte
	task, err := ops.Logs(c.ctx, c.caller, name, ops.LogOptions{}, func(event state.Event) error {
		if text := logText(event); text != "" {
			log = append(append(log, strings.TrimSuffix(text, "\n")...), '\n')
			log = log[max(len(log)-maxLog, 0):]
		}
		return nil
	})
	if err != nil {
		return nil, missing(err, "Task not found")
	}
	reply := &workerLog{TaskID: task.ID, Task: task}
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
