package worker_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/git-deckent/git-deckent/runner/worker"
	"github.com/git-deckent/git-deckent/state"
)

// twoTasks returns a store in which 006-001 and 006-002 wait for a worker.
func twoTasks() (store *state.Store, remove func()) {
	gitDir, _ := os.MkdirTemp("", "example")
	store, _ = state.OpenStore(gitDir)
	for _, id := range []state.TaskID{"006-001", "006-002"} {
		if err := store.CreateTask(&state.Task{ID: id, State: state.Todo}); err != nil {
			log.Panic(err)
		}
	}
	return store, func() { _ = os.RemoveAll(gitDir) }
}

func ExampleClaim() {
	store, remove := twoTasks()
	defer remove()

	task, _ := worker.Claim(store, "006-001", "first")
	fmt.Println(task.Status, task.AssignedWorker)

	_, err := worker.Claim(store, "006-001", "second")
	if taken := new(worker.ClaimError); errors.As(err, &taken) {
		fmt.Println(taken)
	}
	// Output:
	// CLAIMED first
	// task 006-001 has been claimed by first
}

func ExampleWorker_Lock() {
	store, remove := twoTasks()
	defer remove()

	for _, id := range []state.TaskID{"006-001", "006-002"} {
		if _, err := worker.Claim(store, id, ""); err != nil {
			log.Panic(err)
		}
		w := worker.Worker{Store: store, Task: id}
		_, err := w.Lock(context.Background(), 0, "src/types.go")
		if locked := new(state.LockError); errors.As(err, &locked) {
			fmt.Println(id, "must wait for", locked.Holder.TaskID)
		}
	}
	// Output: 006-002 must wait for 006-001
}
