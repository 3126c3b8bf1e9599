package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Load resolves the settings for the working tree home, or for no project if
// home is "". Later layers win: the defaults, deckent.toml and config.json in
// UserDir, the project's deckent.toml and .deckent/config.json, the environment.
//
// All problems are reported at once, in a *ValidationError.
func Load(home string) (*Config, error) {
	if home != "" {
		var err error
		home, err = filepath.Abs(home)
		if err != nil {
			return nil, fmt.Errorf("locate project: %w", err)
		}
	}
	layers := append(fileLayers(home), environmentLayers()...)
	c, problems := merge(layers)
	if len(problems) > 0 {
		return nil, invalid(problems...)
	}
	if c.ProjectName == "" && home != "" {
		c.ProjectName = filepath.Base(home)
	}
	c.NeedsTrust = guardedSettings(home, layers)
	c.completeExecutors(home)
	return c, nil
}

func invalid(problems ...problem) error {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.String()
	}
	return &ValidationError{Errors: lines}
}

func merge(layers []layer) (*Config, []problem) {
	c := Default()
	c.origins = map[string]origin{}
	var problems []problem
	for _, l := range layers {
		problems = append(problems, l.problems...)
		for _, e := range l.entries {
			c.apply(e, l.origin)
		}
	}
	for _, p := range append(c.agentProblems(), c.executorProblems()...) {
		// A command that was refused is not reported again as missing.
		if !slices.ContainsFunc(problems, func(q problem) bool { return q.key == p.key }) {
			problems = append(problems, p)
		}
	}
	return c, problems
}

func (c *Config) apply(e entry, from origin) {
	c.origins[e.path.String()] = from
	switch e.path[0] {
	case "checks":
		command, _ := e.value.(string)
		c.setCheck(Check{Name: e.path[1], Command: command})
		return
	case "agents":
		name := e.path[1]
		if _, ok := c.Agents[name]; !ok {
			c.Agents[name] = newAgent("command")
		}
		c.origins["agents."+name] = from
	case "executors":
		c.addExecutor(e.path[1])
	}
	c.put(e.path, e.value)
}

func (c *Config) setCheck(check Check) {
	same := func(other Check) bool { return other.Name == check.Name }
	switch i := slices.IndexFunc(c.Checks, same); {
	case strings.TrimSpace(check.Command) == "":
		c.Checks = slices.DeleteFunc(c.Checks, same)
	case i >= 0:
		c.Checks[i] = check
	default:
		c.Checks = append(c.Checks, check)
	}
}

// agentProblems finds what no single layer shows, since one layer may use an
// agent that another defines.
func (c *Config) agentProblems() []problem {
	var problems []problem
	names := slices.Sorted(maps.Keys(c.Agents))
	if _, err := pick(c.Agent, append([]string{auto}, names...)); err != nil {
		problems = append(problems, problem{c.origins["agent"].source, "agent", err.Error()})
	}
	if _, err := pick(c.Reviewer, append([]string{auto}, names...)); err != nil && c.Reviewer != "" {
		problems = append(problems, problem{c.origins["reviewer"].source, "reviewer", err.Error()})
	}
	for _, name := range names {
		if command := c.Agents[name].Command; len(command) > 0 && command[0] != "" {
			continue
		}
		key := "agents." + name
		message := "an agent needs a command"
		if builtIn := closest(name, slices.Sorted(maps.Keys(Default().Agents))); builtIn != "" && builtIn != name {
			message += fmt.Sprintf(" (did you mean the agent %q?)", builtIn)
		}
		from, ok := c.origins[key+".command"]
		if !ok {
			from = c.origins[key]
		}
		problems = append(problems, problem{from.source, key + ".command", message})
	}
	return problems
}
