package spelling

import (
	"context"
	"fmt"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// TwinBranchError reports a name for a new branch that the disk would confuse with one in use.
type TwinBranchError struct{ wanted, existing string }

func (e *TwinBranchError) Error() string {
	return fmt.Sprintf("this disk cannot tell the branch name %s from %s, which is in use", e.wanted, e.existing)
}

// Hint says what to do next.
func (*TwinBranchError) Hint() string {
	return "choose another name; 'git branch' lists those in use"
}

// RefuseTwinBranch returns a [TwinBranchError] unless a new branch can safely
// have the name. Git keeps a branch in a file, so a new MAIN would hide a packed
// main, and so move it. And Fix/a would be listed as fix/a if there is a fix/b.
func RefuseTwinBranch(ctx context.Context, commonDir, branch string) error {
	disk := diskHolding(commonDir, "refs")
	if disk.Exact() {
		return nil
	}
	branches, err := gitcmd.OnObjects(commonDir, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/").Lines(ctx)
	if err != nil {
		return err
	}
	if other := disk.Names(branches).Other(branch); other != "" {
		return &TwinBranchError{wanted: branch, existing: other}
	}
	return nil
}
