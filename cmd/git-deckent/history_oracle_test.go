//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// gitOracle answers questions about trees with plain git. It works in a scratch
// repository that borrows the user's objects, so it leaves no trace in theirs.
type gitOracle struct {
	playground
	merges map[mergeOf]gitMerge
}

// mergeOf names three trees: the step from start to work goes into target.
type mergeOf struct{ start, work, target string }

// gitMerge is what "git merge" made of it.
type gitMerge struct {
	tree       string   // empty after a conflict
	conflicted []string // paths
	changed    []string // after a conflict, the other paths that changed
}

func (m gitMerge) clean() bool { return m.tree != "" }

func newGitOracle(user playground) *gitOracle {
	o := &gitOracle{playground: user, merges: map[mergeOf]gitMerge{}}
	o.repo = filepath.Join(user.home, "scratch")
	o.gitIn(o.home, "init", "-q", "--template=", o.repo)
	testrepo.Repo{T: o.t, Dir: o.repo}.Write(".git/objects/info/alternates", filepath.Join(user.repo, ".git", "objects")+"\n")
	return o
}

// snapshot returns the tree of a checkout's files, committed or not.
func (o *gitOracle) snapshot(dir string) string {
	index := filepath.Join(o.home, "snapshot-index")
	aside := o.playground
	aside.env = append(slices.Clone(o.env), "GIT_INDEX_FILE="+index, "GIT_DIR="+filepath.Join(o.repo, ".git"), "GIT_WORK_TREE="+dir)
	aside.gitIn(dir, "add", "-A")
	tree := aside.gitIn(dir, "write-tree")
	require.NoError(o.t, os.Remove(index))
	return tree
}

func (o *gitOracle) merge(of mergeOf) gitMerge {
	// Where two of the trees are equal, there is no need to ask.
	if of.start == of.work || of.target == of.work {
		return gitMerge{tree: of.target}
	}
	if of.start == of.target {
		return gitMerge{tree: of.work}
	}
	if _, known := o.merges[of]; !known {
		o.merges[of] = o.runMerge(of)
	}
	return o.merges[of]
}

// runMerge makes up two commits with one parent, which forces git to start from it.
func (o *gitOracle) runMerge(of mergeOf) gitMerge {
	start := o.git("commit-tree", "-m", "Start", of.start)
	target := o.git("commit-tree", "-m", "Target", "-p", start, of.target)
	work := o.git("commit-tree", "-m", "Work", "-p", start, of.work)
	o.git("reset", "-q", "--hard", target)
	got := o.try(o.repo, "git", "merge", "-q", "--no-commit", work)
	if got.ok {
		return gitMerge{tree: o.git("write-tree")}
	}
	var merge gitMerge
	for line := range strings.Lines(o.git("diff", "--cached", "--no-renames", "--name-status")) {
		status, path, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if status == "U" {
			merge.conflicted = append(merge.conflicted, path)
		} else {
			merge.changed = append(merge.changed, path)
		}
	}
	require.NotEmpty(o.t, merge.conflicted, "git merge failed without a conflict:\n%s", got.stderr)
	return merge
}

// differing returns the paths that two trees do not have alike.
func (o *gitOracle) differing(one, other string) []string {
	return strings.Fields(o.git("diff-tree", "-r", "--name-only", one, other))
}

// contentOf returns the lines of a file, and its name as if that were one more.
// It finds the file under any name that a rename may have given it.
func (o *gitOracle) contentOf(tree, path string) map[string]bool {
	stem, _, _ := strings.Cut(path, ".")
	content := map[string]bool{}
	// This fails if there is no such file.
	found := o.try(o.repo, "git", "grep", "--text", "-e", "", tree, "--", stem+".*")
	for line := range strings.Lines(found.stdout) {
		name, text, _ := strings.Cut(strings.TrimPrefix(line, tree+":"), ":")
		content[name] = true
		for content[text] {
			text += " again" // so that each copy of a line counts
		}
		content[text] = true
	}
	return content
}

// changes returns the lines and the names that one tree adds to another or removes, each after its sign.
func (o *gitOracle) changes(from, to string) []string {
	var changes []string
	for line := range strings.Lines(o.git("diff", "--text", "--unified=0", "--find-renames", from, to)) {
		line = strings.TrimSuffix(line, "\n")
		if name, renamed := strings.CutPrefix(line, "rename to "); renamed {
			changes = append(changes, "+"+name)
		}
		isHeader := strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
		if !isHeader && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")) {
			changes = append(changes, line)
		}
	}
	return changes
}
