package worker_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/worker"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) { testrepo.Main(m) }

func twoWorkers(t *testing.T) (a, b *worker.Worker) {
	store, remove := twoTasks()
	t.Cleanup(remove)
	a = &worker.Worker{Store: store, Task: "006-001"}
	b = &worker.Worker{Store: store, Task: "006-002"}
	for _, w := range []*worker.Worker{a, b} {
		_, err := worker.Claim(store, w.Task, "")
		require.NoError(t, err)
	}
	return a, b
}

func TestEachPathHasItsOwnLock(t *testing.T) {
	a, _ := twoWorkers(t)
	long := strings.Repeat("földer/", 80)
	files := []string{"a/b", "a__b", "a_/b", "a/_b", "a___b", "a%5F%5Fb", "a_b", "a..b", "a:b", long + "x", long + "y"}
	_, err := a.Lock(t.Context(), 0, files...)
	require.NoError(t, err)
	for _, file := range files {
		require.Equal(t, file, a.Store.FileLock(file).FilePath)
	}
	require.FileExists(t, a.Store.Path("locks", "a__b.lock"))
	require.FileExists(t, a.Store.Path("locks", "a_b.lock"))
	for _, file := range []string{"", ".", "..", "a/../../b", "/b"} {
		_, err := a.Lock(t.Context(), 0, file)
		require.ErrorContains(t, err, "not a file inside the repository")
	}
}

func TestLocksBelongToTheirHolder(t *testing.T) {
	a, b := twoWorkers(t)
	first, err := a.Lock(t.Context(), 0, "src/a")
	require.NoError(t, err)
	again, err := a.Lock(t.Context(), 0, `./src\x/../a`)
	require.NoError(t, err)
	require.Equal(t, first, again)

	_, err = b.Lock(t.Context(), time.Millisecond, "free", "src/a")
	require.Equal(t, &state.LockError{Holder: first[0]}, err)
	require.Nil(t, b.Store.FileLock("free"))
	_, err = b.Unlock(t.Context(), "src/a")
	require.ErrorIs(t, err, state.ErrBusy)
	released, err := b.UnlockAll(t.Context())
	require.NoError(t, err)
	require.Zero(t, released)
}

func TestLockOfATaskNotAtWorkIsTakenOver(t *testing.T) {
	for _, next := range []state.State{state.Cancelled, state.Running} { // running, but with no process
		a, b := twoWorkers(t)
		_, err := a.Lock(t.Context(), 0, "file")
		require.NoError(t, err)
		_, err = a.Store.EditTask(a.Task, func(t *state.Task) { t.State = next })
		require.NoError(t, err)
		_, err = b.Lock(t.Context(), 0, "file")
		require.NoError(t, err)
		require.Equal(t, b.Task, b.Store.FileLock("file").TaskID)
	}
}
