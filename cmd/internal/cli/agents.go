package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

// programEntry and personaEntry share one JSON array, and differ in kind.
type programEntry struct {
	Kind string `json:"kind"`
	ops.AgentInfo
}

type personaEntry struct {
	Kind string `json:"kind"`
	ops.PersonaInfo
}

func agentsCommand() command {
	return command{
		name: "agents", group: groupProject, run: runAgents,
		summary: "list the coding agents and the personas",
		details: "An agent is a program, shown with its availability and version. A persona is a role for the prompt, " +
			"shown with the number of tasks that have run with it, and the share of their verdicts that passed.",
		example: "agents",
	}
}

func runAgents(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	agents, err := ops.ListAgents(ctx, c)
	if err != nil {
		return err
	}
	personas, err := ops.ListPersonas(ctx, c)
	if err != nil {
		return err
	}
	var entries []any
	for _, agent := range agents {
		entries = append(entries, programEntry{"program", agent})
	}
	for _, persona := range personas {
		entries = append(entries, personaEntry{"persona", persona})
	}
	return out.result(entries, func() {
		out.table([]string{"AGENT", "PROTOCOL", "VERSION", "STATUS"}, programRows(out.style(), agents))
		out.say("")
		out.table([]string{"PERSONA", "SOURCE", "USES", "SUCCESS", "DESCRIPTION"}, personaRows(out.style(), personas), 4)
	})
}

func programRows(s show.Style, agents []ops.AgentInfo) (rows [][]string) {
	for _, agent := range agents {
		availability := s.Dim(s.Text("not installed"))
		if agent.Available && agent.Default {
			availability = s.Green(s.Text("available, default"))
		} else if agent.Available {
			availability = s.Green(s.Text("available"))
		}
		rows = append(rows, []string{s.Bold(cell(agent.Name)), agent.Protocol, cell(agent.Version), availability})
	}
	return rows
}

func personaRows(s show.Style, personas []ops.PersonaInfo) (rows [][]string) {
	for _, persona := range personas {
		source := s.Words.Text(persona.Source)
		if !persona.Enabled {
			source = s.Text("disabled")
		}
		success := "-"
		if persona.SuccessRate != nil {
			success = fmt.Sprintf("%.0f%%", *persona.SuccessRate*100)
		}
		rows = append(rows, []string{s.Bold(cell(persona.ID)), source, strconv.Itoa(persona.Uses), success, cell(s.Words.Text(persona.Description))})
	}
	return rows
}
