package cli

import (
	"fmt"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
)

// programEntry and personaEntry share one JSON array, and differ in kind.
type programEntry struct {
	Kind string `json:"kind"`
	runner.AgentInfo
}

type personaEntry struct {
	Kind string `json:"kind"`
	runner.PersonaInfo
}

func agentsCommand() command {
	return command{
		name: "agents", group: groupProject,
		summary: "list the coding agents and the personas",
		details: "An agent is a program, shown with its availability and version. A persona is a role for the prompt, " +
			"shown with the number of tasks that have run with it, and the share of their verdicts that passed.",
		example: "agents",
		run: func(s *session) error {
			settings, err := s.settings()
			if err != nil {
				return err
			}
			personas, err := s.runner.Personas()
			if err != nil {
				return err
			}
			agents := s.runner.Agents(s.ctx, settings)
			var entries []any
			for _, agent := range agents {
				entries = append(entries, programEntry{"program", agent})
			}
			for _, persona := range personas {
				entries = append(entries, personaEntry{"persona", persona})
			}
			return s.result(entries, func() {
				s.showPrograms(agents)
				s.say("")
				s.showPersonas(personas)
			})
		},
	}
}

func (s *session) showPrograms(agents []runner.AgentInfo) {
	p := s.palette()
	rows := make([][]string, len(agents))
	for i, agent := range agents {
		availability := p.Dim(s.text("not installed"))
		if agent.Available && agent.Default {
			availability = p.Green(s.text("available, default"))
		} else if agent.Available {
			availability = p.Green(s.text("available"))
		}
		rows[i] = []string{p.Bold(term.Safe(agent.Name)), agent.Protocol, orDash(term.Safe(agent.Version)), availability}
	}
	s.table([]string{"AGENT", "PROTOCOL", "VERSION", "STATUS"}, -1, rows)
}

func (s *session) showPersonas(personas []runner.PersonaInfo) {
	rows := make([][]string, len(personas))
	for i, persona := range personas {
		source := s.catalogue().Text(persona.Source)
		success := ""
		if !persona.Enabled {
			source = s.text("disabled")
		}
		if persona.SuccessRate != nil {
			success = fmt.Sprintf("%.0f%%", *persona.SuccessRate*100)
		}
		rows[i] = []string{s.palette().Bold(term.Safe(persona.ID)), source, strconv.Itoa(persona.Uses), orDash(success), orDash(term.Safe(s.catalogue().Text(persona.Description)))}
	}
	s.table([]string{"PERSONA", "SOURCE", "USES", "SUCCESS", "DESCRIPTION"}, 4, rows)
}
