package executor

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/state"
)

func TestOnlyTheRunsVariablesTravel(t *testing.T) {
	t.Setenv("CLOUD_TOKEN", "decoy")
	t.Setenv("DECKENT_TRUST", "1")
	t.Setenv("DECKENT_TASK_ID", "001-001")
	env := append(gitops.Environ(), "DECKENT_TASK_ID=001-001", "DECKENT_PORT=20000",
		"GIT_CEILING_DIRECTORIES=/home/me", "DECKENT_RESULT_FILE=/home/me/result.json")
	assert.Equal(t, []string{"DECKENT_TASK_ID=001-001", "DECKENT_PORT=20000", "DECKENT_RESULT_FILE=" + ResultFile}, ofTheRun(env))
}

func TestAContainerThatIsTakenAwayBeforeItRunsIsLost(t *testing.T) {
	err := asFailure(t.Context(), "box", &engine.Problem{Cause: engine.TakenAway, Message: "its pod was deleted"})
	assert.Equal(t, &state.Failure{Kind: state.FailureLost, Message: "the container was lost: its pod was deleted"}, err)
}

func TestLocalFoldersBecomeTheContainers(t *testing.T) {
	worktree := t.TempDir()
	c := newContainer(t.Context(), Place{Task: &state.Task{Path: worktree}}, record{Role: roleWorker})
	for local, want := range map[string]string{
		worktree:                          Dir,
		filepath.Join(worktree, "a", "b"): Dir + "/a/b",
		worktree + "-other":               Dir,
		"":                                Dir,
		engine.Root + "/report":           engine.Root + "/report",
	} {
		assert.Equal(t, want, c.dirFor(local), local)
	}
}

func TestSecretsAreMaskedWithoutBreakingJSON(t *testing.T) {
	secrets := []string{"1", "true", "1700000000000", Dir, "decoy-0123456789", "two\nlines & \"quotes\""}
	got := withoutSecrets([]byte(`{"at":1700000000000,"ok":true,"cwd":"/tmp/deckent/work","out":"decoy-0123456789 two\nlines & \"quotes\""}`), secrets)
	assert.JSONEq(t, `{"at":1700000000000,"ok":true,"cwd":"/tmp/deckent/work","out":"[redacted] [redacted]"}`, string(got))
}

// abandon leaves the record of a container that has work of task 001-001 in it, on a machine that has lost its kubectl.
func abandon(t *testing.T, expires time.Time) (*state.Store, record) {
	const task = "001-001"
	store, err := state.OpenStore(t.TempDir())
	require.NoError(t, err)
	t.Setenv("PATH", t.TempDir())
	left := record{Name: newName(task, roleWorker), Address: engine.Address{Program: kubectl}, Task: task, Role: roleWorker, HasWork: true, Expires: expires}
	require.NoError(t, left.save(store))
	return store, left
}

func TestWorkOutOfReachStaysOnRecordUntilItIsGivenUp(t *testing.T) {
	store, _ := abandon(t, time.Now().Add(time.Hour))
	assert.False(t, Uncollected(store, "001-002"))
	require.NoError(t, Recover(t.Context(), nil, store, "", "001-002", nil))

	assert.ErrorContains(t, Recover(t.Context(), nil, store, "", "", nil), "git deckent clean 001-001 --discard")
	assert.True(t, Uncollected(store, "001-001"))

	require.Error(t, Discard(t.Context(), store, "001-001"))
	assert.False(t, Uncollected(store, "001-001"))
	assert.ErrorContains(t, Recover(t.Context(), nil, store, "", "", nil), "could not be deleted yet")
}

func TestAContainerWithAnOwnerIsLeftAlone(t *testing.T) {
	store, left := abandon(t, time.Now().Add(time.Hour))
	lock, err := store.Lock(t.Context(), left.lockName())
	require.NoError(t, err)
	assert.False(t, Uncollected(store, "001-001"))
	require.NoError(t, Discard(t.Context(), store, "001-001"))
	lock.Release()
	assert.True(t, Uncollected(store, "001-001"))
}

func TestARecordEndsAfterItsContainerMustHave(t *testing.T) {
	store, _ := abandon(t, time.Now().Add(-2*time.Hour))
	var warnings []string
	require.NoError(t, Recover(t.Context(), nil, store, "", "", func(text string) { warnings = append(warnings, text) }))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "the time for which it was kept is over")
	assert.False(t, Uncollected(store, "001-001"))
	locks, err := os.ReadDir(store.Path("flocks"))
	require.NoError(t, err)
	assert.Empty(t, locks)
}

func TestADamagedRecordMayHaveWork(t *testing.T) {
	store, left := abandon(t, time.Time{})
	require.NoError(t, os.WriteFile(store.Path(recordFolder, left.file()), []byte("{"), 0o600))
	assert.True(t, Uncollected(store, "001-001"))
	assert.False(t, Uncollected(store, "001-002"))
	assert.ErrorContains(t, Recover(t.Context(), nil, store, "", "", nil), "is damaged")
}
