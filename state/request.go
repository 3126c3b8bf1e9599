package state

import (
	"os"
	"time"
)

// RequestKind says what sort of reply a request takes.
type RequestKind string

// The kinds of request.
const (
	Approval RequestKind = "approval" // takes approve or reject
	Question RequestKind = "question" // takes an answer to each field
)

// Ask is what an agent wants from a human.
type Ask struct {
	Kind RequestKind `json:"kind"`
	// Summary is the command, the files, or else what is asked for.
	Summary string `json:"summary"`
	Reason  string `json:"reason,omitempty"`
	// Command is the shell command line to approve, to be run in Dir if that is set.
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Paths lists all of the files that an edit to approve would write.
	Paths []string `json:"paths,omitempty"`
	// Edits has what would be written, as far as the agent says. A task's record keeps it only while the request is open.
	Edits     []Edit  `json:"edits,omitempty"`
	Questions []Field `json:"questions"`
	// AlwaysAsk is true if the agent leaves this to a human, as when the user has told it always to ask.
	AlwaysAsk bool `json:"alwaysAsk,omitempty"`
	// LeavesSandbox is true if the agent asks to act outside a sandbox.
	LeavesSandbox bool `json:"leavesSandbox,omitempty"`
}

// Edit is what an agent wants to do to one file.
type Edit struct {
	Path string   `json:"path"`
	Kind EditKind `json:"kind"`
	// MovedTo is the file's new path, if it gets one.
	MovedTo string `json:"movedTo,omitempty"`
	// Diff has lines that start with "+", "-" or a space, and "@@" between parts that lie apart.
	Diff string `json:"diff"`
	// LeftOut counts the bytes that were cut from the end of Diff.
	LeftOut int `json:"leftOut,omitempty"`
}

// EditKind says how to read an edit's diff.
type EditKind string

// The kinds of edit.
const (
	EditWrite      EditKind = "write" // the diff is the whole file, which replaces any that is there
	EditChange     EditKind = "change"
	EditReplaceAll EditKind = "replace-all" // the change is made wherever it fits
	EditDelete     EditKind = "delete"
)

// Field is one thing that a question asks. Its options are suggestions.
type Field struct {
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Options []string `json:"options"`
	// Descriptions is empty, or says for each option what it means.
	Descriptions []string `json:"descriptions,omitempty"`
	// Multiple is true if an answer may name several options, with commas between them.
	Multiple bool `json:"multiple,omitempty"`
	// Secret keeps the answer out of the audit trail.
	Secret bool `json:"secret,omitempty"`
}

// Reply is the response to a request.
type Reply struct {
	Approved bool `json:"approved"`
	// Reason tells the agent why it is not approved.
	Reason string `json:"reason,omitempty"`
	// Answers has one entry per field, by its id.
	Answers map[string]string `json:"answers,omitempty"`
}

// RequestStatus is how far a request has got.
type RequestStatus string

// The statuses of a request.
const (
	RequestPending   RequestStatus = "pending"
	RequestReplied   RequestStatus = "replied" // and not yet delivered
	RequestDelivered RequestStatus = "delivered"
	RequestWithdrawn RequestStatus = "withdrawn" // by the agent, or by the end of its run
	RequestFailed    RequestStatus = "failed"    // the run was lost, or the reply did not arrive
)

// Request is an ask with its audit trail.
type Request struct {
	ID     string `json:"id"`
	TaskID TaskID `json:"taskId"`
	RunID  string `json:"runId"`
	Ask
	Status RequestStatus `json:"status"`
	Reply  *Reply        `json:"reply,omitempty"`
	// By is "user", "auto-approve", "policy", "timeout" or "unattended".
	By          string    `json:"by,omitempty"`
	AskedAt     time.Time `json:"askedAt"`
	RepliedAt   time.Time `json:"repliedAt,omitzero"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
	// ExpiresAt is when the request is rejected if nobody has answered.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// Open reports whether the request still waits for a reply or for its delivery.
func (r Request) Open() bool { return r.Status == RequestPending || r.Status == RequestReplied }

// Request returns the task's request with that id, or nil.
func (t *Task) Request(id string) *Request {
	for i := range t.Requests {
		if t.Requests[i].ID == id {
			return &t.Requests[i]
		}
	}
	return nil
}

// Pending returns the task's requests that wait for a reply.
func (t *Task) Pending() []Request {
	var pending []Request
	for _, request := range t.Requests {
		if request.Status == RequestPending {
			pending = append(pending, request)
		}
	}
	return pending
}

// ResumeIfAnswered moves a task that no longer waits for a human back to RUNNING.
func (t *Task) ResumeIfAnswered() {
	if t.State == AwaitingInput && len(t.Pending()) == 0 {
		t.State = Running
	}
}

func replyFile(request Request) string { return runFile(request.RunID, "reply-"+request.ID+".json") }

// PostReply leaves a reply for the supervisor. It travels apart from the task's
// record, which keeps only a redacted copy.
func (s *Store) PostReply(request Request, reply Reply) error {
	return s.writeJSON(replyFile(request), reply, false)
}

// TakeReply reads and deletes the reply that was posted.
func (s *Store) TakeReply(request Request) (reply Reply, err error) {
	posted, err := readJSON[Reply](s, replyFile(request))
	_ = os.Remove(s.Path(replyFile(request))) // a damaged one too, since it may hold a secret
	if err != nil {
		return Reply{}, err
	}
	return *posted, nil
}
