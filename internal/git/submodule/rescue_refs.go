package submodule

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// LostRef is a branch, tag or stash of a deleted clone. Its commit is kept, and its name is not.
type LostRef struct {
	// Path leads to the clone from the top, also through other submodules.
	Path string `json:"path"`
	Name string `json:"name"`
	ID   string `json:"id"`
	// Place is the repository that has the commit, or empty if only a remote does.
	Place string `json:"place"`
}

// refTarget is what a ref names. The two differ for an annotated tag.
type refTarget struct{ object, commit string }

// planRefs covers the branches, tags and stashes that a worker made in a
// submodule, which no gitlink need name.
func planRefs(ctx context.Context, transfer Transfer, path string) (plan rescuePlan, err error) {
	refs, err := transfer.refsOnlyInSource(ctx)
	if err != nil {
		return plan, err
	}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		target := refs[name]
		transfer.Link.Commit = target.commit
		isCommit, err := transfer.From.Has(ctx, target.commit)
		if err != nil {
			return plan, err
		}
		if !isCommit {
			continue // a tag can name a single file
		}
		elsewhere, err := transfer.keptElsewhere(ctx)
		if err != nil {
			return plan, err
		}
		if !elsewhere {
			plan.transfers = append(plan.transfers, transfer)
		}

		lost := LostRef{Path: path, Name: name, ID: target.object}
		if !elsewhere || transfer.To.Exists() {
			lost.Place = transfer.To.Place()
		}
		if lost.Place != "" && target.object != target.commit {
			transfer.Link.Commit = target.object // the tag's own message
			plan.transfers = append(plan.transfers, transfer)
		}
		if !strings.HasPrefix(name, KeptRefs) {
			plan.refs = append(plan.refs, lost)
		}
	}
	return plan, nil
}

// refsOnlyInSource returns the source's refs, without those that came with cloning it.
func (t Transfer) refsOnlyInSource(ctx context.Context) (map[string]refTarget, error) {
	source, err := t.From.refTargets(ctx)
	if err != nil {
		return nil, err
	}
	known, err := t.To.refTargets(ctx)
	if err != nil {
		return nil, err
	}
	own := maps.Clone(source)
	for name, target := range source {
		upstream := strings.Replace(name, "refs/heads/", "refs/remotes/origin/", 1)
		cloned := t.Link.Name != "" && upstream != name && source[upstream] == target
		if cloned || known[name] == target || strings.HasPrefix(name, "refs/remotes/") {
			delete(own, name)
		}
	}
	if t.To.Exists() || t.Link.Name == "" {
		return own, nil
	}
	// With no clone to compare, a tag in the remote's history is taken for the remote's.
	unpushed, err := t.From.git("rev-list", "--tags", "--not", "--remotes").Lines(ctx)
	maps.DeleteFunc(own, func(name string, target refTarget) bool {
		return strings.HasPrefix(name, "refs/tags/") && !slices.Contains(unpushed, target.commit)
	})
	return own, err
}

// refTargets returns the clone's refs by name, with each entry of the stash as one.
func (c Clone) refTargets(ctx context.Context) (map[string]refTarget, error) {
	refs := map[string]refTarget{}
	if !c.Exists() {
		return refs, nil
	}
	lines, err := c.git("show-ref", "--dereference").Lines(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	for _, line := range lines {
		id, name, _ := strings.Cut(line, " ")
		if tag, peeled := strings.CutSuffix(name, "^{}"); peeled {
			refs[tag] = refTarget{object: refs[tag].object, commit: id}
		} else {
			refs[name] = refTarget{object: id, commit: id}
		}
	}
	if _, stashed := refs["refs/stash"]; !stashed {
		return refs, nil
	}
	stashes, err := c.git("rev-list", "--walk-reflogs", "refs/stash", "--").Lines(ctx)
	for i, id := range stashes {
		delete(refs, "refs/stash")
		refs[fmt.Sprintf("stash@{%d}", i)] = refTarget{object: id, commit: id}
	}
	return refs, err
}
