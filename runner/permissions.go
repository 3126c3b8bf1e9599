package runner

import (
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
)

// completeOptions completes the options, and refuses those that only the user may give.
func (r *Runner) completeOptions(options *RunOptions, home string) (err error) {
	if options.Settings == nil {
		options.Settings, err = r.TrustedSettings(home)
		if err != nil {
			return err
		}
		options.Unattended = options.Unattended || options.Settings.Unattended && !options.Attended
	}
	return r.checkMayGrant(options.Permissions)
}

// CheckPermissions refuses a confinement that this system cannot give, and a
// worker that would give another more freedom than it has itself.
func (r *Runner) CheckPermissions(permissions state.Permissions) error {
	return r.CheckPermissionsIn("", permissions)
}

// CheckPermissionsIn is [Runner.CheckPermissions] for a worker in that executor, or on this machine if it is empty.
func (r *Runner) CheckPermissionsIn(executor string, permissions state.Permissions) error {
	if err := r.checkMayGrant(permissions); err != nil {
		return err
	}
	return r.checkConfinement(executor, permissions)
}

func (r *Runner) checkMayGrant(permissions state.Permissions) error {
	if permissions.AutoApprove {
		if err := r.OutsideRun("--auto-approve"); err != nil {
			return err
		}
	}
	if permissions.Unattended {
		return r.OutsideRun("--unattended")
	}
	return nil
}

func (r *Runner) checkConfinement(executor string, permissions state.Permissions) error {
	switch {
	case executor != "": // the container confines the worker
		return nil
	case permissions.Unattended:
		return r.CheckSandbox()
	case permissions.Sandbox:
		return sandbox.Check()
	}
	return nil
}
