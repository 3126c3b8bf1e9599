package gitops

import "context"

// CloneTip checks the newest commit of the repository at url out into the empty
// folder dir, with its submodules, and with line ends as they were committed.
func CloneTip(ctx context.Context, url, dir string) error {
	clone := &command{args: []string{"clone", "--quiet", "--depth=1", "--recurse-submodules", "--", url, dir}}
	return clone.internal().config("core.autocrlf=false").run(ctx)
}
