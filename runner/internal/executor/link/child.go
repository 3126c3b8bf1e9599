package link

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// child is the resident's side of a [Process].
type child struct {
	host    *host
	id      uint32
	input   *inbox
	outputs map[stream]*outbox

	// Once tried is closed, process is set, unless it could not start.
	tried   chan struct{}
	process *proc.Process
}

func newChild(h *host, id uint32, request startRequest) *child {
	c := &child{
		host:    h,
		id:      id,
		input:   newInbox(&h.channel, id, stdin),
		outputs: map[stream]*outbox{},
		tried:   make(chan struct{}),
	}
	for _, s := range request.outputs() {
		c.outputs[s] = newOutbox(&h.channel, id, s, spool{dir: h.resident.root, limit: h.resident.spoolLimit})
	}
	return c
}

// start starts the program, and answers the request.
func (c *child) start(request startRequest) {
	defer close(c.tried)
	killsBefore := memoryKills("/")
	spec, err := c.spec(request)
	if err == nil {
		c.process, err = c.host.resident.family.Start(spec)
	}
	if err != nil {
		c.host.channel.send(message(kindAnswer, c.id, refusal(err)))
		c.host.noteEnd(c)
		return
	}
	c.host.channel.send(message(kindAnswer, c.id, answer{}))
	go c.reportExit(killsBefore)
}

// refusal leaves out the "start PROGRAM" that proc puts first, since the host says that itself.
func refusal(err error) answer {
	return answer{NoProgram: errors.Is(err, ErrNoProgram), Error: cmp.Or(errors.Unwrap(err), err).Error()}
}

func (c *child) spec(request startRequest) (proc.Spec, error) {
	r := c.host.resident
	spec := proc.Spec{
		Argv: request.Argv,
		Dir:  cmp.Or(string(request.Dir), r.root),
		Env:  r.env.of(request),
	}
	if request.Stdin {
		spec.Stdin = c.input
	}
	if request.Stdout {
		spec.Stdout = c.outputs[stdout]
	}
	if request.Stderr {
		spec.Stderr = c.outputs[stderr]
	}
	if request.Merged {
		spec.Stderr = spec.Stdout
	}
	if _, err := os.Stat(spec.Dir); err != nil {
		return spec, fmt.Errorf("start %s: %w", spec.Argv[0], err)
	}
	path, err := findProgram(spec)
	spec.Argv[0] = path
	return spec, err
}

func (c *child) reportExit(killsBefore int) {
	report := exitReport{Exit: c.process.Wait()}
	report.OutOfMemory = !report.Exit.OK() && memoryKills("/") > killsBefore
	for _, output := range c.outputs {
		if err := output.flush(); err != nil {
			report.Error = err.Error()
		}
	}
	c.closeStreams()
	c.host.channel.send(message(kindExit, c.id, report))
	c.host.noteEnd(c)
}

func (c *child) stop(grace time.Duration) {
	<-c.tried
	if c.process != nil {
		c.process.Stop(grace)
	}
}

func (c *child) closeStreams() {
	c.input.close()
	for _, output := range c.outputs {
		output.close()
	}
}
