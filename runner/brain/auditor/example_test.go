package auditor_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/git-deckent/git-deckent/runner/brain/auditor"
	"github.com/git-deckent/git-deckent/state"
)

func ExampleAuditor_Scan() {
	gitDir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(gitDir)
	store, _ := state.OpenStore(gitDir)
	if err := store.CreateTask(&state.Task{ID: "001-001", State: state.Running}); err != nil {
		log.Panic(err)
	}
	if err := store.WriteHeartbeat(state.Heartbeat{TaskID: "001-001", Timestamp: time.Now().Add(-time.Hour)}); err != nil {
		log.Panic(err)
	}

	a := &auditor.Auditor{Store: store}
	for _, found := range a.Scan(context.Background(), &state.Sprint{TaskIDs: []state.TaskID{"001-001"}}).Violations {
		fmt.Println(found.Type, "-", found.Detail)
	}
	// Output: stale_heartbeat - task 001-001 has sent no heartbeat for over 120 s
}
