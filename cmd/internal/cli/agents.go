package cli

import (
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

func agentsCommand() command {
	return command{
		name: "agents", group: groupProject,
		summary: "list the coding agents, with their availability and version",
		example: "agents",
		run: func(s *session) error {
			settings, err := s.settings()
			if err != nil {
				return err
			}
			agents := s.runner.Agents(s.ctx, settings)
			return s.result(agents, func() {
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
			})
		},
	}
}
