package httpapi

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/git-deckent/git-deckent/runner/project"
)

// shared is a reading that asks git about every task of a project. One is made at
// a time, and all who waited meanwhile take the next, so fifty clients cost about
// as much as one. None is given a reading that began before it asked.
type shared[Reply any] struct {
	projects sync.Map // of *reading[Reply], by id
}

type reading[Reply any] struct {
	begun atomic.Int64

	turn   *semaphore.Weighted // guards the rest
	number int64
	reply  Reply
}

func (s *shared[Reply]) read(c *call, read func(context.Context) (Reply, error)) (Reply, error) {
	last, _ := s.projects.LoadOrStore(project.EntryOf(c.runner).ID, &reading[Reply]{turn: semaphore.NewWeighted(1)})
	return last.(*reading[Reply]).next(c.ctx, read)
}

func (r *reading[Reply]) next(ctx context.Context, read func(context.Context) (Reply, error)) (none Reply, err error) {
	tooOld := r.begun.Load()
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer r.turn.Release(1)
	if r.number > tooOld {
		return r.reply, nil
	}
	number := r.begun.Add(1)
	reply, err := read(ctx)
	if err == nil && ctx.Err() == nil { // what a vanished client cut short may be partial
		r.number = number
		r.reply = reply
	}
	return reply, err
}
