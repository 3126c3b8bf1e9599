package submodule

import (
	"context"
	"net/url"
	"path"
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

// Rescued is what a rescue did.
type Rescued struct {
	// Places lists the repositories that gained commits.
	Places []string
	// Refs lists the branches, tags and stashes whose names go with the folders.
	Refs []LostRef
}

// rescuePlan is what to copy, and which names are lost all the same.
type rescuePlan struct {
	transfers []Transfer
	refs      []LostRef
}

func (p *rescuePlan) add(more rescuePlan) {
	p.transfers = append(p.transfers, more.transfers...)
	p.refs = append(p.refs, more.refs...)
}

// From copies out of the repositories below the folders each commit that the
// history names and the user's own submodule lacks.
func (r Rescue) From(ctx context.Context, folders ...string) (Rescued, error) {
	toDelete := clonesBelow(folders)
	if len(toDelete) == 0 {
		return Rescued{}, nil
	}
	links, err := r.named(ctx)
	if err != nil {
		return Rescued{}, err
	}
	plan, err := r.plan(ctx, links, toDelete, Own(r.Repo, r.Home)[0], "")
	if err != nil {
		return Rescued{}, err
	}
	var places []string
	for _, transfer := range plan.transfers {
		if err := transfer.Run(ctx); err != nil {
			return Rescued{}, err
		}
		places = append(places, transfer.To.Place())
	}
	slices.Sort(places)
	return Rescued{Places: slices.Compact(places), Refs: plan.refs}, nil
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
	// What a clean saved becomes a branch again at a restore, so it counts too.
	saved, err := top.Introduced(ctx, append(notBefore, "--glob=refs/deckent/tasks/*", "--not", "--branches")...)
	if err != nil {
		return nil, err
	}
	// A nested repository counts only if it was committed: a snapshot has every stray clone.
	saved = slices.DeleteFunc(saved, func(link Link) bool { return link.Name == "" })
	committed, err := top.Introduced(ctx, append(notBefore,
		"--glob=refs/deckent/tasks/*/recovery/branch", "--glob=refs/deckent/tasks/*/recovery/head", "--not", "--branches")...)
	return slices.Concat(links, saved, committed), err
}

// plan works out what to copy into parent's submodules, and into theirs in
// turn. The folder is where parent lies, seen from the top.
func (r Rescue) plan(ctx context.Context, links []Link, toDelete []Clone, parent Clone, folder string) (plan rescuePlan, err error) {
	holders, err := holdersOf(ctx, links, toDelete)
	if err != nil {
		return plan, err
	}
	refsPlanned := map[Clone]bool{}
	for _, link := range links {
		if len(holders[link.Commit]) == 0 {
			continue
		}
		transfer := Transfer{Link: link, From: likeliest(holders[link.Commit], link), To: r.receiver(parent, link)}
		place := path.Join(folder, link.Path)
		inner, err := r.planInner(ctx, transfer, toDelete, place)
		if err != nil {
			return plan, err
		}
		elsewhere, err := transfer.keptElsewhere(ctx)
		if err != nil {
			return plan, err
		}
		neededForInner := len(inner.transfers) > 0 && !transfer.To.Exists()
		if !elsewhere || neededForInner {
			plan.transfers = append(plan.transfers, transfer)
		}
		plan.add(inner)

		if !r.Final || refsPlanned[transfer.From] {
			continue
		}
		refsPlanned[transfer.From] = true
		refs, err := planRefs(ctx, transfer, place)
		if err != nil {
			return plan, err
		}
		plan.add(refs)
	}
	return plan, nil
}

func (r Rescue) planInner(ctx context.Context, outer Transfer, toDelete []Clone, folder string) (rescuePlan, error) {
	others := slices.DeleteFunc(slices.Clone(toDelete), func(clone Clone) bool { return clone == outer.From })
	if len(others) == 0 {
		return rescuePlan{}, nil
	}
	fresh, rest, err := outer.From.Inner(ctx, outer.Link.Commit)
	if err != nil {
		return rescuePlan{}, err
	}
	return r.plan(ctx, slices.Concat(fresh, rest), others, outer.To, folder)
}

// holdersOf finds, for each of the links' commits, the clones that have it.
func holdersOf(ctx context.Context, links []Link, clones []Clone) (map[string][]Clone, error) {
	if len(links) == 0 {
		return nil, nil
	}
	var commits []string
	for _, link := range links {
		commits = append(commits, link.Commit)
	}
	holders := map[string][]Clone{}
	for _, clone := range clones {
		held, err := clone.held(ctx, commits...)
		if err != nil {
			return nil, err
		}
		for _, commit := range held {
			holders[commit] = append(holders[commit], clone)
		}
	}
	return holders, nil
}

// likeliest picks the link's own clone, since two submodules may be clones of one project.
func likeliest(holders []Clone, link Link) Clone {
	for _, clone := range holders {
		gitDir := filepath.ToSlash(clone.GitDir)
		if strings.HasSuffix(gitDir, "/modules/"+link.Name) || strings.HasSuffix(gitDir, "/"+link.Path+"/.git") {
			return clone
		}
	}
	return holders[0]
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

// Find returns the repository in which a rescue has put a link's commit, or "" if none did.
func (r Rescue) Find(ctx context.Context, link Link) (place string, err error) {
	receiver := r.receiver(Own(r.Repo, r.Home)[0], link)
	has, err := receiver.Has(ctx, link.Commit)
	if !has {
		return "", err
	}
	return receiver.Place(), nil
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
