package submodule

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// ErrNoCommit reports a commit that no clone has, and no remote gave.
var ErrNoCommit = errors.New("its commit is in no copy of it here, and could not be fetched")

// StuckError reports a submodule that cannot follow its gitlink.
type StuckError struct {
	// Path leads to the submodule from the top, also through other submodules.
	Path string
	Err  error
}

func (e *StuckError) Error() string { return fmt.Sprintf("submodule %s: %v", e.Path, e.Err) }

func (e *StuckError) Unwrap() error { return e.Err }

// Switch makes a checkout's submodules follow its files from one tree to
// another. One that stayed behind would read as a change that takes the step back.
type Switch struct {
	Checkout Clone
	// Sources are other checkouts, whose submodules may have the commits.
	Sources []Clone

	path   string // of Checkout, if that is a submodule itself
	dryRun bool
}

// Prepare gets the commits, and fails if [Switch.Run] would. It changes no file.
func (s Switch) Prepare(ctx context.Context, from, to string) error {
	s.dryRun = true
	return s.Run(ctx, from, to)
}

// Run moves the submodules whose gitlinks differ, removes the files of those
// that have gone, and fills new ones where a source can. If from is empty, all
// are new. Running it again is harmless. It goes on past a [*StuckError].
func (s Switch) Run(ctx context.Context, from, to string) error {
	var before []Link
	after, err := s.Checkout.Links(ctx, to)
	if err == nil && from != "" {
		before, err = s.Checkout.Links(ctx, from)
	}
	if err != nil {
		return err
	}
	for _, link := range gone(before, after) {
		err = errors.Join(err, s.stuckError(link, s.remove(ctx, link)))
	}
	for _, link := range after {
		switch clone := s.Checkout.Sub(link); {
		case slices.ContainsFunc(before, link.Same):
		case clone.Dir != "":
			err = errors.Join(err, s.stuckError(link, s.move(ctx, link, clone)))
		case !hasPath(before, link.Path): // one that was left empty stays so
			err = errors.Join(err, s.stuckError(link, s.fill(ctx, link, clone)))
		}
	}
	return err
}

func hasPath(links []Link, path string) bool {
	return slices.ContainsFunc(links, func(link Link) bool { return link.Path == path })
}

// stuckError names the submodule, unless the error names one inside it.
func (s Switch) stuckError(link Link, err error) error {
	if stuck := new(StuckError); err == nil || errors.As(err, &stuck) {
		return err
	}
	return &StuckError{Path: path.Join(s.path, link.Path), Err: err}
}

// inside returns the switch for the submodules of a submodule.
func (s Switch) inside(link Link, clone Clone) Switch {
	return Switch{Checkout: clone, Sources: Subs(s.Sources, link), path: path.Join(s.path, link.Path), dryRun: s.dryRun}
}

func (s Switch) move(ctx context.Context, link Link, clone Clone) error {
	head, err := clone.head(ctx)
	if err != nil || head == link.Commit {
		return err
	}
	if err := s.Obtain(ctx, link); err != nil {
		return err
	}
	inside := s.inside(link, clone)
	if err := inside.Vacate(ctx, head, link.Commit); err != nil {
		return err
	}
	if s.dryRun {
		err = clone.canSwitch(ctx, link.Commit)
	} else {
		err = clone.switchTo(ctx, link.Commit)
	}
	if err != nil {
		return err
	}
	return inside.Run(ctx, head, link.Commit)
}

// CatchUp moves the submodules that do not stand where the tree says. If one
// of them cannot move, none does.
func (s Switch) CatchUp(ctx context.Context, tree string) error {
	if !s.Checkout.ListsSubmodules() {
		return nil
	}
	links, err := s.Checkout.Links(ctx, tree)
	if err != nil {
		return err
	}
	for _, dryRun := range []bool{true, false} {
		s.dryRun = dryRun
		for _, link := range links {
			clone := s.Checkout.Sub(link)
			if clone.Dir == "" || link.Name == "" {
				continue
			}
			if err := s.move(ctx, link, clone); err != nil {
				return s.stuckError(link, err)
			}
		}
	}
	return nil
}

// Obtain gets a link's commit into the checkout's clone of the submodule, from
// a source or else from the clone's remote.
func (s Switch) Obtain(ctx context.Context, link Link) error {
	clone := s.Checkout.Sub(link)
	found, err := s.copyFromSource(ctx, link, clone)
	if err != nil || found {
		return err
	}
	if clone.Dir == "" {
		return ErrNoCommit
	}
	// A server need not hand out a commit by its id, so its branches come first.
	for _, wanted := range [][]string{{"origin"}, {"origin", link.Commit}} {
		fetch := gitcmd.InRepo(clone.GitDir, "fetch", "--quiet", "--no-recurse-submodules").Args(wanted...)
		_ = fetch.Internal().Setenv("GIT_TERMINAL_PROMPT=0", "GIT_PROTOCOL_FROM_USER=0").Run(ctx)
		if has, err := clone.Has(ctx, link.Commit); err != nil || has {
			return err
		}
	}
	return ErrNoCommit
}

// copyFromSource reports whether the clone has the commit afterwards.
func (s Switch) copyFromSource(ctx context.Context, link Link, clone Clone) (bool, error) {
	if clone.GitDir == "" {
		return false, nil
	}
	holder, found, err := FirstWith(ctx, append([]Clone{clone}, Subs(s.Sources, link)...), link.Commit)
	if err != nil || !found || holder == clone {
		return found, err
	}
	return true, Transfer{Link: link, From: holder, To: clone}.Run(ctx)
}

func (s Switch) fill(ctx context.Context, link Link, clone Clone) error {
	dir := filepath.Join(s.Checkout.Dir, link.Path)
	if s.dryRun || !isEmptyFolder(dir) {
		return nil
	}
	found, err := s.copyFromSource(ctx, link, clone)
	if err != nil || !found {
		return err // an empty folder stands for whatever the index names
	}
	clone, err = clone.checkOutIn(ctx, dir, link.Commit)
	if err != nil {
		return err
	}
	return s.inside(link, clone).Run(ctx, "", link.Commit)
}
