// Package ops has one function for each thing that a user does. The terminal,
// the HTTP API and MCP all call these, so that each rule lives once: who may do
// what, what is masked, where a task stands, and what to do next.
//
// Every operation takes a [Caller], and begins by saying who may use it.
package ops

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// Role says by which way a caller has come, and so what it may do.
type Role int

// The roles.
const (
	// Terminal is the user, at the command line or in its dashboard.
	Terminal Role = iota + 1
	// HTTPWithToken is a request that carries the server's token.
	HTTPWithToken
	// HTTP is a request without the token, to a server that needs it for approvals only.
	HTTP
	// HTTPReader is a request without the token, to a server that needs it for every change.
	HTTPReader
	// MCP is an agent that uses our tools.
	MCP
)

// Options is how a front end takes part in an operation while it runs. All are optional.
type Options = runner.Options

// Caller is whoever asks for operations, in one repository. That is opened by
// the first operation which needs it. A Caller is safe for concurrent use.
type Caller struct {
	role       Role
	dir        string // as given to NewCaller
	openOnce   sync.Once
	openFolder func(context.Context) (*repository, error)
	opened     atomic.Pointer[repository]
	openError  error
	// mayHaveChanged is true once it has begun an operation that is more than a look.
	mayHaveChanged atomic.Bool
}

// repository is an open repository, with the notices that no result has carried yet.
type repository struct {
	runner   *runner.Runner
	notices  *noticeList
	readings *readings
	// dir and options are what it was opened with.
	dir     string
	options Options
}

// NewCaller returns a caller in the repository that holds dir, or the current folder if dir is empty.
func NewCaller(role Role, dir string, options Options) *Caller {
	return &Caller{role: role, dir: dir, openFolder: func(ctx context.Context) (*repository, error) {
		return openRepository(ctx, dir, options, new(readings))
	}}
}

// openRepository returns the repository along with the error if only its repair failed.
func openRepository(ctx context.Context, dir string, options Options, shared *readings) (*repository, error) {
	notices := &noticeList{show: options.Notice}
	noting := options
	noting.Notice = notices.add
	r, err := runner.Open(ctx, dir, noting)
	if r == nil {
		return nil, err
	}
	return &repository{runner: r, notices: notices, readings: shared, dir: dir, options: options}, err
}

// open refuses a caller who lacks the access, and otherwise opens the repository.
func (c *Caller) open(ctx context.Context, needed access) (*runner.Runner, error) {
	if err := needed.check(c.role); err != nil {
		return nil, err
	}
	if needed.check(HTTPReader) != nil {
		c.mayHaveChanged.Store(true)
	}
	c.openOnce.Do(func() {
		var opened *repository
		opened, c.openError = c.openFolder(ctx)
		c.opened.Store(opened)
	})
	if c.openError != nil {
		return nil, c.openError
	}
	return c.runner(), nil
}

// runner is nil until the repository is open.
func (c *Caller) runner() *runner.Runner {
	if opened := c.opened.Load(); opened != nil {
		return opened.runner
	}
	return nil
}

// openBrain is open, for the operations on sprints.
func (c *Caller) openBrain(ctx context.Context, needed access) (*brain.Brain, error) {
	r, err := c.open(ctx, needed)
	if err != nil {
		return nil, err
	}
	return brain.New(r), nil
}

// Place is where a caller stands.
type Place struct {
	// ProjectID is the same for every working tree of the repository.
	ProjectID string
	// Home is the user's working tree, or empty in a bare repository.
	Home string
	// Within is the task in whose worktree the caller is, if any.
	Within state.TaskID
}

// Locate opens the repository, and says where the caller stands.
func Locate(ctx context.Context, c *Caller) (Place, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return Place{}, err
	}
	return Place{ProjectID: project.EntryOf(r).ID, Home: r.Home, Within: r.Within}, nil
}

// Home returns the user's working tree if the repository is open already. It opens nothing.
func (c *Caller) Home() (home string, isOpen bool) {
	if r := c.runner(); r != nil {
		return r.Home, true
	}
	return "", false
}
