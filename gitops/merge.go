package gitops

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Merge is the result of a merge that touched no checkout.
type Merge struct {
	Tree      string   // holds conflict markers where there are Conflicts
	Conflicts []string // paths
}

// Clean reports whether the merge had no conflict.
func (m Merge) Clean() bool { return len(m.Conflicts) == 0 }

// Merge3 merges the step from base to theirs into ours. Each is a tree or a
// commit, and their history plays no part.
func (r *Repo) Merge3(ctx context.Context, base, ours, theirs string) (Merge, error) {
	trees, err := r.Trees(ctx, base, ours, theirs)
	if err != nil {
		return Merge{}, err
	}
	base, ours, theirs = trees[0], trees[1], trees[2]
	switch {
	case base == ours || ours == theirs:
		return Merge{Tree: theirs}, nil
	case base == theirs:
		return Merge{Tree: ours}, nil
	}

	// Git 2.39 takes the merge base from history alone, so give it one. Fixed
	// dates keep repeated merges from piling up new objects.
	wrap := func(tree string, parents ...string) (string, error) {
		return r.commitTree(tree, "Trial merge", parents...).
			Setenv("GIT_AUTHOR_DATE=@1000000000 +0000", "GIT_COMMITTER_DATE=@1000000000 +0000").Line(ctx)
	}
	if base, err = wrap(base); err != nil {
		return Merge{}, err
	}
	if ours, err = wrap(ours, base); err != nil {
		return Merge{}, err
	}
	if theirs, err = wrap(theirs, base); err != nil {
		return Merge{}, err
	}
	return r.MergeCommits(ctx, ours, theirs)
}

// MergeCommits merges two commits from the base that their history gives.
func (r *Repo) MergeCommits(ctx context.Context, ours, theirs string) (Merge, error) {
	config, err := r.Config(ctx)
	if err != nil {
		return Merge{}, err
	}
	merge := r.git("merge-tree", "--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z", ours, theirs).
		Config("merge.default=text", "merge.renames=true", "merge.renameLimit=7000", "merge.directoryRenames=false",
			"merge.renormalize=false", "merge.conflictStyle=merge", "diff.algorithm=histogram")
	// info/attributes can still name a driver, and one such as "ours" would
	// drop a side in silence. Make each report a conflict instead.
	for key := range config {
		if strings.HasPrefix(key, "merge.") && strings.HasSuffix(key, ".driver") {
			merge.Config(key + "=false")
		}
	}

	// Exit status 1 is also that of a bad revision, which prints no tree.
	records, err := merge.Records(ctx)
	if err != nil && (!gitcmd.SaidNo(err) || len(records) < 2) {
		return Merge{}, err
	}
	conflicts := slices.DeleteFunc(records[1:], func(path string) bool { return path == "" })
	for i, path := range conflicts {
		conflicts[i] = OwnPath(path)
	}
	slices.Sort(conflicts)
	return Merge{Tree: records[0], Conflicts: slices.Compact(conflicts)}, nil
}

var movedAside = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(~[0-9a-f]{40,64})+$`) })

// OwnPath returns the name that the user knows a merged file by. A file that is
// in a folder's way is in the merge's tree as FILE~COMMIT.
func OwnPath(path string) string { return movedAside().ReplaceAllString(path, "") }
