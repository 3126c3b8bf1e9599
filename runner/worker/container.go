package worker

import (
	"os"
	"path"

	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// InContainer reports whether this process works for a task in an executor's container, where there is no store.
func InContainer() bool { return os.Getenv("DECKENT_RESULT_FILE") == resident.ResultFile }

// ResultInContainer is [Worker.Result] for such a process. It also returns the task.
func ResultInContainer(name string, report state.Report) (state.TaskID, state.Report, error) {
	own := state.TaskID(os.Getenv("DECKENT_TASK_ID"))
	if id, _ := state.ParseTaskID(name); name != "" && id != own {
		return own, report, errOtherTask(own, state.TaskID(name))
	}
	report, err := checkReport(report)
	if err != nil {
		return own, report, err
	}
	folder, err := os.OpenRoot(path.Dir(resident.ResultFile))
	if err != nil {
		return own, report, err
	}
	defer folder.Close()
	return own, report, supervisor.Post(folder, path.Base(resident.ResultFile), report)
}
