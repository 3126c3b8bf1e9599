package state

import (
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	return &Store{dir: t.TempDir()}
}

func TestParseTaskID(t *testing.T) {
	for _, text := range []string{"006-001", "6-1", " 6-01\r\n", "TASK-006-001", "agentdeck/task-006-001"} {
		id, ok := ParseTaskID(text)
		assert.True(t, ok, text)
		assert.Equal(t, TaskID("006-001"), id, text)
	}
	for _, text := range []string{"", "6", "6-", "-1", "6--1", "6-1-2", "../6-1", "99999999999-1"} {
		_, ok := ParseTaskID(text)
		assert.False(t, ok, text)
	}
	assert.Negative(t, NewTaskID(999, 2).Compare(NewTaskID(1000, 1)))
}

func TestEveryStateCanEndCleaned(t *testing.T) {
	for start := range moves {
		reached := map[State]bool{}
		var visit func(State)
		visit = func(from State) {
			require.Contains(t, moves, from)
			if !reached[from] {
				reached[from] = true
				for _, next := range moves[from] {
					visit(next)
				}
			}
		}
		visit(start)
		assert.True(t, reached[Cleaned], start)
		if start.Active() || start.Waiting() {
			assert.False(t, start.CanBecome(Cleaned), start)
			assert.False(t, start.CanBecome(Done), start)
		}
	}
}

func TestForbiddenMoveWritesNothing(t *testing.T) {
	store := newStore(t)
	require.NoError(t, store.CreateTask(&Task{ID: "000-001", State: Running}))
	_, err := store.EditTask("000-001", func(task *Task) {
		task.State = Cleaned
		task.Title = "changed"
	})
	require.ErrorContains(t, err, "is RUNNING, so it cannot become CLEANED")
	task, err := store.Task("000-001")
	require.NoError(t, err)
	assert.Equal(t, StatusExecuting, task.Status)
	assert.Empty(t, task.Title)
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	store := newStore(t)
	require.NoError(t, store.CreateTask(&Task{ID: "001-001", State: Todo}))
	var writers sync.WaitGroup
	var want []TaskID
	for i := range 16 {
		want = append(want, NewTaskID(0, i+1))
		writers.Go(func() {
			id, err := store.NextTaskID()
			assert.NoError(t, err)
			_, err = store.EditTask("001-001", func(task *Task) { task.BlockedBy = append(task.BlockedBy, id) })
			assert.NoError(t, err)
		})
	}
	writers.Wait()
	task, err := store.Task("001-001")
	require.NoError(t, err)
	assert.ElementsMatch(t, want, task.BlockedBy)
}

func TestEventLogTornAtAnyByte(t *testing.T) {
	store := newStore(t)
	add := func(text string) {
		log, err := store.OpenEvents("run")
		require.NoError(t, err)
		require.NoError(t, log.Append(EventOutput, EventParams{Text: text}))
		require.NoError(t, log.Close())
	}
	read := func() (texts []string) {
		_, err := store.ReadEvents("run", 0, func(event Event) error {
			texts = append(texts, event.Params.Text)
			assert.Len(t, texts, event.Sequence)
			return nil
		})
		require.NoError(t, err)
		return texts
	}
	add("whole")
	first, err := os.ReadFile(store.EventsPath("run"))
	require.NoError(t, err)
	add("torn, and longer than what follows")
	both, err := os.ReadFile(store.EventsPath("run"))
	require.NoError(t, err)
	for cut := len(first); cut < len(both); cut++ {
		require.NoError(t, os.WriteFile(store.EventsPath("run"), both[:cut], 0o600))
		require.Equal(t, []string{"whole"}, read())
		add("next")
		require.Equal(t, []string{"whole", "next"}, read())
	}
}

func TestLockHasOneHolder(t *testing.T) {
	store := newStore(t)
	assert.False(t, store.Held("a"))
	lock, err := store.Lock(t.Context(), "a")
	require.NoError(t, err)
	assert.True(t, store.Held("a"))
	assert.False(t, store.Held("b"))
	_, err = store.TryLock("a", 10*time.Millisecond)
	require.ErrorIs(t, err, ErrBusy)
	lock.Release()
	lock.Release()
	assert.False(t, store.Held("a"))
}

func TestFreeLockNeedsNoPatience(t *testing.T) {
	lock, err := newStore(t).TryLock("a", time.Nanosecond)
	require.NoError(t, err)
	lock.Release()
}
