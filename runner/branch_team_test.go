package runner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// team is a user's repository, and the colleague's clone that is its origin.
type team struct {
	testrepo.Repo
	*runner.Runner
	t      *testing.T
	origin testrepo.Repo
	// known has, for each branch, where it was last pushed or taken in.
	known map[string]string
}

// lines makes a file with a line for each word.
func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func newTeam(t *testing.T, files ...string) *team {
	testrepo.SkipIfShort(t)
	repo := testrepo.New(t, append(files, "f", lines("1 2 3 4 5 6 7 8 9"))...)
	origin := repo.At(t.TempDir())
	repo.Git("clone", "-q", ".", origin.Dir)
	origin.Git("config", "user.name", "Colleague")
	origin.Git("switch", "-q", "--detach")
	repo.Git("remote", "add", "origin", origin.Dir)
	repo.Git("fetch", "-q")
	repo.Git("branch", "-qu", "origin/main")
	r, err := runner.Open(t.Context(), repo.Dir, runner.Options{})
	require.NoError(t, err)
	return &team{Repo: repo, Runner: r, t: t, origin: origin, known: map[string]string{}}
}

// member is a task, with its worktree.
type member struct {
	testrepo.Repo
	id state.TaskID
}

func (m *team) task(after *member, files ...string) *member {
	var origin runner.Origin
	if after != nil {
		origin.After = []state.TaskID{after.id}
	}
	task, err := m.New(m.t.Context(), state.Brief{Title: "Change " + files[0]}, origin)
	require.NoError(m.t, err)
	worktree := m.At(task.Path)
	worktree.Write(files...)
	return &member{Repo: worktree, id: task.ID}
}

func (m *team) land(branch string, tasks ...*member) error {
	var names []string
	for _, task := range tasks {
		names = append(names, string(task.id))
	}
	_, err := m.Land(m.t.Context(), names, runner.LandOptions{Branch: branch})
	return err
}

// publish lands and pushes, without force.
func (m *team) publish(branch string, tasks ...*member) {
	m.t.Helper()
	require.NoError(m.t, m.land(branch, tasks...))
	m.Git("push", "-q", "origin", branch)
	m.known[branch] = m.Git("rev-parse", branch)
}

// colleague works on a branch of the origin, and the user then fetches.
func (m *team) colleague(branch string, work func(testrepo.Repo)) {
	m.origin.Git("switch", "-q", branch)
	work(m.origin)
	m.origin.Git("switch", "-q", "--detach")
	m.Git("fetch", "-q")
}

func (m *team) colleagueCommits(branch string, files ...string) {
	m.colleague(branch, func(clone testrepo.Repo) { clone.Commit("Theirs", files...) })
}

func (m *team) squash(branch string) {
	m.colleague("main", func(clone testrepo.Repo) {
		clone.Git("merge", "-q", "--squash", branch)
		clone.Git("commit", "-qm", "Squashed")
	})
}

func (m *team) tryTakeIn(branch string, resolve bool) (*runner.BranchChange, error) {
	pushed := m.Git("rev-parse", "origin/"+branch)
	return m.TakeIn(m.t.Context(), runner.TakeInOptions{Branch: branch, Commit: pushed, Known: m.known[branch], Resolve: resolve})
}

// takeIn does it twice, as after a kill before the caller has noted the commit. The second time must change nothing.
func (m *team) takeIn(branch string) *runner.BranchChange {
	m.t.Helper()
	change, err := m.tryTakeIn(branch, true)
	require.NoError(m.t, err)
	again, err := m.tryTakeIn(branch, true)
	require.NoError(m.t, err)
	assert.Equal(m.t, change.After, again.After)
	assert.Empty(m.t, again.Tasks)
	m.known[branch] = m.Git("rev-parse", "origin/"+branch)
	return change
}

func (m *team) tryMove(branch, on string) ([]runner.BranchChange, error) {
	return m.MoveBranch(m.t.Context(), runner.MoveOptions{Branch: branch, On: on})
}

func (m *team) move(branch, on string) []runner.BranchChange {
	m.t.Helper()
	changes, err := m.tryMove(branch, on)
	require.NoError(m.t, err)
	for _, change := range changes {
		m.Git("push", "-q", "--force-with-lease", "origin", change.Branch)
		m.known[change.Branch] = change.After
	}
	return changes
}

// diff lists the lines that plain git finds added and removed, each after its file's name.
func (m *team) diff(revisions ...string) string {
	var found []string
	for line := range strings.SplitSeq(m.Git(append([]string{"diff", "-U0"}, revisions...)...), "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git"):
			found = append(found, line[strings.LastIndex(line, " b/")+3:]+":")
		case strings.HasPrefix(line, "+++"), strings.HasPrefix(line, "---"):
		case strings.HasPrefix(line, "+"), strings.HasPrefix(line, "-"):
			found = append(found, line)
		}
	}
	return strings.Join(found, " ")
}

// review is diff for a task's review.
func (m *team) review(task *member) string {
	record, err := m.Store.Task(task.id)
	require.NoError(m.t, err)
	look, err := m.Reviewer.Look(m.t.Context(), record)
	require.NoError(m.t, err)
	return m.diff(look.Base, look.Tree)
}

// assertShows requires a pull request and its task's review to show the same lines, with nothing left to publish.
func (m *team) assertShows(want, base, branch string, task *member) {
	m.t.Helper()
	assert.Equal(m.t, want, m.diff(base+"..."+branch))
	assert.Equal(m.t, want, m.review(task))
	before := m.Git("rev-parse", branch)
	require.NoError(m.t, m.land(branch, task))
	assert.Equal(m.t, before, m.Git("rev-parse", branch))
}

// assertCleansAll requires a plain clean to leave no task, and no branch but main.
func (m *team) assertCleansAll() {
	m.t.Helper()
	cleanup, err := m.Clean(m.t.Context(), nil, runner.CleanOptions{})
	require.NoError(m.t, err)
	assert.Empty(m.t, cleanup.Kept)
	assert.Equal(m.t, "main", m.Git("branch", "--format=%(refname:short)"))
}

// everything names all that a refusal must leave alone.
func (m *team) everything(task *member) string {
	return m.Git("for-each-ref", "refs/heads") + task.Git("status", "--porcelain") + m.review(task)
}
