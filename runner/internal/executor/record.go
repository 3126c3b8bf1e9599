package executor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/state"
)

// recordFolder is the store's folder for records.
const recordFolder = "containers"

// The roles of containers.
const (
	roleWorker = "worker"
	roleCheck  = "check"
	roleDoctor = "doctor"
)

// record is all that another process needs to find a container, collect from it and delete it.
// It is there from before the container is made until after it is deleted. Its owner holds its lock.
type record struct {
	Name     string         `json:"name"`
	Executor string         `json:"executor"`
	Address  engine.Address `json:"address"`
	Task     state.TaskID   `json:"task,omitempty"`
	Role     string         `json:"role"`
	// Reports is where a worker's result file goes. It is relative to the store, which may move with its repository.
	Reports string `json:"reports,omitempty"`
	// Agent is our name for the agent whose conversation is collected.
	Agent string `json:"agent,omitempty"`
	// HasWork is true from before the worker starts until its last work is collected.
	HasWork bool `json:"hasWork,omitempty"`
	// Expires is when the container has ended by itself.
	Expires time.Time `json:"expires,omitzero"`
}

func (r *record) file() string { return r.Name + ".json" }

func (r *record) lockName() string { return "container-" + r.Name }

// hasExpired leaves an hour for the difference between the engine's clock and ours.
func (r *record) hasExpired() bool {
	return !r.Expires.IsZero() && time.Since(r.Expires) > time.Hour
}

func (r *record) save(store *state.Store) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		err = store.MakeDir(recordFolder)
	}
	if err == nil {
		err = gitdir.ReplaceDurably(store.Path(recordFolder), r.file(), append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("record the container %s: %w", r.Name, err)
	}
	return nil
}

// remove also deletes the lock's file, since no other container will have the name.
func (r *record) remove(store *state.Store, lock *state.Lock) error {
	err := os.Remove(store.Path(recordFolder, r.file()))
	lock.Release()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(store.Path("flocks", r.lockName()))
	return nil
}

func readRecord(store *state.Store, file string) (*record, error) {
	path := store.Path(recordFolder, file)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found := new(record)
	err = json.Unmarshal(data, found)
	if err == nil && found.file() != file {
		err = errors.New("it names another container")
	}
	if err != nil {
		return nil, fmt.Errorf("the record %s is damaged: %w; fix that file, or move it away", path, err)
	}
	return found, nil
}

// recordsOf returns the task's records that can be read, and why the others cannot. An empty task means all.
func recordsOf(store *state.Store, task state.TaskID) ([]*record, error) {
	entries, err := os.ReadDir(store.Path(recordFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []*record
	for _, entry := range entries {
		isWanted := task == "" || strings.HasPrefix(entry.Name(), namePrefix(task))
		if !isWanted || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		found, readErr := readRecord(store, entry.Name())
		if readErr == nil {
			records = append(records, found)
		} else if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
	}
	return records, err
}
