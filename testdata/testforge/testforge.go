// Package testforge gives a test a repository on a forge, and plays the people and the CI around it.
package testforge

// The people. Each has the token TokenOf(login), which is also their password for git.
const (
	// Developer is the user of git-deckent, and Colleague another person with write access.
	Developer = "dev"
	Colleague = "colleague"
	// Stranger may read, comment and open issues.
	Stranger = "stranger"
)

// Site is a new, empty, public repository on a forge. Each method acts as a person would in the forge's own pages.
type Site interface {
	// URL is the forge's root, and Path the repository's OWNER/NAME.
	URL() string
	Path() string
	TokenOf(login string) string

	// Fork makes the person's fork, and returns its OWNER/NAME.
	Fork(login string) (string, error)
	// Protect refuses all pushes to the branches that match a pattern such as "deckent/*".
	Protect(pattern string) error

	OpenIssue(login, title, body string) (number int, err error)
	// Label makes the label if there is none of that name.
	Label(login string, issue int, label string) error
	IssueIsOpen(number int) (bool, error)

	// Pulls lists every pull request, oldest first.
	Pulls() ([]Pull, error)
	EditBody(login string, pull int, body string) error
	// Comment writes in the conversation, or on a line of the diff if there is a path.
	Comment(login string, pull int, path string, line int, text string) error
	// Review is given "approve" or "request-changes".
	Review(login string, pull int, decision, text string) error
	// Report gives a check of the pull request's newest commit the outcome "pending", "success" or "failure".
	// A forge that keeps no log gets the last line as the check's description.
	Report(pull int, check, outcome, log string) error
	// Merge is given "merge", "squash" or "rebase".
	Merge(login string, pull int, method string, deleteBranch bool) error
	Close(login string, pull int) error

	// Problems lists the requests and replies that went against the forge's API description.
	Problems() []string
}

// Pull is a pull request as people see it.
type Pull struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	// State is "open", "merged" or "closed".
	State  string `json:"state"`
	Draft  bool   `json:"draft"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	Commit string `json:"commit"`
}
