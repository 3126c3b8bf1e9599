package executor

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// process implements [launch.Process].
type process struct {
	*link.Process
	stopped atomic.Bool
	done    chan struct{}
}

// watch has the container count as lost before its program counts as done, so that
// nobody takes the end of the container for a failure of the program.
func (c *Container) watch(conn *link.Conn, p *process) {
	defer close(p.done)
	exit := p.Process.Wait()
	switch err := p.Err(); {
	case exit.OK(), p.stopped.Load(), conn.Err() != nil, errors.Is(err, link.ErrDisconnected):
	case err != nil:
		c.lose(lost(err.Error()))
	case p.OutOfMemory():
		c.lose(lost("it ran out of memory; if that happens again, raise executors." + c.place.Name + ".memory"))
	case exit.Code > 128:
		// When a container is shut down, the resident may live just long enough to report a program's death.
		_ = c.call(c.opened, call{command: resident.SayProtocol})
	}
	c.noteEnd(conn)
}

func (p *process) ID() proc.ID { return proc.ID{} }

func (p *process) Done() <-chan struct{} { return p.done }

func (p *process) Wait() proc.Exit {
	<-p.done
	return p.Process.Wait()
}

func (p *process) Stop(grace time.Duration) {
	p.stopped.Store(true)
	p.Process.Stop(grace)
}
