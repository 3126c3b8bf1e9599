package memory_test

import (
	"fmt"
	"os"

	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

func ExampleFiles() {
	home, err := os.MkdirTemp("", "memory")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	store, err := state.OpenStore(home)
	if err != nil {
		panic(err)
	}

	files := memory.Open(store, home)
	counts, err := files.SettleDebt(memory.Outcome{SprintID: "sprint-001", Tasks: []memory.TaskOutcome{
		{ID: "001-001", Title: "Add login", Verdict: state.VerdictTechDebt, Reasons: []string{"coverage is 71%"}},
	}})
	if err != nil {
		panic(err)
	}
	debt := files.Read().Debt[0]
	fmt.Println(counts.Open, debt.ID, debt.Description)
	// Output: 1 debt-001-001 Add login: coverage is 71%
}
