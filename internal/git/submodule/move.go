package submodule

import (
	"context"
	"fmt"
	"path"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// leftBranch is the setting in which a clone remembers the branch that it was taken off.
const leftBranch = "deckent.leftBranch"

// canSwitch fails if checking the commit out would overwrite an edit or a file that git does not know.
func (c Clone) canSwitch(ctx context.Context, commit string) error {
	tree, err := c.withoutVacated(ctx, commit)
	if err != nil {
		return err
	}
	_ = c.onFiles("update-index", "-q", "--refresh").Run(ctx) // fails on any edited file
	if err := c.onFiles("read-tree", "--dry-run", "-m", "-u", "--no-recurse-submodules", "HEAD", tree).Run(ctx); err != nil {
		return err
	}
	return c.checkIgnored(ctx, tree)
}

// withoutVacated returns the commit's tree, less the files that take the place
// of a submodule. That will be out of their way by then.
func (c Clone) withoutVacated(ctx context.Context, commit string) (string, error) {
	leaving, err := c.Leaving(ctx, "HEAD", commit)
	if err != nil || len(leaving) == 0 {
		return commit, err
	}
	store := c.objectStore()
	files, err := store.Files(ctx, commit)
	if err != nil {
		return "", err
	}
	dropped := map[string]objects.Entry{}
	for name := range files {
		if Within(leaving, name) {
			dropped[name] = objects.Entry{}
		}
	}
	return store.With(ctx, commit, dropped)
}

// checkIgnored fails if the tree needs the place of an ignored file, which "git read-tree" lets pass.
func (c Clone) checkIgnored(ctx context.Context, tree string) error {
	changes, err := c.objectStore().Changes(ctx, "HEAD", tree)
	if err != nil {
		return err
	}
	disk := spelling.DiskAt(c.Dir)
	files := map[string]bool{}
	folders := map[string]bool{}
	for _, change := range changes {
		if !change.New.Exists() {
			continue
		}
		if change.New.Submodule() {
			folders[disk.Key(change.Path)] = true
		} else {
			files[disk.Key(change.Path)] = true
		}
		for folder := path.Dir(change.Path); folder != "."; folder = path.Dir(folder) {
			folders[disk.Key(folder)] = true
		}
	}

	ignored, err := c.onFiles("ls-files", "-z", "--others", "--ignored", "--exclude-standard").Records(ctx)
	for _, name := range ignored {
		inTheWay := folders[disk.Key(name)]
		for place := path.Clean(name); place != "."; place = path.Dir(place) {
			inTheWay = inTheWay || files[disk.Key(place)]
		}
		if inTheWay {
			return fmt.Errorf("the ignored file %s would be overwritten", name)
		}
	}
	return err
}

// checkout builds a "git checkout" that the reflog tells from a worker's.
func (c Clone) checkout(options ...string) *gitcmd.Command {
	return c.onFiles("checkout", "--quiet", "--no-recurse-submodules").Args(options...).Setenv("GIT_REFLOG_ACTION=" + ourMove)
}

// switchTo checks the commit out. It fails rather than overwrite an edit. If
// the branch that an earlier switch left is at the commit, the clone goes back on it.
func (c Clone) switchTo(ctx context.Context, commit string) error {
	if err := c.keepHead(ctx); err != nil {
		return err
	}
	returnTo := c.leftBranchAt(ctx, commit)
	if branch, err := c.git("symbolic-ref", "--quiet", "HEAD").Line(ctx); err == nil {
		if err := c.git("config", leftBranch, branch).Run(ctx); err != nil {
			return err
		}
	}
	if err := c.checkout("--no-overwrite-ignore", "--detach", commit, "--").Shielded().Run(ctx); err != nil {
		return err
	}
	if returnTo == "" {
		return nil
	}
	return c.git("symbolic-ref", "-m", ourMove, "HEAD", returnTo).Run(ctx)
}

// leftBranchAt returns the branch that the clone was taken off if that is at the commit, or else "".
func (c Clone) leftBranchAt(ctx context.Context, commit string) string {
	branch, err := c.git("config", "--local", leftBranch).Line(ctx)
	if err != nil {
		return ""
	}
	tip, err := c.git("show-ref", "--verify", "--hash", "--", branch).Line(ctx)
	if err != nil || tip != commit {
		return ""
	}
	return branch
}
