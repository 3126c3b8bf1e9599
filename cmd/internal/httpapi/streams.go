package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

const (
	changesDebounce = 150 * time.Millisecond
	statusDebounce  = 500 * time.Millisecond
	// runPoll is how often the log of a live run is read.
	runPoll = 50 * time.Millisecond
)

// events is a stream of server-sent events to one client.
type events[Message any] struct {
	writer http.ResponseWriter
	begun  bool
}

// flush sends what has been written, and the header before that.
func (e *events[Message]) flush() error {
	e.begin()
	return http.NewResponseController(e.writer).Flush()
}

func (e *events[Message]) begin() {
	allowWrite(e.writer)
	if !e.begun {
		e.begun = true
		e.writer.Header().Set("Content-Type", "text/event-stream")
		e.writer.Header().Set("Connection", "keep-alive")
	}
}

// write adds a message after the given lines of fields.
func (e *events[Message]) write(fields string, message any) error {
	data, err := json.Marshal(message)
	if err == nil {
		e.begin()
		_, err = fmt.Fprintf(e.writer, "%sdata: %s\n\n", fields, data)
	}
	return err
}

type changed struct {
	ProjectID string `json:"projectId"`
}

func streamChanges(c *call, out *events[changed]) error {
	listener := c.changes.subscribe(func(about news) bool { return !about.minor })
	defer listener.close()
	if _, err := listProjects(c); err != nil { // a project is watched once it is open
		return err
	}
	for out.flush() == nil {
		ids, err := listener.next(c.ctx, changesDebounce)
		if err != nil {
			return err
		}
		for _, id := range ids {
			_, _ = ops.Locate(c.ctx, c.projects.Reader(c.role, id)) // it may be new
			if err := out.write("", changed{id}); err != nil {
				return err
			}
		}
	}
	return nil
}

func streamStatus(c *call, out *events[ops.Status]) error {
	place, err := ops.Locate(c.ctx, c.caller)
	if err != nil {
		return err
	}
	listener := c.changes.subscribe(func(about news) bool { return about.project == place.ProjectID })
	defer listener.close()
	for {
		status, err := ops.GetStatus(c.ctx, c.caller)
		if err == nil && status.Record != nil {
			err = out.write("", status)
		}
		// A plan that is being replaced cannot be read, and the next change puts that right.
		if err != nil && !out.begun {
			return err
		}
		if err := out.flush(); err != nil {
			return err
		}
		if _, err := listener.next(c.ctx, statusDebounce); err != nil {
			return err
		}
	}
}

func streamRun(c *call, out *events[state.Event]) (err error) {
	runID := c.request.PathValue("run")
	seen := 0
	if last := c.request.Header.Get("Last-Event-ID"); last != "" {
		seen, err = strconv.Atoi(last)
		if err != nil {
			return invalid("Last-Event-ID must be the number of an event")
		}
	}
	send := func(event state.Event) error {
		if event.Sequence <= seen {
			return nil
		}
		return out.write(fmt.Sprintf("id: %d\n", event.Sequence), event)
	}
	for log := (ops.RunLog{}); err == nil; err = sleep(c.ctx, runPoll) {
		log, err = ops.ReadRun(c.ctx, c.caller, runID, log.Offset, send)
		if err != nil {
			return err
		}
		if log.Ended {
			return out.write("event: end\n", nothing{})
		}
		if err := out.flush(); err != nil {
			return err
		}
	}
	return err
}
