package worker

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/supervisor"
	"github.com/git-deckent/git-deckent/state"
)

// liveRun returns the id of the task's run, or is empty if it has none now.
func liveRun(task *state.Task) string {
	if run := task.LastRun(); run != nil && (task.State == state.Running || task.State == state.AwaitingInput) {
		return run.ID
	}
	return ""
}

func errEnded(id state.TaskID) error {
	return state.Refuse("the worker of task %s has ended", id).WithHint("see how it went with 'git deckent review %s'", id)
}

// read returns the task, if this process may act for it now.
func (w *Worker) read() (*state.Task, error) {
	task, err := w.Store.Task(w.Task)
	if err != nil {
		return nil, err
	} else if err := checkOwn(w.Store, task); err != nil {
		return nil, err
	}
	switch {
	case liveRun(task) != "", task.State == state.Open, task.State == state.Todo && task.AssignedWorker != "":
		return task, nil
	case task.State == state.Todo:
		return nil, state.Refuse("task %s has no worker", task.ID).WithHint("take it with 'git deckent worker claim %s'", task.ID)
	}
	return nil, state.Refuse("task %s is %s, so no worker is at work on it", task.ID, task.State).
		WithHint("see where the tasks stand with 'git deckent list'")
}

// runFolder opens the run's own folder, which goes when its worker ends.
func (w *Worker) runFolder(task *state.Task) (*os.Root, error) {
	folder, err := os.OpenRoot(filepath.Dir(supervisor.ResultFile(w.Store, liveRun(task))))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errEnded(task.ID)
	}
	return folder, err
}

// call has the task's supervisor carry out the call, or does so itself if there is none.
func (w *Worker) call(ctx context.Context, call supervisor.Call) (answer supervisor.Answer, err error) {
	task, err := w.read()
	if err != nil {
		return answer, err
	}
	if liveRun(task) == "" {
		return supervisor.Serve(w.Store, task, call, func(change func(*state.Heartbeat)) error { return w.writeHeartbeat(task, change) })
	}
	answer, err = w.relay(ctx, task, call)
	switch {
	case answer.Holder != nil:
		err = &state.LockError{Holder: *answer.Holder}
	case answer.Hint != "":
		err = state.Refuse("%s", answer.Problem).WithHint("%s", answer.Hint)
	case answer.Problem != "":
		err = errors.New(answer.Problem)
	}
	return answer, err
}

func (w *Worker) relay(ctx context.Context, task *state.Task, call supervisor.Call) (answer supervisor.Answer, err error) {
	folder, err := w.runFolder(task)
	if err != nil {
		return answer, err
	}
	defer folder.Close()
	name := rand.Text()
	if err := supervisor.Post(folder, name+supervisor.CallSuffix, call); err != nil {
		return answer, err
	}
	defer func() {
		_ = folder.Remove(name + supervisor.CallSuffix)
		_ = folder.Remove(name + supervisor.AnswerSuffix)
	}()
	for pause(ctx, 10*time.Millisecond) == nil {
		if data, err := folder.ReadFile(name + supervisor.AnswerSuffix); err == nil {
			err = json.Unmarshal(data, &answer)
			return answer, err
		}
		if _, err := os.Stat(folder.Name()); err != nil || !w.Store.Held(task.ID.Name()) {
			return answer, errEnded(task.ID)
		}
	}
	return answer, ctx.Err()
}

func (w *Worker) writeHeartbeat(task *state.Task, change func(*state.Heartbeat)) error {
	beat, err := w.Store.Heartbeat(task.ID)
	if err != nil {
		beat = &state.Heartbeat{Status: state.AgentExecuting}
	}
	change(beat)
	beat.TaskID = task.ID
	beat.WorkerID = task.WorkerID()
	beat.Timestamp = time.Now().UTC()
	beat.Sequence++
	return w.Store.WriteHeartbeat(*beat)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err()
}
