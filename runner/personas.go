package runner

import (
	"strings"

	"github.com/git-deckent/git-deckent/runner/prompt"
)

// PersonaInfo is a persona, and how the tasks that had it went.
type PersonaInfo struct {
	prompt.Entry
	// Name is the ID, under the key that an [AgentInfo] has too.
	Name string `json:"name"`
	// Uses counts the tasks that have run with the persona.
	Uses int `json:"uses"`
	// SuccessRate is the share, from 0 to 1, of those with a verdict that
	// passed. It is nil while none has a verdict.
	SuccessRate *float64 `json:"successRate"`
}

// Personas lists the personas of the user's working tree.
func (r *Runner) Personas() ([]PersonaInfo, error) {
	tasks, err := r.Store.AllTasks()
	if err != nil {
		return nil, err
	}
	var personas []PersonaInfo
	for _, entry := range r.library(r.Home).Personas {
		persona := PersonaInfo{Entry: entry, Name: entry.ID}
		var judged, passed float64
		for _, task := range tasks {
			if len(task.Runs) == 0 || !strings.EqualFold(task.Persona, entry.ID) {
				continue
			}
			persona.Uses++
			if task.Verdict != "" {
				judged++
			}
			if task.Verdict.Passed() {
				passed++
			}
		}
		if judged > 0 {
			persona.SuccessRate = new(passed / judged)
		}
		personas = append(personas, persona)
	}
	return personas, nil
}

// SkillInfo is a skill's manifest, and what its files are.
type SkillInfo struct {
	prompt.Entry
	Scan prompt.Scan `json:"scan"`
}

// Skills lists the skills of the user's working tree.
func (r *Runner) Skills() []SkillInfo {
	library := r.library(r.Home)
	skills := make([]SkillInfo, len(library.Skills))
	for i, entry := range library.Skills {
		skills[i] = SkillInfo{entry, library.Scan(entry)}
	}
	return skills
}
