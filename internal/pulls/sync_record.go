package pulls

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// history is what has been done about one pull request's feedback. It is changed only under [Lock].
type history struct {
	Replies []*reply `json:"replies"`
	// Fixes counts the fixes that a watch has set out to push.
	Fixes int `json:"fixes"`

	path string
}

// reply is written before its run starts. The task's record then tells whether the
// agent got it, so no kill can lose a remark or have it sent twice.
type reply struct {
	Task  state.TaskID `json:"task"`
	RunID string       `json:"runId"`
	Keys  []string     `json:"keys"`
	// Commit is where the pull request stood, and From the task's tree there.
	// From is empty if the task had other work that was not pushed.
	Commit string `json:"commit"`
	From   string `json:"from,omitempty"`
	// FixesCI is true if a failed check was among the remarks.
	FixesCI bool `json:"fixesCI,omitempty"`
	// Counted is true once the fix is among the history's Fixes.
	Counted bool `json:"counted,omitempty"`
}

func readHistory(store *state.Store, pull *state.PullRequest) (*history, error) {
	// Two repositories may both have a pull request of this number.
	sum := sha256.Sum256([]byte(pull.Branch))
	h := &history{path: store.Path("feedback", fmt.Sprintf("%d-%x.json", pull.Number, sum[:4]))}
	data, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, h)
	if err == nil && slices.Contains(h.Replies, nil) {
		err = errors.New("a reply is empty")
	}
	if err != nil {
		return nil, state.Refuse("the record %s is damaged: %v", h.path, err).Because(errcode.Damaged).WithHint("fix that file, or move it away")
	}
	return h, nil
}

// write replaces the file in one step.
func (h *history) write() error {
	data, err := json.MarshalIndent(h, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), h.path)
}

// heard returns the keys of the remarks that an agent has had, or is being given.
func (h *history) heard(tasks []*state.Task) map[string]bool {
	keys := map[string]bool{}
	for _, reply := range h.Replies {
		i := slices.IndexFunc(tasks, func(task *state.Task) bool { return task.ID == reply.Task })
		if i >= 0 && !runner.Heard(tasks[i], reply.RunID) {
			continue
		}
		for _, key := range reply.Keys {
			keys[key] = true
		}
	}
	return keys
}

// lastReply returns the reply that started the task's newest run, or nil if something else did.
func (h *history) lastReply(task *state.Task) *reply {
	for _, run := range slices.Backward(task.Runs) {
		// A supervisor that stops a stuck worker starts the next run itself.
		if run.Supervisor != task.LastRun().Supervisor {
			return nil
		}
		for _, reply := range h.Replies {
			if reply.RunID == run.ID {
				return reply
			}
		}
	}
	return nil
}

// repliesAt returns the replies that the task's agent has had while the pull request stood at the commit.
func (h *history) repliesAt(commit string, task *state.Task) []*reply {
	return slices.DeleteFunc(slices.Clone(h.Replies), func(r *reply) bool { return r.Commit != commit || !runner.Heard(task, r.RunID) })
}
