package state

import "time"

// Published says which branch, other than its target, has a task's work.
type Published struct {
	Branch string `json:"branch"`
	// On is the branch on which that one is stacked, or empty if it starts from the target.
	On string `json:"on,omitempty"`
	// Tree is the task's tree as it was last put there.
	Tree string `json:"tree"`
}

// PullRequest is what was last heard of the pull request that has a task's work.
// Tasks that share one each have a copy.
type PullRequest struct {
	// Number is 0 for a remote that is no known forge. URL is then the link that its server printed, if any.
	Number int       `json:"number,omitempty"`
	URL    string    `json:"url,omitempty"`
	State  PullState `json:"state"`
	Draft  bool      `json:"draft,omitempty"`

	// Remote is where Branch is pushed, and Base the branch into which it is to be merged.
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Commit is where the remote's branch last stood, as far as that has been pushed or taken in.
	Commit string `json:"commit"`
	// Moving is true from when a branch beneath has been merged until this one has been moved and pushed. Only then may a push rewrite it.
	Moving bool `json:"moving,omitempty"`

	// CI is about Commit. It is empty if no check has reported.
	CI     CIState     `json:"ci,omitempty"`
	Review ReviewState `json:"review,omitempty"`
	// Unsent has the comments that the agent did not get, because their authors have no write access.
	Unsent []PullComment `json:"unsent,omitempty"`
	// Waiting says what the pull request needs from the user, if anything.
	Waiting  string    `json:"waiting,omitempty"`
	SyncedAt time.Time `json:"syncedAt,omitzero"`
}

// PullState says how far a pull request has come.
type PullState string

// The states of a pull request.
const (
	// PullPushed is a branch on the remote for which no pull request is known.
	PullPushed PullState = "pushed"
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// CIState is the outcome of one of a forge's checks, or of all of them.
type CIState string

// The outcomes of CI.
const (
	CIPending CIState = "pending"
	CIPassed  CIState = "passed"
	CIFailed  CIState = "failed"
)

// ReviewState is what a pull request's reviewers have decided. It is empty if none has.
type ReviewState string

// The decisions of reviewers.
const (
	ReviewApproved         ReviewState = "approved"
	ReviewChangesRequested ReviewState = "changes_requested"
)

// PullComment is what someone wrote on a pull request.
type PullComment struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	// Path and Line are set for a comment on the diff.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	URL  string `json:"url,omitempty"`
}

// Issue is the issue on a forge from which a task was made.
type Issue struct {
	// Repository is OWNER/NAME.
	Repository string `json:"repository"`
	Number     int    `json:"number"`
	URL        string `json:"url"`
	Author     string `json:"author"`
}
