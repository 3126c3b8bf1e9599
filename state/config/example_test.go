package config_test

import (
	"fmt"

	"github.com/git-deckent/git-deckent/state/config"
)

func ExampleConfig_Active() {
	c := config.Default()
	c.Mode = "economic"
	c.MaxWorkers = 2

	mode := c.Active()
	fmt.Println(mode.MaxWorkers, mode.DefaultModel)
	// Output: 2 sonnet
}

func ExampleSet() {
	fmt.Println(config.Set(".", "max_worker", "4"))
	// Output: invalid configuration: max_worker: unknown key; did you mean "max_workers"?
}
