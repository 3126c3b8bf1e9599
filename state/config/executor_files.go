package config

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/devcontainer"
)

// completeExecutors puts into each executor what it takes from other files, so that
// a run uses what was accepted, whatever those files say later.
func (c *Config) completeExecutors(home string) {
	for name, executor := range c.Executors {
		if err := c.complete(&executor, "executors."+name, home); err != nil {
			executor.Problem = printable(err.Error())
		}
		c.Executors[name] = executor
	}
}

// complete is for the executor whose table has that key.
func (c *Config) complete(e *Executor, key, home string) error {
	switch {
	case e.Kind == "":
		return fmt.Errorf(`%s.kind is not set; it is "kubernetes" or "container"`, key)
	case e.Image == "" && (e.Kind == kubernetesKind || home == ""):
		return fmt.Errorf("%s.image is not set", key)
	case e.Image == "":
		return c.readImage(e, key+".image", home)
	case e.Template != "":
		return c.readTemplate(e, key+".template", home)
	}
	return nil
}

// readImage takes the project's word for the image. That must be accepted even
// if the executor is the user's own, since the image gets its secrets.
func (c *Config) readImage(e *Executor, key, home string) error {
	image, file, err := devcontainer.Image(home)
	if err != nil {
		return fmt.Errorf("%s is not set, and %w", key, err)
	}
	e.Image = image
	e.NeedsTrust = fmt.Sprintf("%s = %s, from %s", key, toJSON(image), file)
	c.origins[key] = origin{file, projectLevel}
	return nil
}

// readTemplate starts a relative path at the project's folder, or at UserDir if the user's own file has it.
func (c *Config) readTemplate(e *Executor, key, home string) error {
	base := home
	if c.FromUser(key) {
		base = UserDir()
	}
	path := ResolvePath(base, e.Template)
	data, err := readText(path)
	if err != nil {
		return fmt.Errorf("its template %s cannot be read: %w", path, err)
	}
	if strings.TrimSpace(string(data)) == "" {
		return fmt.Errorf("its template %s is missing or empty", path)
	}
	e.TemplateText = string(data)
	if !c.FromUser(key) || isProjectFile(home, path) {
		e.NeedsTrust = fmt.Sprintf("%s: the file %s, content %.32s", key, e.Template, digest(e.TemplateText))
	}
	return nil
}

// isProjectFile reports whether a pull could change the file. In a repository of dotfiles, UserDir is still the user's.
func isProjectFile(home, path string) bool {
	if home == "" || insideProject(UserDir(), path) {
		return false
	}
	// The first test is for a link in the project that leads out of it.
	return strings.HasPrefix(path, home+string(filepath.Separator)) || insideProject(home, path)
}

// executorItems lists what the executors took from the project's other files.
func (c *Config) executorItems() []trustItem {
	var items []trustItem
	for _, name := range c.executorNames() {
		if line := c.Executors[name].NeedsTrust; line != "" {
			items = append(items, trustItem{hashed: line, shown: line})
		}
	}
	return items
}
