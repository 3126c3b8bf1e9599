package mcp

import (
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

type initInput struct {
	ProjectName string `json:"projectName" jsonschema:"the project's name"`
	Mode        string `json:"mode,omitempty" enum:"performance balanced economic api max_plan max5x_plan pro_plan" jsonschema:"the size and cost of a sprint; performance unless configured"`
	Language    string `json:"language,omitempty" enum:"en tr" jsonschema:"en unless configured"`
}

func (s *server) projectTools() []entry {
	return []entry{
		tool[initInput]{
			name: "init", title: "Set the project up", effect: adds, run: initProject,
			description: "Write the settings, starter files and MCP registration that the project lacks. The checks that it proposes wait for the user to accept them.",
		},
		tool[noInput]{
			name: "sync", title: "Sync the agents' files", effect: adds,
			description: "Make CLAUDE.md and AGENTS.md start with a reference to DECKENT.md, keeping the rest of their text.",
			run: func(c *call, _ noInput) (any, error) {
				files, err := ops.Sync(c.ctx, c.caller)
				return named("files", files), err
			},
		},
		tool[noInput]{
			name: "doctor", title: "Check health",
			description: "Check that git, an agent and the project are fit for work. Each failure has a hint.",
			run:         func(c *call, _ noInput) (any, error) { return ops.Doctor(c.ctx, c.caller) },
		},
		tool[noInput]{
			name: "analyze_project", title: "Analyze the project",
			description: "Name the project's stack and size, and the checks and mode that suit it.",
			run:         func(c *call, _ noInput) (any, error) { return ops.Analyze(c.ctx, c.caller) },
		},
		tool[noInput]{
			name: "help", title: "Help", run: s.help,
			description: "Explain how to use these tools, and where the project stands.",
		},
		tool[noInput]{
			name: "agent_list", title: "List agents", run: listAgents,
			description: "List the agent programs and whether they are installed, and the personas with their uses and success rates.",
		},
		tool[noInput]{
			name: "skill_list", title: "List skills",
			description: "List the project's skills, with their manifests and a scan of their files.",
			run: func(c *call, _ noInput) (any, error) {
				skills, err := ops.ListSkills(c.ctx, c.caller)
				return named("skills", skills), err
			},
		},
	}
}

// named makes a result of a lone value, since a result is an object.
func named[T any](name string, value T) map[string]T { return map[string]T{name: value} }

func initProject(c *call, in initInput) (any, error) {
	return ops.Init(c.ctx, c.caller, ops.InitOptions{Name: in.ProjectName, Mode: in.Mode, Language: in.Language})
}

func (s *server) help(c *call, _ noInput) (any, error) {
	help := struct {
		Version    string   `json:"version"`
		Guide      string   `json:"guide"`
		Tools      []string `json:"tools"`
		Resources  []string `json:"resources"`
		Project    string   `json:"project,omitempty"`
		Configured bool     `json:"configured"`
		Sprint     string   `json:"sprint,omitempty"`
		Problem    string   `json:"problem,omitempty"`
	}{Version: s.Version, Guide: guide}
	for _, t := range s.tools() {
		help.Tools = append(help.Tools, t.fullName())
	}
	for _, r := range resources() {
		help.Resources = append(help.Resources, scheme+r.name)
	}
	place, problem := ops.Locate(c.ctx, c.caller)
	if problem == nil {
		help.Project = place.Home
		help.Configured, _ = ops.IsConfigured(c.ctx, c.caller)
		if sprint, _ := ops.GetSprintRecord(c.ctx, c.caller, ""); sprint != nil {
			help.Sprint = sprint.ID + " is " + string(sprint.Status)
		}
		problem = ops.RequireTrust(c.ctx, c.caller)
	}
	if problem != nil {
		help.Problem = c.explain(problem).Error()
	}
	return help, nil
}

func listAgents(c *call, _ noInput) (any, error) {
	programs, err := ops.ListAgents(c.ctx, c.caller)
	if err != nil {
		return nil, err
	}
	personas, err := ops.ListPersonas(c.ctx, c.caller)
	return struct {
		Programs []ops.AgentInfo   `json:"programs"`
		Personas []ops.PersonaInfo `json:"personas"`
	}{programs, personas}, err
}
