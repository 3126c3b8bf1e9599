package state

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

// EventType says what an event reports. It is the same for every agent.
type EventType string

// The types of event.
const (
	EventStarted  EventType = "run/started"               // Name is the agent
	EventOutput   EventType = "output"                    // Text that a program printed on Stream
	EventCommand  EventType = "command"                   // Command, with its Status and, once ended, its output as Text
	EventSession  EventType = "session"                   // the conversation's id as Session, the agent's Version, and its Model
	EventMessage  EventType = "message"                   // a whole message of the agent's, as Text
	EventFile     EventType = "file"                      // Paths that the agent changed, with the Status
	EventTool     EventType = "tool"                      // any other tool, by Name, with what it was used on as Text
	EventRequest  EventType = "request"                   // a Request, each time that its status changes
	EventUsage    EventType = "usage"                     // the Usage of the run so far
	EventFallback EventType = "codex/app-server-fallback" // why, as Text
	EventCheck    EventType = "check"                     // the check called Name, with its Status
	EventWarning  EventType = "warning"                   // Text
	EventError    EventType = "error"                     // Text
	EventFinished EventType = "run/finished"              // the task's state as Status, and its Verdict
)

// The statuses of a command, file change or check.
const (
	StepStarted  = "started"
	StepPassed   = "passed"
	StepFailed   = "failed"
	StepRejected = "rejected"
)

// Event is one line of a run's log.
type Event struct {
	Sequence   int         `json:"sequence"`
	OccurredAt time.Time   `json:"occurredAt"`
	RunID      string      `json:"runId"`
	Type       EventType   `json:"type"`
	Params     EventParams `json:"params"`
}

// EventParams holds the details of an event. Each type uses a few of them.
type EventParams struct {
	Name    string   `json:"name,omitempty"`
	Command string   `json:"command,omitempty"`
	Status  string   `json:"status,omitempty"`
	Stream  string   `json:"stream,omitempty"`
	Text    string   `json:"text,omitempty"`
	Paths   []string `json:"paths,omitempty"`
	Session string   `json:"session,omitempty"`
	Version string   `json:"version,omitempty"`
	Model   string   `json:"model,omitempty"`
	Usage   *Usage   `json:"usage,omitempty"`
	Request *Request `json:"request,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
	// By is "user" on the tool event that is a reply, so that no tool of an agent's can pass for one.
	By string `json:"by,omitempty"`
}

// EventLog appends to a run's log. It is safe for concurrent use, but only the
// holder of the task's lock may have it open.
type EventLog struct {
	mu    sync.Mutex
	file  *os.File
	runID string
	last  int
	size  int64
}

// EventsPath returns the file that holds a run's log.
func (s *Store) EventsPath(runID string) string { return s.Path("runs", runID+".jsonl") }

// OpenEvents opens a run's log to append to it, after any whole lines it has.
func (s *Store) OpenEvents(runID string) (*EventLog, error) {
	log := &EventLog{runID: runID}
	size, err := s.ReadEvents(runID, 0, func(e Event) error {
		log.last = e.Sequence
		return nil
	})
	if err == nil {
		err = s.MakeDir("runs")
	}
	if err == nil {
		log.file, err = os.OpenFile(s.EventsPath(runID), os.O_WRONLY|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("open the log of run %s: %w", runID, err)
	}
	log.size = size
	return log, log.file.Truncate(size) // drops a line that a crash tore
}

// Append adds an event, giving it the next number.
func (l *EventLog) Append(kind EventType, params EventParams) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	line, err := json.Marshal(Event{l.last + 1, time.Now().UTC(), l.runID, kind, params})
	if err != nil {
		return err
	}
	line = append(line, '\n')
	if _, err := l.file.WriteAt(line, l.size); err != nil {
		return errors.Join(err, l.file.Truncate(l.size))
	}
	l.last++
	l.size += int64(len(line))
	return nil
}

// Size returns how many bytes the log holds.
func (l *EventLog) Size() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.size
}

// Close closes the log.
func (l *EventLog) Close() error { return l.file.Close() }

// ReadEvents passes each event from a byte offset on to visit, and returns the
// offset at which to go on. A last line that is still being written, or was
// torn, is left for the next call.
func (s *Store) ReadEvents(runID string, offset int64, visit func(Event) error) (int64, error) {
	file, err := os.Open(s.EventsPath(runID))
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return offset, err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		} else if err != nil {
			return offset, err
		}
		var event Event
		if json.Unmarshal(line, &event) == nil {
			if err := visit(event); err != nil {
				return offset, err
			}
		}
		offset += int64(len(line))
	}
}
