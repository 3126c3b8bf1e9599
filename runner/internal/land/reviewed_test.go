package land

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

// No plan should ever trip the last guard, so it is given results made by hand.
func TestLastGuardRefusesWhatNoReviewShows(t *testing.T) {
	const long = "one\ntwo\nthree\nfour\nfive\n"
	user := testrepo.New(t, "theirs", "start\n", "old-name", long)
	repo, err := gitops.Open(t.Context(), user.Dir)
	require.NoError(t, err)
	base := user.Git("rev-parse", "HEAD")
	on := func(parent string, files ...string) string {
		user.Git("checkout", "-q", "--detach", parent)
		return user.Commit("Step", files...)
	}

	first := on(base, "first", "one thing\n")
	second := on(base, "second", "another\n")
	work := on(base, "shown", "task\n", "old-name", long+"six\n")
	firstLanding := on(base, "first", "one thing\n", "theirs", "user\n")
	secondLanding := on(firstLanding, "second", "another\n")
	user.Git("mv", "old-name", "new-name")
	tip := on(secondLanding, "theirs", "user again\n")

	task := &state.Task{Lineage: state.Lineage{Landed: []state.LandedWork{
		{Work: state.Work{Base: base, Tree: first}, Commit: firstLanding},
		{Work: state.Work{Base: base, Tree: second}, Commit: secondLanding},
	}}}
	looks := []*review.Look{{Task: task, Base: base, Tree: work, Head: work}}
	changing := func(path string) error {
		return CheckReviewed(t.Context(), repo, tip, on(tip, path, "changed\n"), looks)
	}

	require.NoError(t, changing("shown"))
	require.NoError(t, changing("new-name"), "the target has renamed a reviewed file")
	require.NoError(t, changing("second"), "it is in the last landing")
	require.ErrorContains(t, changing("first"), "would change first,", "it is only in an earlier landing")
	require.ErrorContains(t, changing("theirs"), "would change theirs,")
	require.ErrorContains(t, changing("unknown"), "would change unknown,")
}
