package config

import (
	"errors"
	"fmt"
	"strings"
)

// readExecutorFiles puts into each executor what it takes from other files, so that a run
// uses what was accepted, whatever the files say later. It returns the lines to accept.
func (c *Config) readExecutorFiles(home string) []string {
	var lines []string
	for _, name := range c.executorNames() {
		executor := c.Executors[name]
		key := "executors." + name
		var line string
		var err error
		if executor.Template != "" {
			executor.TemplateText, line, err = c.readTemplate(home, key+".template", executor.Template)
		}
		if err != nil {
			executor.Problem = printable(err.Error())
		}
		if line != "" {
			lines = append(lines, line)
		}
		c.Executors[name] = executor
	}
	return lines
}

// readTemplate reads the file that a key names. A relative path starts at the project's
// folder, or at UserDir if the user's own file has the key. The line is empty for the user's own template.
func (c *Config) readTemplate(home, key, template string) (text, line string, err error) {
	base := home
	if c.FromUser(key) {
		base = UserDir()
	}
	path := ResolvePath(base, template)
	data, err := readText(path)
	if err == nil && strings.TrimSpace(string(data)) == "" {
		err = errors.New("it is missing or empty")
	}
	if err != nil {
		return "", "", fmt.Errorf("read its template %s: %w", path, err)
	}
	if !c.FromUser(key) {
		line = fmt.Sprintf("%s: the file %s, content %.32s", key, template, digest(string(data)))
	}
	return string(data), line, nil
}
