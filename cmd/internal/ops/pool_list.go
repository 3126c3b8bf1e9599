package ops

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// Project is a repository that a server can be asked about.
type Project struct {
	ProjectEntry
	// Current marks the one in which the server started, listed or not.
	Current bool `json:"current"`
	// StartedIn is the working tree in which the server started, if the list has this project at another.
	StartedIn string `json:"startedIn,omitempty"`
	Problem   string `json:"problem,omitempty"`
}

// ProjectListFolder is the folder whose files change when the list of projects does.
func ProjectListFolder() string { return project.ListDir() }

// ListCurrent puts the server's own project on the list, so that a server that starts elsewhere has it too.
// A server works without that, so whatever is in the way is only a warning to the user who started it.
func (p *Pool) ListCurrent(ctx context.Context, user *Caller) {
	r, err := user.open(ctx, onlyTerminal)
	if err != nil {
		return // NewPool has let only one error pass: the server is in no repository
	}
	_, err = project.Add(ctx, "", p.current.Path)
	if refusal, ok := errors.AsType[*state.Refusal](err); ok {
		r.Notice(refusal.What, refusal.Next)
	} else if err != nil {
		r.Notice(state.Say("this project could not be put on the list of projects: %v", err))
	}
}

// List has the current project first, and then the user's list.
func (p *Pool) List() ([]Project, error) {
	entries, err := project.List()
	list := []Project{}
	if p.current.ID != "" {
		list = append(list, Project{ProjectEntry: p.current, Current: true})
	}
	for _, entry := range entries {
		if entry.ID == p.current.ID {
			list[0] = p.currentListedAs(entry)
		} else {
			list = append(list, Project{ProjectEntry: entry})
		}
	}
	return list, err
}

// currentListedAs keeps the project where the list has it: its new tasks land on the branch that is checked out there.
func (p *Pool) currentListedAs(entry ProjectEntry) Project {
	entry.Path = cmp.Or(entry.Path, p.current.Path)
	current := Project{ProjectEntry: entry, Current: true}
	if entry.Path != p.current.Path {
		current.StartedIn = p.current.Path
	}
	return current
}

// Find takes no id for the working tree in which the server started.
func (p *Pool) Find(id string) (Project, error) {
	if id == "" && p.current.ID == "" {
		return Project{}, invalid("the server was not started in a repository").WithHint("name a project with ?projectId=")
	}
	if id == "" {
		return Project{ProjectEntry: p.current, Current: true}, nil
	}
	entry, err := project.Find(id)
	switch {
	case id == p.current.ID && err == nil:
		return p.currentListedAs(entry), nil
	case id == p.current.ID:
		return Project{ProjectEntry: p.current, Current: true}, nil
	case errors.Is(err, state.ErrNotFound):
		return Project{}, state.Refuse("there is no project %s", id).Because(errcode.NotFound).WithHint("/api/projects lists them")
	}
	return Project{ProjectEntry: entry}, err
}
