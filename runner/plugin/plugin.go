// Package plugin installs, lists and removes a project's plugins: folders whose
// manifest names shell commands to run before and after sprints and tasks.
package plugin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// Hook is a moment at which a plugin may run a command.
type Hook string

// The hooks.
const (
	BeforeSprint Hook = "beforeSprint"
	AfterSprint  Hook = "afterSprint"
	BeforeTask   Hook = "beforeTask"
	AfterTask    Hook = "afterTask"
)

// Hooks lists the hooks in the order in which a sprint reaches them.
func Hooks() []Hook { return []Hook{BeforeSprint, BeforeTask, AfterTask, AfterSprint} }

// Manifest is a plugin's manifest.json. Other fields are allowed.
type Manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	// Entrypoint is a file of the plugin. It runs only if a hook's command runs it.
	Entrypoint string          `json:"entrypoint,omitempty"`
	Hooks      map[Hook]string `json:"hooks"`
}

// Plugin is an installed plugin. It goes by the name of its folder.
type Plugin struct {
	Manifest
	Dir string `json:"dir"`
	// Problem says why its manifest cannot be used.
	Problem string `json:"problem,omitempty"`
}

// List returns the plugins of the working tree home by name, broken ones too.
func List(home string) ([]Plugin, error) {
	parent := filepath.Join(home, config.PluginDir)
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	plugins := []Plugin{}
	for _, entry := range entries {
		p := Plugin{Dir: filepath.Join(parent, entry.Name())}
		if info, err := os.Stat(p.Dir); err == nil && !info.IsDir() || entry.Name() == ".git" {
			continue
		}
		p.Manifest, err = ReadManifest(p.Dir)
		if err != nil {
			p.Manifest = Manifest{Hooks: map[Hook]string{}}
			p.Problem = err.Error()
		}
		p.Name = entry.Name()
		plugins = append(plugins, p)
	}
	return plugins, nil
}

// find looks for a plugin that is about to be added or removed. It ignores
// letter case, as some file systems do, unless there is an exact match.
func find(home, name string) (found *Plugin, err error) {
	// A link that came with the repository could pass off any folder, such as .git/objects, as a plugin.
	for _, dir := range []string{filepath.Dir(config.PluginDir), config.PluginDir} {
		if _, err := os.Readlink(filepath.Join(home, dir)); err == nil {
			return nil, state.Refuse("%s is a symbolic link, and no plugin is added or removed through one", dir).
				WithHint("put a real folder in its place")
		}
	}
	plugins, err := List(home)
	for _, p := range plugins {
		if p.Name == name || found == nil && strings.EqualFold(p.Name, name) {
			found = &p
		}
	}
	return found, err
}

// Remove deletes a plugin's folder. If that is a link, only the link goes.
func Remove(home, name string) (*Plugin, error) {
	p, err := find(home, name)
	if err != nil {
		return nil, err
	} else if p == nil {
		return nil, state.Refuse("there is no plugin %s", name).Because(state.ErrNotFound).WithHint("see them with 'git deckent plugin list'")
	}
	project, err := os.OpenRoot(home) // .deckent may be a link that leads out
	if err != nil {
		return nil, err
	}
	defer project.Close()
	return p, project.RemoveAll(filepath.Join(config.PluginDir, p.Name))
}
