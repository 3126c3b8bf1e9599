package submodule

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
)

// Rescue saves commits out of folders that are about to be deleted.
type Rescue struct {
	Repo *gitops.Repo
	// Home is the user's checkout, whose submodules receive the commits.
	Home string
	// Since is a commit from before the folders were made, or empty. The
	// history behind it is not searched.
	Since string
	// Final says that the folders go for good. Otherwise they are only set
	// aside, and it is enough to copy what the user's branches have gained.
	Final bool
}

// From copies out of the repositories below the folders each commit that the
// history names and the user's own submodule lacks. It returns where they went.
func (r Rescue) From(ctx context.Context, folders ...string) (places []string, err error) {
	doomed := clonesBelow(folders)
	if len(doomed) == 0 {
		return nil, nil
	}
	links, err := r.named(ctx)
	if err != nil {
		return nil, err
	}
	transfers, err := r.plan(ctx, links, doomed, Own(r.Repo, r.Home)[0])
	if err != nil {
		return nil, err
	}
	for _, transfer := range transfers {
		if err := transfer.Run(ctx); err != nil {
			return nil, err
		}
		places = append(places, transfer.To.Place())
	}
	slices.Sort(places)
	return slices.Compact(places), nil
}

// named lists the gitlinks whose commits must not be lost.
func (r Rescue) named(ctx context.Context) ([]Link, error) {
	top := Clone{GitDir: r.Repo.CommonDir}
	hasStart, err := top.Has(ctx, r.Since)
	if err != nil {
		return nil, err
	}
	var notBefore []string
	if hasStart {
		notBefore = []string{"^" + r.Since}
	}
	if !r.Final {
		return top.Introduced(ctx, append(notBefore, "--branches")...)
	}

	links, err := top.Introduced(ctx, append(notBefore, "--exclude=refs/deckent/*", "--all")...)
	if err != nil {
		return nil, err
	}
	if hasStart {
		atStart, err := top.Links(ctx, r.Since)
		if err != nil {
			return nil, err
		}
		links = append(links, atStart...)
	}
	// What a clean saved becomes a branch again at a restore, so its submodules
	// count too. Its nested repositories are among what a purge is meant to delete.
	saved, err := top.Introduced(ctx, append(notBefore, "--glob=refs/deckent/tasks/*", "--not", "--branches")...)
	saved = slices.DeleteFunc(saved, func(link Link) bool { return link.Name == "" })
	return append(links, saved...), err
}

// plan works out what to copy into parent's submodules, and into theirs in turn.
func (r Rescue) plan(ctx context.Context, links []Link, doomed []Clone, parent Clone) ([]Transfer, error) {
	holders, err := holdersOf(ctx, links, doomed)
	if err != nil {
		return nil, err
	}
	var transfers []Transfer
	for _, link := range links {
		from, found := holders[link.Commit]
		if !found {
			continue
		}
		transfer := Transfer{Link: link, From: from, To: r.receiver(parent, link)}
		inner, err := r.planInner(ctx, transfer, doomed)
		if err != nil {
			return nil, err
		}
		elsewhere, err := transfer.keptElsewhere(ctx)
		if err != nil {
			return nil, err
		}
		neededForInner := len(inner) > 0 && !transfer.To.Exists()
		if !elsewhere || neededForInner {
			transfers = append(transfers, transfer)
		}
		transfers = append(transfers, inner...)

		branches, err := r.planBranches(ctx, transfer)
		if err != nil {
			return nil, err
		}
		transfers = append(transfers, branches...)
	}
	return transfers, nil
}

// planBranches covers the branches that a worker made in a submodule, which no gitlink need name.
func (r Rescue) planBranches(ctx context.Context, transfer Transfer) ([]Transfer, error) {
	if !r.Final {
		return nil, nil
	}
	tips, err := transfer.From.git("rev-parse", "--branches").Lines(ctx)
	if err != nil {
		return nil, err
	}
	var transfers []Transfer
	for _, tip := range tips {
		transfer.Link.Commit = tip
		elsewhere, err := transfer.keptElsewhere(ctx)
		if err != nil {
			return nil, err
		}
		if !elsewhere {
			transfers = append(transfers, transfer)
		}
	}
	return transfers, nil
}

func (r Rescue) planInner(ctx context.Context, outer Transfer, doomed []Clone) ([]Transfer, error) {
	others := slices.DeleteFunc(slices.Clone(doomed), func(clone Clone) bool { return clone == outer.From })
	if len(others) == 0 {
		return nil, nil
	}
	fresh, rest, err := outer.From.Inner(ctx, outer.Link.Commit)
	if err != nil {
		return nil, err
	}
	return r.plan(ctx, slices.Concat(fresh, rest), others, outer.To)
}

// holdersOf finds a clone for each of the links' commits that any of them has.
func holdersOf(ctx context.Context, links []Link, clones []Clone) (map[string]Clone, error) {
	if len(links) == 0 {
		return nil, nil
	}
	var commits []string
	for _, link := range links {
		commits = append(commits, link.Commit)
	}
	holders := map[string]Clone{}
	for _, clone := range clones {
		held, err := clone.held(ctx, commits...)
		if err != nil {
			return nil, err
		}
		for _, commit := range held {
			holders[commit] = clone
		}
	}
	return holders, nil
}

// receiver returns the user's submodule, or a place of ours for a nested repository.
func (r Rescue) receiver(parent Clone, link Link) Clone {
	own := parent.Sub(link)
	if own.GitDir != "" {
		return own
	}
	name := url.PathEscape(strings.TrimSuffix(link.Path, ".git")) + ".git"
	return Clone{GitDir: filepath.Join(r.Repo.CommonDir, "deckent", "rescued", name)}
}

// keptElsewhere reports whether the commit outlives the clone that it would be copied from.
func (t Transfer) keptElsewhere(ctx context.Context) (bool, error) {
	switch {
	case t.To.Exists():
		return t.To.reaches(ctx, t.Link.Commit, "--glob=refs/*")
	case t.Link.Name == "":
		return false, nil // nothing tells where else a nested repository could be had
	}
	return t.From.reaches(ctx, t.Link.Commit, "--remotes")
}
