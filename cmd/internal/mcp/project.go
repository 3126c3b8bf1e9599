package mcp

import (
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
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
				files, err := project.Sync(c.Runner)
				return named("files", files), err
			},
		},
		tool[noInput]{
			name: "doctor", title: "Check health", anywhere: true,
			description: "Check that git, an agent and the project are fit for work. Each failure has a hint.",
			run: func(c *call, _ noInput) (any, error) {
				if c.Runner == nil {
					return project.DoctorUnopened(c.ctx, c.unopened), nil
				}
				return project.Doctor(c.ctx, c.Runner), nil
			},
		},
		tool[noInput]{
			name: "analyze_project", title: "Analyze the project",
			description: "Name the project's stack and size, and the checks and mode that suit it.",
			run: func(c *call, _ noInput) (any, error) {
				if _, err := c.HomeCheckout(); err != nil {
					return nil, err
				}
				return analyzer.Analyze(c.ctx, c.Repo, c.Home)
			},
		},
		tool[noInput]{
			name: "help", title: "Help", anywhere: true, run: s.help,
			description: "Explain how to use these tools, and where the project stands.",
		},
		tool[noInput]{
			name: "agent_list", title: "List agents", run: listAgents,
			description: "List the agent programs and whether they are installed, and the personas with their uses and success rates.",
		},
		tool[noInput]{
			name: "skill_list", title: "List skills",
			description: "List the project's skills, with their manifests and a scan of their files.",
			run:         func(c *call, _ noInput) (any, error) { return named("skills", state.OrEmpty(c.Skills())), nil },
		},
	}
}

// named makes a result of a lone value, since a result is an object.
func named[T any](name string, value T) map[string]T { return map[string]T{name: value} }

func initProject(c *call, in initInput) (any, error) {
	result, err := project.Init(c.ctx, c.Runner, project.InitOptions{Name: in.ProjectName, Mode: in.Mode, Language: in.Language, Unconfirmed: true})
	if err == nil && !result.Trusted {
		c.Notice(state.Say("nothing runs until the user has read the project's commands and accepted them, with 'git deckent trust' in their own terminal"))
	}
	return result, err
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
	problem := c.unopened
	if problem == nil {
		help.Project = c.Home
		help.Configured = project.Configured(c.Runner)
		if sprint, _ := c.brain().Latest(); sprint != nil {
			help.Sprint = sprint.ID + " is " + string(sprint.Status)
		}
		_, problem = c.TrustedSettings(c.Home)
	}
	if problem != nil {
		help.Problem = explained(problem).Error()
	}
	return help, nil
}

func listAgents(c *call, _ noInput) (any, error) {
	settings, err := c.Settings()
	if err != nil {
		return nil, err
	}
	personas, err := c.Personas()
	return struct {
		Programs []runner.AgentInfo   `json:"programs"`
		Personas []runner.PersonaInfo `json:"personas"`
	}{c.Agents(c.ctx, settings), personas}, err
}
