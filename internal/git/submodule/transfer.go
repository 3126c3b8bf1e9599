package submodule

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// KeptRefs is where a clone keeps from "git gc" the commits that were copied into it.
const KeptRefs = "refs/deckent/kept/"

// Transfer is a commit to copy from one clone of a submodule to another.
type Transfer struct {
	Link     Link
	From, To Clone
}

// Pushed reports whether a remote is known to have the commit.
func (t Transfer) Pushed(ctx context.Context) (bool, error) {
	return t.pushedTo(ctx, []string{"--remotes"}, []string{"--remotes"})
}

// pushedTo asks only some of each clone's remotes, given as options of "git rev-list".
func (t Transfer) pushedTo(ctx context.Context, receivers, senders []string) (bool, error) {
	pushed, err := t.To.reaches(ctx, t.Link.Commit, receivers...)
	if err != nil || pushed {
		return pushed, err
	}
	// A task's clone is made from the user's, whose branches it then takes for a remote's.
	local, err := t.To.reaches(ctx, t.Link.Commit, "--branches")
	if err != nil || local {
		return false, err
	}
	return t.From.reaches(ctx, t.Link.Commit, senders...)
}

// Run copies the commit and keeps it under a ref. It makes the receiving clone
// if there is none, and changes none of its files or branches if there is.
func (t Transfer) Run(ctx context.Context) error {
	if !t.To.Exists() {
		return t.makeClone(ctx)
	}
	commit := t.Link.Commit
	safe, err := t.To.reaches(ctx, commit, "--remotes", "--glob="+KeptRefs+"*")
	if err != nil || safe {
		return err
	}
	if err := t.To.fetch(ctx, t.From, commit+":"+KeptRefs+commit); err != nil {
		return err
	}
	// Git can decline a ref of a shallow clone, and still succeed.
	return t.To.git("show-ref", "--verify", KeptRefs+commit).Run(ctx)
}

func (c Clone) fetch(ctx context.Context, from Clone, refspec string) error {
	fetch := c.git("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-auto-maintenance", "--update-shallow")
	// The source's core.worktree may name a folder that has gone to the trash.
	fetch.Args("--upload-pack=git --work-tree=. upload-pack", "--", from.GitDir, refspec)
	// Only version 2 hands out a commit that no ref names.
	return fetch.Config("protocol.version=2").Run(ctx)
}

// makeClone builds the clone aside, so that git never meets half of one.
func (t Transfer) makeClone(ctx context.Context) error {
	parent := filepath.Dir(t.To.GitDir)
	if err := checkOutsideClones(t.To.GitDir, t.Link.Name); err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(parent, ".deckent-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)

	aside := t
	aside.To = Clone{GitDir: filepath.Join(temp, "clone")}
	if err := aside.initialise(ctx); err != nil {
		return err
	}
	if err := aside.Run(ctx); err != nil {
		return err
	}
	if err := aside.To.git("update-ref", "--no-deref", "HEAD", t.Link.Commit).Run(ctx); err != nil {
		return err
	}
	return os.Rename(aside.To.GitDir, t.To.GitDir)
}

// checkOutsideClones refuses a name such as "lib/hooks", whose git directory would lie in that of "lib".
func checkOutsideClones(gitDir, name string) error {
	for range strings.Count(filepath.ToSlash(filepath.Clean(name)), "/") {
		gitDir = filepath.Dir(gitDir)
		if (Clone{GitDir: gitDir}).Exists() {
			return fmt.Errorf("the submodule named %s would be kept inside the repository %s", name, gitDir)
		}
	}
	return nil
}

// initialise makes an empty clone that knows its remote. Nothing else of the
// source's configuration comes along, and none of its hooks.
func (t Transfer) initialise(ctx context.Context) error {
	format, err := t.From.git("rev-parse", "--show-object-format").Line(ctx)
	if err != nil {
		return err
	}
	create := gitcmd.In(filepath.Dir(t.To.GitDir), "init", "--quiet", "--bare", "--object-format="+format, t.To.GitDir)
	if err := create.Internal().Run(ctx); err != nil {
		return err
	}
	if t.Link.Name == "" {
		return nil // a nested repository has no remote, and is never checked out from here
	}

	url := t.Link.URL
	if isRelative(url) {
		// Git worked out what a relative URL means when it made the source.
		resolved, err := t.From.git("config", "remote.origin.url").Line(ctx)
		if err == nil {
			url = resolved
		}
	}
	if err := t.To.git("config", "core.bare", "false").Run(ctx); err != nil {
		return err
	}
	if err := t.To.git("remote", "add", "--", "origin", url).Run(ctx); err != nil {
		return err
	}
	return t.To.fetch(ctx, t.From, "refs/remotes/origin/*:refs/remotes/origin/*")
}
