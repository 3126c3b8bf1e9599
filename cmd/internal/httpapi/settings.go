package httpapi

import (
	"encoding/json"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state/config"
)

func getDoctor(c *call) (*ops.DoctorResult, error) {
	if _, err := ops.Locate(c.ctx, c.caller); err != nil {
		return nil, err
	}
	return ops.Doctor(c.ctx, c.caller)
}

func getConfig(c *call) (*config.Resolved, error) {
	configured, err := ops.IsConfigured(c.ctx, c.caller)
	if err != nil {
		return nil, err
	} else if !configured {
		return nil, notFound("Config not found").WithHint("make one with 'git deckent init'; /api/settings lists what applies without it")
	}
	return ops.GetSettings(c.ctx, c.caller)
}

func setConfig(c *call, body map[string]json.RawMessage) (*config.Resolved, error) {
	return ops.SetHarmless(c.ctx, c.caller, body)
}

type setting struct {
	config.Setting
	Editable bool `json:"editable"`
}

func listSettings(c *call) ([]setting, error) {
	resolved, err := ops.GetSettings(c.ctx, c.caller)
	if err != nil {
		return nil, err
	}
	list := make([]setting, len(resolved.Settings))
	for i, one := range resolved.Settings {
		list[i] = setting{one, config.Harmless(one.Key)}
	}
	return list, nil
}
