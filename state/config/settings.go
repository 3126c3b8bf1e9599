package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

const masked = "********"

// Setting is one resolved key.
type Setting struct {
	Key string `json:"key"`
	// Value is null for an optional key that is not set.
	Value json.RawMessage `json:"value"`
	// Source is "default", a file such as "deckent.toml" or
	// "~/.deckent/config.json", or the name of an environment variable.
	Source string `json:"source"`
}

// Settings lists every dotted key, with secrets masked.
func (c *Config) Settings() []Setting {
	var settings []Setting
	add := func(key string, value any) {
		source := cmp.Or(c.origins[key].source, "default")
		settings = append(settings, Setting{key, json.RawMessage(toJSON(value)), source})
	}
	addEach := func(section string, names []string) {
		for _, name := range names {
			for _, r := range rules {
				if rest, ok := strings.CutPrefix(r.pattern, section+".*."); ok {
					key := section + "." + name + "." + rest
					add(key, c.shown(key))
				}
			}
		}
	}
	for _, r := range rules {
		if !strings.Contains(r.pattern, "*") {
			add(r.pattern, c.shown(r.pattern))
		}
	}
	for _, check := range c.Checks {
		add("checks."+check.Name, check.Command)
	}
	addEach("modes", modeNames)
	addEach("agents", slices.Sorted(maps.Keys(c.Agents)))
	addEach("executors", c.executorNames())
	return slices.DeleteFunc(settings, func(s Setting) bool { return c.isOfOtherKind(s.Key) })
}

func (c *Config) shown(key string) any {
	switch {
	case key == "api_token" && c.APIToken != "":
		return masked
	case key == "max_workers" && c.MaxWorkers == 0, key == "brain_planning" && c.BrainPlanning == "":
		return nil
	}
	return c.get(splitKey(key))
}

// FromUser reports whether the dotted key's value came from a file in UserDir.
func (c *Config) FromUser(key string) bool {
	p := splitKey(key)
	_, isKey := p.rule()
	return isKey && c.origins[p.String()].level == userLevel
}
