// Package misplaced finds settings that have slipped under [checks].
//
// In TOML a key belongs to the last header above it. Every other table refuses a
// key that it does not know, but a check may have any name.
package misplaced

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Warnings has a message for each check that looks like a setting.
// None shows a value, which may be a token.
func Warnings(settings *config.Config) []state.Message {
	if len(settings.Checks) == 0 {
		return nil
	}
	sources := map[string]string{}
	for _, setting := range settings.Settings() {
		sources[setting.Key] = setting.Source
	}
	var warnings []state.Message
	for _, check := range settings.Checks {
		source := sources["checks."+check.Name]
		switch {
		case sources[check.Name] != "" && suits(settings, check.Name, check.Command):
			warnings = append(warnings, state.Say("%s: %s is under [checks], so it is run as a command and sets nothing; move it above the first table, or give the check another name",
				source, check.Name))
		case check.Name == "root" || check.Name == "setup":
			warnings = append(warnings, state.Say("%s: %s is under [checks], so it is run as a command and sets nothing; move it under [worktree], or give the check another name",
				source, check.Name))
		}
	}
	return warnings
}

// suits reports whether the setting could have that value. If not, the check only shares its name.
func suits(settings *config.Config, key, value string) bool {
	switch key {
	case "agent":
		name := strings.ToLower(strings.TrimSpace(value))
		_, defined := settings.Agents[name]
		return defined || name == "auto"
	case "target", "coverage_report":
		return !strings.Contains(strings.TrimSpace(value), " ")
	case "notify":
		return true // any command will do, though not in a project's file
	}
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		return true // a number in quotes is no command
	}
	document, err := json.Marshal(map[string]string{key: value})
	return err == nil && config.Validate(document) == nil
}
