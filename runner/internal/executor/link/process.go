package link

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// Process is a program in the container.
type Process struct {
	conn    *Conn
	id      uint32
	input   *outbox
	outputs map[stream]*inbox

	ending sync.Once
	report exitReport
	err    error
	ended  chan struct{} // report and err are set
	done   chan struct{} // and the output is delivered
}

func (c *Conn) newProcess(id uint32, request startRequest) *Process {
	p := &Process{
		conn:    c,
		id:      id,
		input:   newOutbox(&c.channel, id, stdin, spool{}),
		outputs: map[stream]*inbox{},
		ended:   make(chan struct{}),
		done:    make(chan struct{}),
	}
	for _, s := range request.outputs() {
		p.outputs[s] = newInbox(&c.channel, id, s)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.processes[id] = p
	return p
}

func (p *Process) deliver(writers map[stream]io.Writer) {
	var copies sync.WaitGroup
	for s, output := range p.outputs {
		copies.Go(func() {
			_, _ = io.Copy(writers[s], output)
			// Once the writer has failed, the rest is dropped, so that the program never blocks on it.
			_, _ = io.Copy(io.Discard, output)
		})
	}
	copies.Wait()
	<-p.ended
	close(p.done)
}

func (p *Process) takeExit(f frame) error {
	var report exitReport
	if err := f.decode(&report); err != nil {
		return err
	}
	report.Exit.Signal = plainLine(report.Exit.Signal)
	p.conn.forget(p)
	p.end(report, errorOf(report.Error))
	return nil
}

// giveUp ends the process with the output that has arrived, unless its exit has arrived too.
func (p *Process) giveUp(reason error) { p.end(exitReport{}, reason) }

// abandon is for a program that may be running though Start fails, so that nobody else could stop it.
func (p *Process) abandon(reason error) {
	p.giveUp(reason)
	go p.deliver(map[stream]io.Writer{stdout: io.Discard, stderr: io.Discard})
	p.conn.request(message(kindStop, p.conn.newID(), stopRequest{Program: p.id}))
}

// giveUpIfDisconnected waits for the last output of a program that was stopped, but not through a long break.
func (p *Process) giveUpIfDisconnected() {
	for !isClosed(p.ended) {
		select {
		case <-p.ended:
		case <-time.After(answerLimit):
			if !p.conn.Connected() {
				p.giveUp(ErrDisconnected)
			}
		}
	}
}

func (p *Process) end(report exitReport, err error) {
	p.ending.Do(func() {
		if err != nil {
			report.Exit = proc.Exit{Code: -1}
		}
		p.report = report
		p.err = err
		p.input.close()
		for _, output := range p.outputs {
			output.close()
		}
		close(p.ended)
	})
}

// Done is closed when the program has ended and its output is delivered, or when it is given up.
// Nothing is written to the Program's writers after that.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for Done. The code is -1 if Err is set.
func (p *Process) Wait() proc.Exit {
	<-p.done
	return p.report.Exit
}

// Err says why the program was given up, in which case its output may be incomplete.
func (p *Process) Err() error {
	if !isClosed(p.ended) {
		return nil
	}
	return p.err
}

// OutOfMemory reports whether the program has failed, and the kernel killed a process for lack of memory while it ran.
func (p *Process) OutOfMemory() bool { return isClosed(p.ended) && p.report.OutOfMemory }

// Stop ends the program's group, by force after grace. If the container does not answer, the program is given up.
func (p *Process) Stop(grace time.Duration) {
	if isClosed(p.ended) && !p.conn.Connected() {
		return
	}
	_ = p.conn.endPrograms(context.Background(), kindStop, stopRequest{Program: p.id, Grace: grace}, []*Process{p})
}
