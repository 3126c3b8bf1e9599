package gitops_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

func open(t *testing.T, r testrepo.Repo) *gitops.Repo {
	t.Helper()
	repo, err := gitops.Open(t.Context(), r.Dir)
	require.NoError(t, err)
	return repo
}

// treeOf makes a tree of just these files, which no commit holds.
func treeOf(r testrepo.Repo, files ...string) string {
	r.Git("rm", "-rqf", "--ignore-unmatch", ".")
	r.Write(files...)
	r.Git("add", "-A")
	return r.Git("write-tree")
}

func TestMerge3(t *testing.T) {
	const text = "1\n2\n3\n4\n5\n6\n"
	first := strings.Replace(text, "1", "one", 1)
	last := strings.Replace(text, "6", "six", 1)
	both := "one\n2\n3\n4\n5\nsix\n"
	for name, c := range map[string]struct{ ours, theirs, want, conflicts []string }{
		"only ours":         {ours: []string{"a", first}, theirs: []string{"a", text}, want: []string{"a", first}},
		"only theirs":       {ours: []string{"a", text}, theirs: []string{"a", last}, want: []string{"a", last}},
		"different lines":   {ours: []string{"a", first}, theirs: []string{"a", last}, want: []string{"a", both}},
		"rename and edit":   {ours: []string{"b", text}, theirs: []string{"a", last}, want: []string{"b", last}},
		"one line":          {ours: []string{"a", first}, theirs: []string{"a", "x" + text}, conflicts: []string{"a"}},
		"text at one place": {ours: []string{"a", text + "x\n"}, theirs: []string{"a", text + "y\n"}, conflicts: []string{"a"}},
		"delete and edit":   {theirs: []string{"a", last}, conflicts: []string{"a"}},
		"file and folder":   {ours: []string{"a", first}, theirs: []string{"a/b", "x"}, conflicts: []string{"a"}},
		"binary, odd name":  {ours: []string{"é b", "\x00x"}, theirs: []string{"é b", "\x00y"}, conflicts: []string{"é b"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testrepo.New(t, "a", text)
			merged, err := open(t, r).Merge3(t.Context(), r.Git("rev-parse", "HEAD"), treeOf(r, c.ours...), treeOf(r, c.theirs...))
			require.NoError(t, err)
			require.ElementsMatch(t, c.conflicts, merged.Conflicts)
			if merged.Clean() {
				require.Equal(t, treeOf(r, c.want...), merged.Tree)
			}
		})
	}
}

func TestMerge3LetsNoDriverDropASide(t *testing.T) {
	for _, file := range []string{".gitattributes", ".git/info/attributes"} {
		r := testrepo.New(t, "a", "base\n", file, "a merge=ours\n")
		r.Git("config", "merge.ours.driver", "true")
		merged, err := open(t, r).Merge3(t.Context(), r.Git("rev-parse", "HEAD"), r.Commit("Ours", "a", "ours\n"), r.Commit("Theirs", "a", "theirs\n"))
		require.NoError(t, err)
		require.Equal(t, []string{"a"}, merged.Conflicts, file)
	}
}

func TestMergeOfAMissingCommitIsNoConflict(t *testing.T) {
	r := testrepo.New(t)
	_, err := open(t, r).MergeCommits(t.Context(), r.Git("rev-parse", "HEAD"), strings.Repeat("1", 40))
	require.Error(t, err)
}
