package runner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestTakeInKeepsBothSides(t *testing.T) {
	m := newTeam(t)
	task := m.task(nil, "f", lines("a 2 3 4 5 6 7 8 9"))
	task.Commit("Mine")
	m.publish("topic", task)

	// A suggestion, a merge of the target, an unpushed round and uncommitted work, all at once.
	m.colleagueCommits("main", "newer", "main\n")
	m.colleagueCommits("topic", "f", lines("b 2 3 4 5 6 7 8 9"), "theirs", "t\n")
	m.colleague("topic", func(clone testrepo.Repo) { clone.Git("merge", "-q", "--no-edit", "main") })
	task.Write("round", "r\n")
	require.NoError(t, m.land("topic", task))
	task.Write("dirty", "d\n")
	assert.Len(t, m.takeIn("topic").Commits, 2)
	assert.Equal(t, "main\n", task.Read("newer"))
	assert.Equal(t, "f: -1 +b round: +r theirs: +t", m.diff("origin/main...topic"))
	m.publish("topic", task)
	m.assertShows("dirty: +d f: -1 +b round: +r theirs: +t", "origin/main", "topic", task)

	// A round does not take back a colleague's commit unasked.
	m.colleagueCommits("topic", "more", "m\n")
	m.takeIn("topic")
	_, err := m.UndoUpdate(t.Context(), task.id)
	require.NoError(t, err)
	require.ErrorContains(t, m.land("topic", task), "from someone else, in more")
	task.Write("more", "m\n")
	m.squash("topic")
	m.assertCleansAll()
}

func TestTakeInWithConflict(t *testing.T) {
	m := newTeam(t)
	task := m.task(nil, "x", "first\n")
	m.publish("topic", task)
	m.colleagueCommits("topic", "x", "theirs\n")
	task.Write("x", "mine\n", "y", "y\n")
	require.NoError(t, m.land("topic", task))

	before := m.everything(task)
	_, err := m.tryTakeIn("topic", false)
	require.ErrorIs(t, err, runner.ErrTakeInConflict)
	assert.Equal(t, before, m.everything(task))

	assert.Equal(t, []string{"x"}, m.takeIn("topic").Tasks[0].Conflicts)
	assert.Regexp(t, "theirs\n=======\nmine\n", task.Read("x"))
	require.ErrorContains(t, m.land("topic", task), "unresolved conflicts")

	// To go back is not to choose the task's side.
	_, err = m.UndoUpdate(t.Context(), task.id)
	require.NoError(t, err)
	require.ErrorContains(t, m.land("topic", task), "conflicts with other work on topic")
	assert.Equal(t, []string{"x"}, m.takeIn("topic").Tasks[0].Conflicts)
	task.Write("x", "both\n")
	m.publish("topic", task)
	m.assertShows("x: +both y: +y", "origin/main", "topic", task)
}

func TestTakeInForcePush(t *testing.T) {
	m := newTeam(t)
	task := m.task(nil, "x", "x\n", "unwanted", "u\n")
	m.publish("topic", task)
	task.Write("y", "y\n")
	require.NoError(t, m.land("topic", task))
	m.colleagueCommits("main", "newer", "main\n")
	m.colleague("topic", func(clone testrepo.Repo) {
		clone.Git("rebase", "-q", "main")
		clone.Git("rm", "-q", "unwanted")
		clone.Git("commit", "-q", "--amend", "-m", "Tidied")
	})

	change := m.takeIn("topic")
	assert.NotEmpty(t, m.Git("for-each-ref", "--points-at", change.Before))
	m.publish("topic", task)
	m.assertShows("x: +x y: +y", "origin/main", "topic", task)
}

func TestTakeInResolvedMergeOfTarget(t *testing.T) {
	m := newTeam(t)
	task := m.task(nil, "f", lines("a 2 3 4 5 6 7 8 9"))
	m.publish("topic", task)
	task.Write("f", lines("a 2 3 4 5 6 7 8 z"))
	m.colleagueCommits("main", "f", lines("m 2 3 4 n 6 7 8 9"))
	m.colleague("topic", func(clone testrepo.Repo) {
		_, err := clone.Try("merge", "main")
		require.Error(t, err)
		clone.Commit("Merge main", "f", lines("am 2 3 4 n 6 7 8 9"))
	})

	assert.Empty(t, m.takeIn("topic").Tasks[0].Conflicts)
	m.publish("topic", task)
	m.assertShows("f: -m +am -9 +z", "origin/main", "topic", task)
}

func TestTakeInSharesOutAmongTasks(t *testing.T) {
	m := newTeam(t)
	first := m.task(nil, "f", lines("a 2 3 4 5 6 7 8 9"), "x", "x\n")
	onFirst := m.task(first, "x", "xx\n")
	last := m.task(nil, "f", lines("1 2 3 4 5 6 7 8 z"))
	m.publish("all", first, onFirst, last)
	m.colleagueCommits("main", "newer", "main\n")
	m.colleague("all", func(clone testrepo.Repo) {
		clone.Git("merge", "-q", "--no-edit", "main")
		clone.Commit("Theirs", "f", lines("b 2 3 4 5 6 7 8 z"), "x", "xxx\n", "new", "n\n")
	})

	tip := m.takeIn("all").After
	assert.Equal(t, "f: -1 +b x: +x", m.review(first))
	assert.Equal(t, "x: -x +xxx", m.review(onFirst))
	assert.Equal(t, "f: -9 +z new: +n", m.review(last))
	m.publish("all", first, onFirst, last)
	assert.Equal(t, tip, m.known["all"])

	// The target never has the first task's x.
	m.squash("all")
	m.assertCleansAll()
}

func TestTakeInAfterJoiningByHand(t *testing.T) {
	m := newTeam(t)
	task := m.task(nil, "x", "first\n")
	m.publish("topic", task)
	m.colleagueCommits("topic", "x", "theirs\n")
	m.Git("switch", "-q", "topic")
	m.Repo.Commit("By hand", "x", "mine\n")
	_, err := m.tryTakeIn("topic", true)
	require.ErrorContains(t, err, "cannot be joined")

	_, err = m.Try("merge", "origin/topic")
	require.Error(t, err)
	m.Repo.Commit("Joined", "x", "both\n")
	m.takeIn("topic")
	m.assertShows("x: +both", "origin/main", "topic", task)
}
