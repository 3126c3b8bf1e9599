package httpapi

import (
	"context"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// projects keeps repositories open, so that reading their records starts no git.
type projects struct {
	current project.Entry // zero outside a repository
	options runner.Options
	changes *hub

	mu     sync.Mutex
	opened map[string]*runner.Runner // by path
}

type projectInfo struct {
	project.Entry
	// Current marks the one in which the server started, listed or not.
	Current bool   `json:"current"`
	Problem string `json:"problem,omitempty"`
}

func newProjects(options Options, changes *hub) *projects {
	p := &projects{options: options.Runner, changes: changes, opened: map[string]*runner.Runner{}}
	p.options.ConfirmTrust = nil
	if options.Current != nil {
		p.current = project.EntryOf(options.Current)
	}
	return p
}

func (p *projects) list() ([]projectInfo, error) {
	entries, err := project.List()
	list := []projectInfo{}
	if p.current.ID != "" {
		list = append(list, projectInfo{Entry: p.current, Current: true})
	}
	for _, entry := range entries {
		if entry.ID == p.current.ID {
			list[0].Name = entry.Name
		} else {
			list = append(list, projectInfo{Entry: entry})
		}
	}
	return list, err
}

func (p *projects) find(id string) (projectInfo, error) {
	list, err := p.list()
	if i := slices.IndexFunc(list, func(info projectInfo) bool { return info.ID == id || id == "" && info.Current }); i >= 0 {
		return list[i], nil
	} else if err != nil {
		return projectInfo{}, err
	} else if id == "" {
		return projectInfo{}, invalid("the server was not started in a repository").hint("name a project with ?projectId=")
	}
	return projectInfo{}, fail(http.StatusNotFound, "there is no project %s", id).hint("/api/projects lists them")
}

func (p *projects) open(ctx context.Context, id string, fresh bool) (*runner.Runner, error) {
	info, err := p.find(id)
	if err != nil {
		return nil, err
	}
	return p.openEntry(ctx, info.Entry, fresh)
}

func (p *projects) openEntry(ctx context.Context, entry project.Entry, fresh bool) (*runner.Runner, error) {
	gone := state.Refuse("the repository of %s is no longer at %s", entry.Name, entry.Path).WithHint("remove the project, and add it where it is now")
	if _, err := os.Stat(entry.Path); err != nil {
		return nil, gone
	}
	p.mu.Lock()
	r := p.opened[entry.Path]
	p.mu.Unlock()
	if r == nil || fresh {
		var err error
		r, err = runner.Open(ctx, entry.Path, p.options)
		if err != nil {
			return nil, err
		}
	}
	if project.EntryOf(r).ID != entry.ID { // git has found a repository further up
		return nil, gone
	}
	p.mu.Lock()
	p.opened[entry.Path] = r
	p.mu.Unlock()
	p.changes.watch(entry.ID, r.Store)
	return r, nil
}

// mend records the runs and sprints whose process has died, which no file tells of.
func (p *projects) mend(ctx context.Context) {
	p.mu.Lock()
	opened := slices.Collect(maps.Values(p.opened))
	p.mu.Unlock()
	for _, r := range opened {
		tasks, _ := r.Store.LiveTasks()
		for _, task := range tasks {
			if task.State.Active() {
				_, _ = r.Task(ctx, task.ID)
			}
		}
		_, _ = brain.New(r).Latest()
	}
}

func listProjects(c *call) ([]projectInfo, error) {
	list, err := c.projects.list()
	for i := range list {
		c.examine(&list[i])
	}
	return list, err
}

// examine opens a project, or notes why it cannot and returns nil.
func (c *call) examine(info *projectInfo) *runner.Runner {
	r, err := c.projects.openEntry(c.ctx, info.Entry, false)
	if err != nil {
		info.Problem = err.Error()
	}
	return r
}

func getProject(c *call) (projectInfo, error) {
	info, err := c.projects.find(c.request.PathValue("project"))
	if err == nil {
		c.examine(&info)
	}
	return info, err
}

type newProject struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path"`
}

func addProject(c *call, body newProject) (projectInfo, error) {
	path := config.ResolvePath("", body.Path)
	if !filepath.IsAbs(path) {
		return projectInfo{}, invalid("the path must be absolute").hint("give the repository's whole path")
	}
	entry, err := project.Add(c.ctx, body.Name, path)
	if err != nil {
		return projectInfo{}, blame(err)
	}
	return c.projects.find(entry.ID)
}

func removeProject(c *call, _ nothing) (success, error) {
	info, err := c.projects.find(c.request.PathValue("project"))
	if err != nil {
		return success{}, err
	}
	if _, err = project.Remove(info.ID); err == nil && !info.Current {
		c.projects.mu.Lock()
		delete(c.projects.opened, info.Path)
		c.projects.mu.Unlock()
	}
	return success{true}, err
}
