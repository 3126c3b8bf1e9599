package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// stack publishes a task on the branch one, and one that is built on it on the branch two.
func (m *team) stack() (parent, child *member) {
	parent = m.task(nil, "f", lines("a 2 3 4 5 6 7 8 9"))
	child = m.task(parent, "f", lines("a 2 3 4 b 6 7 8 9"))
	m.publish("one", parent)
	m.publish("two", child)
	return parent, child
}

func TestMoveAfterSquash(t *testing.T) {
	m := newTeam(t)
	_, child := m.stack()
	top := m.task(child, "z", "z\n")
	m.publish("three", top)
	_, err := m.tryMove("two", "")
	require.ErrorContains(t, err, "main lacks the work of one")

	m.colleagueCommits("two", "theirs", "t\n")
	m.takeIn("two")
	m.colleagueCommits("one", "f", lines("fixed 2 3 4 5 6 7 8 9"))
	m.takeIn("one")
	m.squash("one")
	m.Repo.Commit("Not pushed", "local", "l\n")
	_, err = m.Clean(t.Context(), nil, runner.CleanOptions{})
	require.NoError(t, err)

	changes := m.move("two", "")
	require.Len(t, changes, 2)
	assert.NotEmpty(t, m.Git("for-each-ref", "--points-at", changes[0].Before))
	assert.Regexp(t, `\AColleague Theirs\n.* Change f\z`, m.Git("log", "--format=%an %s", "origin/main..two"))
	assert.Equal(t, lines("fixed 2 3 4 b 6 7 8 9"), top.Read("f"))
	m.assertShows("f: -5 +b theirs: +t", "origin/main", "two", child)
	m.assertShows("z: +z", "two", "three", top)
	for _, again := range m.move("two", "") {
		assert.Equal(t, again.Before, again.After)
	}

	// A true merge needs no rewrite.
	m.colleague("main", func(clone testrepo.Repo) { clone.Git("merge", "-q", "--no-ff", "--no-edit", "two") })
	last := m.move("three", "")[0]
	assert.Equal(t, runner.BranchChange{Branch: "three", Before: last.Before, After: last.Before}, last)
	m.squash("three")
	m.assertCleansAll()
}

func TestRoundAfterParentIsRebased(t *testing.T) {
	m := newTeam(t)
	_, child := m.stack()
	m.colleagueCommits("main", "newer", "main\n")
	m.colleague("two", func(clone testrepo.Repo) { clone.Git("merge", "-q", "--no-edit", "main") })
	m.takeIn("two")
	m.colleague("one", func(clone testrepo.Repo) { clone.Git("rebase", "-q", "main") })
	m.takeIn("one")
	m.publish("two", child)
	m.assertShows("f: -5 +b", "one", "two", child)
}

func TestMoveWithConflict(t *testing.T) {
	m := newTeam(t)
	_, child := m.stack()
	m.colleagueCommits("two", "f", lines("a 2 3 4 c 6 7 8 9"))
	m.colleagueCommits("two", "f", lines("a 2 3 4 c 6 theirs 8 9"))
	m.takeIn("two")
	m.squash("one")
	m.colleagueCommits("main", "f", lines("a 2 3 4 m 6 7 8 9"))

	before := m.everything(child)
	_, err := m.tryMove("two", "")
	require.ErrorContains(t, err, "conflicts with its new base in f")
	assert.Equal(t, before, m.everything(child))

	_, err = m.Update(t.Context(), child.id, true)
	require.NoError(t, err)
	child.Write("f", lines("a 2 3 4 mc 6 theirs 8 9"))
	m.colleagueCommits("main", "f", lines("a 2 3 4 m 6 7 8 later"))
	_, err = m.MoveBranch(t.Context(), runner.MoveOptions{Branch: "two", Unattended: true})
	require.ErrorContains(t, err, "not a plain DONE")
	m.move("two", "")
	m.assertShows("f: -m +mc -7 +theirs", "origin/main", "two", child)
	assert.Regexp(t, `\AColleague\nColleague\n.*\z`, m.Git("log", "--format=%an", "origin/main..two"))
	assert.Regexp(t, `Colleague .* theirs`, m.Git("blame", "two", "f"))
}

func TestMoveIsChecked(t *testing.T) {
	t.Setenv("DECKENT_TRUST", "1")
	m := newTeam(t, "deckent.toml", "[checks]\ntest = 'test ! -e strict || test -e fix || ! grep -q b f'\n")
	_, child := m.stack()
	m.colleagueCommits("main", "strict", "s\n")
	m.colleague("main", func(clone testrepo.Repo) { clone.Git("cherry-pick", "one") })
	_, err := m.tryMove("two", "")
	require.ErrorContains(t, err, "breaks these checks: test")
	assert.Equal(t, m.known["two"], m.Git("rev-parse", "two"))

	_, err = m.Update(t.Context(), child.id, false)
	require.NoError(t, err)
	child.Write("fix", "f\n")
	_, err = m.Store.EditTask(child.id, func(task *state.Task) { task.Title = "Fixes #1 for @ann" })
	require.NoError(t, err)
	_, err = m.tryMove("two", "")
	require.NoError(t, err)
	assert.Equal(t, "Fixes ref. #1 for @ ann", m.Git("log", "-1", "--format=%s", "two"))

	// A colleague goes on from the old tip before the new one is pushed.
	m.colleagueCommits("two", "theirs", "t\n")
	m.takeIn("two")
	m.assertShows("f: -5 +b fix: +f theirs: +t", "origin/main", "two", child)
}

func TestMoveOntoBranchBeneath(t *testing.T) {
	m := newTeam(t)
	parent, child := m.stack()
	top := m.task(child, "z", "z\n")
	m.publish("three", top)
	m.colleague("one", func(clone testrepo.Repo) {
		clone.Git("merge", "-q", "--squash", "two")
		clone.Git("commit", "-qm", "Squashed")
	})
	m.takeIn("one")
	m.move("three", "one")
	m.assertShows("f: -1 +a -5 +b", "origin/main", "one", parent)
	m.assertShows("z: +z", "one", "three", top)
}

func TestMoveStopsAtConflictAbove(t *testing.T) {
	m := newTeam(t)
	_, child := m.stack()
	top := m.task(child, "f", lines("a 2 3 4 b 6 7 8 z"))
	top.Commit("Top")
	m.publish("three", top)
	m.colleagueCommits("main", "f", lines("1 2 3 4 5 6 7 8 m"))
	m.squash("one")

	changes, err := m.tryMove("two", "")
	require.ErrorContains(t, err, "three has not moved")
	require.Len(t, changes, 1)
	_, err = m.Update(t.Context(), top.id, true)
	require.NoError(t, err)
	top.Write("f", lines("a 2 3 4 b 6 7 8 mz"))
	m.move("three", "two")
	m.assertShows("f: -m +mz", "two", "three", top)
}
