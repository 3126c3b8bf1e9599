package review_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

func TestLandedOn(t *testing.T) {
	const (
		edit   = `edit() { sed "$1" a >a.new; mv a.new a; git commit -qam Edit; }; `
		squash = "git merge --squash task; git commit -m Squash; "
	)
	for name, c := range map[string]struct {
		script string
		landed bool
	}{
		"untouched":                 {"true", false},
		"merge":                     {"git merge --no-edit task", true},
		"rebase":                    {"git cherry-pick ..task", true},
		"squash":                    {squash, true},
		"squash after nearby edits": {"edit s/3/three/; " + squash, true},
		"squash, then edited":       {squash + "edit s/one/uno/", true},
		"squash, then reverted":     {squash + "git revert --no-edit HEAD", true},
		"squash after a rename":     {"git mv a moved; git commit -m Move; " + squash + "echo x >moved; git commit -am Edit", true},
		"partly picked":             {"git cherry-pick task^", false},
		"commits after the squash":  {squash + "git switch task; edit s/5/five/", false},
		"other indentation":         {"edit 's/1/  one/'; git cherry-pick task", false},
		"a driver that drops work":  {"git config merge.ours.driver true; echo 'a merge=ours' >.git/info/attributes; edit s/1/uno/; git cherry-pick task", false},
		"empty work":                {"git branch -f task HEAD^", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testrepo.New(t, "a", "1\n2\n3\n4\n5\n")
			base := r.Git("rev-parse", "HEAD")
			r.Git("switch", "-c", "task")
			r.Commit("One", "a", "one\n2\n3\n4\n5\n")
			r.Commit("Two", "b", "b\n")
			r.Git("switch", "main")
			r.Commit("Theirs", "c", "c\n")
			cmd := exec.Command("sh", "-ec", edit+c.script)
			cmd.Dir = r.Dir
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)

			repo, err := gitops.Open(t.Context(), r.Dir)
			require.NoError(t, err)
			work := state.Work{Base: base, Head: r.Git("rev-parse", "task"), Tree: r.Git("rev-parse", "task^{tree}")}
			landed, err := (&review.Reviewer{Repo: repo}).LandedOn(t.Context(), work, r.Git("rev-parse", "main"))
			require.NoError(t, err)
			require.Equal(t, c.landed, landed)
		})
	}
}
