package state

import (
	"context"
	"os"
	"time"
)

const (
	changePoll = 10 * time.Millisecond
	// longestQuiet bounds a wait, since a process that dies writes no record.
	longestQuiet = 500 * time.Millisecond
)

// AwaitChange returns when a task or sprint may have changed since the given
// time, and in any case within half a second. It fails only if ctx ends.
func (s *Store) AwaitChange(ctx context.Context, since time.Time) error {
	since = since.Add(-changePoll) // file times lag behind the clock
	for waited := changePoll; ; waited += changePoll {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(changePoll):
		}
		// Replacing a record is a rename, which touches its folder.
		for _, dir := range []string{"tasks", "sprints"} {
			if info, err := os.Stat(s.Path(dir)); waited >= longestQuiet || err == nil && info.ModTime().After(since) {
				return nil
			}
		}
	}
}
