package ops

import "context"

// WantsColor says whether git's configuration asks for colour, on a terminal or elsewhere.
func WantsColor(ctx context.Context, c *Caller, onTerminal bool) (bool, error) {
	if err := onlyTerminal.check(c.role); err != nil {
		return false, err
	}
	_, err := c.open(ctx, onlyTerminal)
	if c.runner() == nil { // a repair that failed is no reason to ignore the configuration
		return false, err
	}
	return c.runner().Repo.WantsColor(ctx, onTerminal), nil
}

// GetPager returns the command line of git's pager.
func GetPager(ctx context.Context, c *Caller) (string, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return "", err
	}
	return r.Repo.Pager(ctx)
}

// GetGitConfig returns git's configuration, by key.
func GetGitConfig(ctx context.Context, c *Caller) (map[string]string, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.Repo.Config(ctx)
}
