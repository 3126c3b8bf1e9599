// Package forge is what git-deckent asks of a service that hosts pull requests.
// Every text that comes from one is from outside: it is data, never a command.
package forge

import (
	"context"
	"errors"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// Forge is one repository on a forge. A method that lists reads every page.
type Forge interface {
	Repository(ctx context.Context) (Repository, error)
	// CanWrite reports whether the person may push to the repository.
	CanWrite(ctx context.Context, login string) (bool, error)

	// FindPull returns the open pull request from a branch of [Place.Head], or nil.
	FindPull(ctx context.Context, branch string) (*Pull, error)
	Pull(ctx context.Context, number int) (*Pull, error)
	OpenPull(ctx context.Context, pull NewPull) (*Pull, error)
	EditPull(ctx context.Context, number int, edit PullEdit) (*Pull, error)

	// Checks lists the newest outcome of each of CI's checks of a commit.
	Checks(ctx context.Context, commit string) ([]Check, error)
	// LogEnd returns at most the last MaxLogBytes of a check's log. It is empty if the forge gives none.
	LogEnd(ctx context.Context, check Check) (string, error)
	// Comments lists a pull request's submitted reviews and comments, oldest first.
	Comments(ctx context.Context, number int) ([]Comment, error)

	// Issue refuses the number of a pull request.
	Issue(ctx context.Context, number int) (*Issue, error)
	// Issues lists the open issues that have the label, oldest first.
	Issues(ctx context.Context, label string) ([]Issue, error)
	// Labelling says who last gave an issue the label. Its Login is empty if that is not known.
	Labelling(ctx context.Context, number int, label string) (Labelling, error)
}

// MaxLogBytes is how much of the end of a check's log is kept.
const MaxLogBytes = 16 << 10

// The kinds of failure that a caller can tell apart with errors.Is.
// A thing that does not exist is [state.ErrNotFound].
var (
	// ErrUnreachable is a forge that did not answer, or failed in itself. It may do better later.
	ErrUnreachable = errors.New("the forge cannot be reached")
	// ErrRateLimited is a limit that lasts longer than a command waits.
	ErrRateLimited = errors.New("the forge's rate limit is used up")
	// ErrLogin is a token that is missing, or was refused.
	ErrLogin = errors.New("the forge refused the login")
	// ErrPullExists answers OpenPull for a branch that has an open pull request.
	ErrPullExists = errors.New("the pull request exists")
)

// Place is where a client works.
type Place struct {
	// API is the root of the forge's REST API for GitHub, and the root of the site for Gitea. It ends in a slash.
	API string
	// Base is the repository that has the pull requests and issues. Head has the
	// branches: it is a fork of Base, or the same.
	Base, Head Name
}

// Name names a repository.
type Name struct{ Owner, Repo string }

func (n Name) String() string { return n.Owner + "/" + n.Repo }

// Repository is what a forge says of [Place.Base].
type Repository struct {
	// Name is the present one, which may differ from the remote's after a rename.
	Name          Name
	DefaultBranch string
	// Parent is the repository of which this one is a fork, if it is one.
	Parent Name
}

// Pull is a pull request.
type Pull struct {
	Number      int
	URL         string
	Title, Body string
	State       state.PullState
	Draft       bool
	// Branch stands at Commit, and is to be merged into Base.
	Branch, Commit, Base string
	// MergeCommit is where Base stood once the pull request had been merged.
	MergeCommit string
}

// NewPull asks for a branch of [Place.Head] to be merged into Base.
type NewPull struct {
	Title, Body  string
	Branch, Base string
	Draft        bool
}

// PullEdit changes the fields that are not nil.
type PullEdit struct{ Title, Body, Base *string }

// Check is one run of one of CI's checks.
type Check struct {
	// ID is unique within the repository, and differs each time that the check runs.
	ID    string
	Name  string
	State state.CIState
	// Summary is what the check says of its outcome.
	Summary string
	URL     string
}

// Comment is a review, a comment on the diff, or one in the conversation.
type Comment struct {
	// ID is unique within the repository, among all three kinds.
	ID string
	state.PullComment
	// Hunk is the part of the diff that ends in the comment's line, as its author saw it.
	Hunk string
	// Decision is set for a review that approves or asks for changes, and has not been dismissed. Its Text may be empty.
	Decision state.ReviewState
	// Resolved is true if the forge says that someone has marked the comment as dealt with.
	Resolved bool
	At       time.Time
}

// Issue is an issue.
type Issue struct {
	Number      int
	URL, Author string
	Title, Body string
	Open        bool
	// UpdatedAt is when anything last changed, be it only a comment.
	UpdatedAt time.Time
}

// Labelling is who gave an issue a label, and when.
type Labelling struct {
	Login string
	At    time.Time
}
