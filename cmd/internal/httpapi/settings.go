package httpapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state/config"
)

func getDoctor(c *call) (*project.DoctorResult, error) { return project.Doctor(c.ctx, c.runner), nil }

// shown also hides the notify command and the agents' arguments. They are where
// a webhook's address or a key is typed, and anyone on this machine may ask.
func (c *call) shown(settings *config.Config, err error) (*config.Resolved, error) {
	if err != nil {
		return nil, err
	}
	const masked = "********"
	if settings.Notify != "" {
		settings.Notify = masked
	}
	builtIn := config.Default().Agents
	for name, agent := range settings.Agents {
		if len(agent.Command) > 1 && !slices.Equal(agent.Command, builtIn[name].Command) {
			agent.Command = []string{agent.Command[0], masked}
			settings.Agents[name] = agent
		}
	}
	return new(settings.Resolved(c.runner.Home)), nil
}

func getConfig(c *call) (*config.Resolved, error) {
	if !project.Configured(c.runner) {
		return nil, fail(http.StatusNotFound, "Config not found").hint("make one with 'git deckent init'; /api/settings lists what applies without it")
	}
	return c.shown(c.runner.Settings())
}

func setConfig(c *call, body map[string]json.RawMessage) (*config.Resolved, error) {
	settings, err := c.runner.SetHarmless(body)
	if errors.As(err, new(*config.ValidationError)) {
		err = blame(err)
	}
	return c.shown(settings, err)
}

type setting struct {
	config.Setting
	Editable bool `json:"editable"`
}

func listSettings(c *call) ([]setting, error) {
	resolved, err := c.shown(c.runner.Settings())
	if err != nil {
		return nil, err
	}
	list := make([]setting, len(resolved.Settings))
	for i, one := range resolved.Settings {
		list[i] = setting{one, config.Harmless(one.Key)}
	}
	return list, nil
}
