package httpapi

import (
	"net/http"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func projectRoutes() []Route {
	return []Route{
		stream("/api/changes", "The id of each project whose records change", streamChanges).everywhere(),
		get("/api/overview", "What waits in every project, from the records alone unless git is asked for", getOverview).everywhere().taking("git"),
		get("/api/projects", "The projects", listProjects).everywhere(),
		post("/api/projects", "Put a repository on the list", addProject).everywhere().answering(http.StatusCreated),
		get("/api/projects/{project}", "One project", getProject).everywhere(),
		post("/api/projects/{project}/remove", "Take a project off the list", removeProject).everywhere(),
	}
}

func listProjects(c *call) ([]ops.Project, error) {
	list, err := c.projects.List()
	for i := range list {
		c.examine(&list[i])
	}
	return list, err
}

// examine opens a project, or notes why it cannot.
func (c *call) examine(project *ops.Project) {
	if _, err := ops.Locate(c.ctx, c.projects.Reader(c.role, project.ID)); err != nil {
		project.Problem = err.Error()
	}
}

func getProject(c *call) (ops.Project, error) {
	project, err := c.projects.Find(c.request.PathValue("project"))
	if err == nil {
		c.examine(&project)
	}
	return project, err
}

type newProject struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path"`
}

func addProject(c *call, body newProject) (ops.Project, error) {
	entry, err := ops.AddProject(c.ctx, c.caller, body.Name, body.Path)
	if err != nil {
		return ops.Project{}, err
	}
	return c.projects.Find(entry.ID)
}

func removeProject(c *call, _ nothing) (success, error) {
	project, err := c.projects.Find(c.request.PathValue("project"))
	if err == nil {
		_, err = ops.RemoveProject(c.ctx, c.caller, project.ID)
	}
	return success{true}, err
}

type projectOverview struct {
	ops.Project
	ops.Attention
	Notices []string `json:"notices,omitempty"`
}

// getOverview lets no project's trouble hide the others.
func getOverview(c *call) ([]projectOverview, error) {
	read := ops.GetAttention
	if c.on("git") {
		read = ops.ExamineAttention
	}
	list, err := c.projects.List()
	all := make([]projectOverview, len(list))
	for i, project := range list {
		caller := c.projects.Reader(c.role, project.ID)
		attention, err := read(c.ctx, caller)
		if err != nil {
			project.Problem = err.Error()
		}
		all[i] = projectOverview{project, attention, caller.TakeNotices()}
	}
	return all, err
}
