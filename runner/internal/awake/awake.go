// Package awake has time limits that count only the time in which work could
// have been done.
package awake

import (
	"context"
	"time"
)

const (
	tick = 50 * time.Millisecond
	// A gap between two ticks that is longer than this was a sleep.
	longestGap = time.Second
)

// WithLimit returns a context that ends with cause once limit has passed, not
// counting time in which the machine slept or waiting reported true. A limit of
// zero means none, and waiting may be nil.
func WithLimit(ctx context.Context, limit time.Duration, cause error, waiting func() bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if limit > 0 {
		go func() {
			ticker := time.NewTicker(tick)
			defer ticker.Stop()
			for last := time.Now(); limit > 0; {
				select {
				case <-ctx.Done():
					return
				case <-ticker.C:
				}
				now := time.Now()
				if gap := now.Sub(last); gap <= longestGap && (waiting == nil || !waiting()) {
					limit -= gap
				}
				last = now
			}
			cancel(cause)
		}()
	}
	return ctx, func() { cancel(nil) }
}
