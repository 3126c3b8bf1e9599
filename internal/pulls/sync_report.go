package pulls

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// Report says how a pull request stands, and what was done about it.
type Report struct {
	Tasks []state.TaskID `json:"tasks"`
	state.PullRequest
	// TookIn is true if others' commits were taken in, Moved if the branch was moved
	// after its parent, and PushedFix if a fix was pushed.
	TookIn    bool `json:"tookIn,omitempty"`
	Moved     bool `json:"moved,omitempty"`
	PushedFix bool `json:"pushedFix,omitempty"`
	// Sent is the feedback that went to an agent, or in a dry run would go. Held is what cannot go yet.
	Sent []Delivery `json:"sent"`
	Held []Delivery `json:"held"`
	// Stale lists the tasks that lack what has since been pushed of the work beneath them.
	Stale []state.TaskID `json:"stale,omitempty"`
	// Error says why the pull request could not be read or dealt with, and Hint what to do.
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`

	// Failure is the error itself.
	Failure error `json:"-"`
	// Landed is true if the pull request is merged, and its tasks have no work besides.
	Landed bool `json:"-"`
	// NewUnsent is the part of Unsent that this command has not reported before.
	NewUnsent []state.PullComment `json:"-"`
}

// Delivery is the feedback for one task.
type Delivery struct {
	Task state.TaskID `json:"task"`
	// Checks names the checks that failed.
	Checks   []string            `json:"checks"`
	Comments []state.PullComment `json:"comments"`
	// Why says what holds it back, if anything.
	Why string `json:"why,omitempty"`
}

func newReport(b *Branch) *Report {
	return &Report{Tasks: b.IDs(), PullRequest: *b.Pull(), Sent: []Delivery{}, Held: []Delivery{}}
}

func newDelivery(task *state.Task, remarks []remark) Delivery {
	delivery := Delivery{Task: task.ID, Checks: []string{}, Comments: []state.PullComment{}}
	for _, remark := range remarks {
		if remark.check != nil {
			delivery.Checks = append(delivery.Checks, plainLine(remark.check.Name))
		} else {
			delivery.Comments = append(delivery.Comments, shortComment(remark.comment.PullComment))
		}
	}
	return delivery
}

func (r *Report) fail(err error) {
	r.Failure = err
	r.Error = err.Error()
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) {
		r.Hint = hinted.Hint()
	}
}

func (r *Report) tellsOfDeed() bool {
	return r.TookIn || r.Moved || r.PushedFix || len(r.Sent) > 0
}

// isNews reports whether the report says more than the one before it, which may be nil.
func (r *Report) isNews(before *Report) bool {
	if before == nil || r.tellsOfDeed() {
		return true
	}
	if r.Failure != nil && before.Failure != nil && isOutage(r.Failure) && isOutage(before.Failure) {
		return false // the wording of one outage varies
	}
	return !reflect.DeepEqual(r.standing(), before.standing())
}

// standing is the part of a report that holds until something changes.
func (r *Report) standing() Report {
	standing := Report{PullRequest: r.PullRequest, Held: r.Held, Stale: r.Stale, Error: r.Error}
	standing.SyncedAt = time.Time{}
	standing.Unsent = state.OrEmpty(r.Unsent)
	return standing
}

// follow notes which of the unsent comments are new since the report before, which may be nil.
func (r *Report) follow(before *Report) {
	for _, comment := range r.Unsent {
		if before == nil || !slices.Contains(before.Unsent, comment) {
			r.NewUnsent = append(r.NewUnsent, comment)
		}
	}
}

// plus returns a later report, with what this one says was done.
func (r *Report) plus(later *Report) *Report {
	sum := *later
	sum.TookIn = r.TookIn || later.TookIn
	sum.Sent = state.OrEmpty(slices.Concat(r.Sent, later.Sent))
	return &sum
}
