//go:build !linux

package sandbox

import "github.com/git-deckent/git-deckent/state"

// Check refuses, since only Linux has Landlock.
func Check() error {
	return state.Refuse("cannot confine the worker: --sandbox-mode needs Linux").
		WithHint("run without --sandbox-mode, or in a Linux container")
}

// Exec refuses as Check does.
func Exec(_, _ []string) error { return Check() }
