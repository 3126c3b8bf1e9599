package gitcmd

import (
	"context"
	"sync"
)

// Once remembers an answer of git's. Unlike with [sync.Once], the question may
// be interrupted, and then the next caller asks it again.
type Once[T any] struct {
	mutex    sync.Mutex
	answered bool
	answer   T
	err      error
}

// Ask returns the remembered answer, or else calls question.
func (o *Once[T]) Ask(ctx context.Context, question func(context.Context) (T, error)) (T, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.answered {
		o.answer, o.err = question(ctx)
		o.answered = ctx.Err() == nil
	}
	return o.answer, o.err
}
