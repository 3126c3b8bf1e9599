package ops

import "context"

// ListPlugins lists the project's plugins, broken ones too.
func ListPlugins(ctx context.Context, c *Caller) ([]Plugin, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.Plugins()
}

// InstallPlugin copies a plugin from a folder or a git URL. It runs only once the user has accepted it.
func InstallPlugin(ctx context.Context, c *Caller, source string) (*Plugin, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.InstallPlugin(ctx, source)
}

// RemovePlugin deletes a plugin's folder.
func RemovePlugin(ctx context.Context, c *Caller, name string) (*Plugin, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.RemovePlugin(name)
}
