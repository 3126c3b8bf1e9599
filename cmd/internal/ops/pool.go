package ops

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// Pool keeps a server's repositories open, so that reading their records starts no git.
type Pool struct {
	current ProjectEntry // zero outside a repository
	options Options
	// watch is told of each repository that is opened.
	watch func(projectID string, folders StoreFolders)

	mu   sync.Mutex
	kept map[string]*keptRepository // by path
}

type keptRepository struct {
	readings readings
	// repository is nil until something has been read. It is outdated once a change was made.
	repository *repository
	outdated   bool
}

// StoreFolders are the folders whose files change when a project does.
type StoreFolders struct{ Top, Tasks, Sprints string }

// NewPool returns the pool of a server that the user has started, in a repository or not.
func NewPool(ctx context.Context, c *Caller, options Options, watch func(projectID string, folders StoreFolders)) (*Pool, error) {
	options.ConfirmTrust = nil // nobody is there to answer
	pool := &Pool{options: options, watch: watch, kept: map[string]*keptRepository{}}
	r, err := c.open(ctx, onlyTerminal)
	if err == nil {
		pool.current = project.EntryOf(r)
	} else if !errors.Is(err, ErrNotRepository) {
		return nil, err
	}
	return pool, nil
}

// Reader returns a caller in a project that may be open already.
func (p *Pool) Reader(role Role, projectID string) *Caller { return p.caller(role, projectID, false) }

// Writer returns a caller for whom the project is opened anew: a change must go
// by today's configuration of git, and its notices are its own.
func (p *Pool) Writer(role Role, projectID string) *Caller { return p.caller(role, projectID, true) }

func (p *Pool) caller(role Role, projectID string, writes bool) *Caller {
	return &Caller{role: role, openFolder: func(ctx context.Context) (*repository, error) {
		found, err := p.Find(projectID)
		if err != nil {
			return nil, err
		}
		return p.open(ctx, found.ProjectEntry, writes)
	}}
}

func (p *Pool) open(ctx context.Context, entry ProjectEntry, writes bool) (*repository, error) {
	gone := state.Refuse("the repository of %s is no longer at %s", entry.Name, entry.Path).WithHint("remove the project, and add it where it is now")
	if _, err := os.Stat(entry.Path); err != nil {
		return nil, gone
	}
	p.mu.Lock()
	kept := cmp.Or(p.kept[entry.Path], new(keptRepository))
	p.kept[entry.Path] = kept
	kept.outdated = kept.outdated || writes
	opened := kept.repository
	reusable := opened != nil && !kept.outdated
	p.mu.Unlock()

	if !reusable {
		var err error
		opened, err = openRepository(ctx, entry.Path, p.options, &kept.readings)
		if err != nil {
			return nil, err
		}
	}
	if state.RepoKey(opened.runner.Repo.CommonDir) != entry.ID { // git has found a repository further up
		return nil, gone
	}
	if !reusable && !writes {
		p.mu.Lock()
		kept.repository = opened
		kept.outdated = false
		p.mu.Unlock()
	}
	store := opened.runner.Store
	p.watch(entry.ID, StoreFolders{Top: store.Path(), Tasks: store.Path("tasks"), Sprints: store.Path("sprints")})
	return opened, nil
}

// Repair records the runs and sprints whose process has died, which changes no file by itself.
// It also lets go of the projects that have left the list.
func (p *Pool) Repair(ctx context.Context) {
	listed, err := p.List()
	var open []*runner.Runner
	p.mu.Lock()
	for path, kept := range p.kept {
		if err == nil && !slices.ContainsFunc(listed, func(project Project) bool { return project.Path == path || project.StartedIn == path }) {
			delete(p.kept, path)
		} else if kept.repository != nil {
			open = append(open, kept.repository.runner)
		}
	}
	p.mu.Unlock()
	for _, r := range open {
		// Whoever next asks about this project is told of an error.
		_, _ = liveTasks(ctx, r)
		_, _ = brain.New(r).Latest()
	}
}
