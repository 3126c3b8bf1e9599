package runner

import (
	"context"

	"github.com/git-deckent/git-deckent/runner/plugin"
)

// Plugins lists the plugins in the user's working tree.
func (r *Runner) Plugins() ([]plugin.Plugin, error) {
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	return plugin.List(r.Home)
}

// InstallPlugin installs a plugin from a folder or a git URL. The user has yet to accept it.
func (r *Runner) InstallPlugin(ctx context.Context, source string) (*plugin.Plugin, error) {
	if err := r.mayChangePlugins("plugin install"); err != nil {
		return nil, err
	}
	return plugin.Install(ctx, r.Home, source)
}

// RemovePlugin deletes a plugin.
func (r *Runner) RemovePlugin(name string) (*plugin.Plugin, error) {
	if err := r.mayChangePlugins("plugin remove"); err != nil {
		return nil, err
	}
	return plugin.Remove(r.Home, name)
}

func (r *Runner) mayChangePlugins(command string) error {
	if _, err := r.HomeCheckout(); err != nil {
		return err
	}
	return r.OutsideRun(command)
}
