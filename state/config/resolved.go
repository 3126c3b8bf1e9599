package config

import "maps"

// Resolved is the configuration as it is shown: with no secret, and with where
// each value came from.
type Resolved struct {
	Config
	ActiveModeConfig Mode      `json:"activeModeConfig"`
	ProjectRoot      string    `json:"projectRoot"`
	Settings         []Setting `json:"settings"`
}

// Resolved returns the configuration of the project at home, fit to be shown.
func (c *Config) Resolved(home string) Resolved {
	shown := Resolved{Config: *c, ActiveModeConfig: c.Active(), ProjectRoot: home, Settings: c.Settings()}
	shown.APIToken = ""
	shown.NeedsTrust = nil
	shown.BrainPlanning = shown.ActiveModeConfig.BrainPlanning
	shown.AcceptedPlugins = nil
	shown.Executors = maps.Clone(c.Executors)
	for name, executor := range shown.Executors {
		executor.TemplateText = "" // It may hold a secret, or be any file that a cloned project names.
		executor.NeedsTrust = ""
		shown.Executors[name] = executor
	}
	return shown
}
