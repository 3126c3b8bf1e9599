package ops

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// readings are what all callers in one repository share: above all, the answers that ask git about every task.
type readings struct {
	tasks     reading[[]finding]
	status    reading[statusFindings]
	conflicts reading[[]Conflict]
	// jobs has the *noticeList of each job that this process started, by the job's id.
	jobs sync.Map
	// progress has the *progressLog of the newest work of each kind that this process has begun, by its [Doing].
	progress sync.Map
	// outcome is how the newest landing or resolving that this process began has ended.
	outcome atomic.Pointer[LandOutcome]
}

// reading is made by one caller at a time, and all who waited meanwhile take the
// next, so fifty clients cost about as much as one. None is given a reading that
// began before it asked.
type reading[Answer any] struct {
	begun    atomic.Int64
	makeTurn sync.Once

	turn   *semaphore.Weighted // guards the rest
	number int64
	answer Answer
}

func (r *reading[Answer]) next(ctx context.Context, read func(context.Context) (Answer, error)) (none Answer, err error) {
	r.makeTurn.Do(func() { r.turn = semaphore.NewWeighted(1) })
	tooOld := r.begun.Load()
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer r.turn.Release(1)
	if r.number > tooOld {
		return r.answer, nil
	}
	number := r.begun.Add(1)
	answer, err := read(ctx)
	if err == nil && ctx.Err() == nil { // what a vanished client cut short may be partial
		r.number = number
		r.answer = answer
	}
	return answer, err
}

func (c *Caller) readings() *readings { return c.opened.Load().readings }
