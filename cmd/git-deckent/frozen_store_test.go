//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/frozen"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// keptStore is a repository as a release left it, while some of its tasks ran.
type keptStore struct {
	repo string
	sh   shell
}

func unpackStore(t *testing.T) keptStore {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	sh := shellIn(t, filepath.Join(root, "home"), testrepo.PathWithoutAgents(t.TempDir()))
	sh(root, `tar -xzf "$1" --no-same-owner; for file in $(grep -rlIF @ROOT@ .); do
		sed "s|@ROOT@|$2|g" "$file" >filled; cat filled >"$file"; rm filled
	done`,
		frozen.Path(t, "format-1.tar.gz"), root)
	return keptStore{filepath.Join(root, "repo"), sh}
}

func TestFormat1IsReadWhole(t *testing.T) {
	t.Parallel()
	repo := unpackStore(t).repo
	states := map[state.State]bool{}
	for _, dir := range []string{repo, filepath.Join(repo, "..", "drafts")} {
		for _, task := range readWhole(t, dir) {
			states[task.State] = true
		}
	}
	assert.Len(t, states, 15)
}

// readWhole holds each record, as the store reads it, to its file.
func readWhole(t *testing.T, repo string) []*state.Task {
	store, err := state.OpenStore(filepath.Join(repo, ".git"))
	require.NoError(t, err)
	whole := func(path string, record any, err error) {
		require.NoError(t, err, path)
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		requireContains(t, record, stored, path)
	}

	tasks, err := store.AllTasks()
	require.NoError(t, err)
	for _, task := range tasks {
		whole(store.Path("tasks", task.ID.Name()+".json"), task, nil)
		if task.Evidence != nil {
			result, err := store.Result(task.ID)
			whole(store.Path("tasks", task.ID.Name()+".result"), result, err)
		}
		for _, run := range task.Runs {
			job, err := store.Job(run.ID)
			whole(store.RunPath(run.ID, "job.json"), job, err)
			log, err := os.ReadFile(store.EventsPath(run.ID))
			require.NoError(t, err)
			lines := strings.SplitAfter(string(log), "\n")
			end, err := store.ReadEvents(run.ID, 0, func(event state.Event) error {
				requireContains(t, event, []byte(lines[event.Sequence-1]), run.ID)
				return nil
			})
			require.NoError(t, err)
			assert.EqualValues(t, len(log), end)
		}
	}
	sprints, err := store.SprintIDs()
	require.NoError(t, err)
	require.NotEmpty(t, sprints)
	for _, id := range sprints {
		sprint, err := store.Sprint(id)
		whole(store.Path("sprints", id+".json"), sprint, err)
	}
	if _, err := os.Stat(store.Path("landings.json")); err == nil {
		landings, err := store.Landings()
		whole(store.Path("landings.json"), landings, err)
	}
	return tasks
}

// requireContains checks that a record holds all of the stored JSON. It may have gained fields.
func requireContains(t *testing.T, record any, stored []byte, name string) {
	data, err := json.Marshal(record)
	require.NoError(t, err)
	var got, want any
	require.NoError(t, json.Unmarshal(data, &got))
	require.NoError(t, json.Unmarshal(stored, &want))
	require.Equal(t, want, onlyFieldsOf(want, got), name)
}

func onlyFieldsOf(model, value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields, _ := model.(map[string]any)
		for name := range value {
			if field, known := fields[name]; known {
				value[name] = onlyFieldsOf(field, value[name])
			} else {
				delete(value, name)
			}
		}
	case []any:
		items, _ := model.([]any)
		for i := range min(len(items), len(value)) {
			value[i] = onlyFieldsOf(items[i], value[i])
		}
	}
	return value
}

func TestFormat1IsWorkedOn(t *testing.T) {
	t.Parallel()
	kept := unpackStore(t)
	for _, step := range [][2]string{
		{"git deckent trust >&2; git deckent project list", "repo"}, // trust is given to a repository at one place
		{"git deckent review 0-1 --name-only", "hand\nloose\nstaged\n"},
		{"git deckent review 1-2 --name-only", "001-002.txt\n"},
		{"git deckent comment 0-2", "Say more"},
		{"git deckent logs 0-2", "run 000-002-"},
		{"git deckent restore 0-7; cat .agentdeck/worktrees/task-000-007/cleaned .agentdeck/worktrees/task-000-007/notes.log", "cleaned\nignored\n"},
		{"git deckent clean --discard 0-12; git deckent restore 0-12; git deckent review 0-12 --name-only", "000-012.txt\n"},
		{"git deckent review 0-13 --stat --verbose", "state WORKTREE_FAILED"},
		{"git deckent list | grep 000-013", "000-013  failed "},
		{"git deckent review 0-13 --name-only", "begun\n"},
		{"git deckent inbox --json", "[]"},
		{"git deckent land --undo >&2; git log --format=%s main", "Start\n"},
		{"git deckent land 0-3 sprint-001 >&2; git ls-tree --name-only main", "000-003.txt\n001-001.txt\n001-002.txt\n"},
		{"git deckent history", "sprint-001"},
		{"git fsck --no-dangling && echo sound", "sound"},
	} {
		require.Contains(t, kept.sh(kept.repo, step[0]), step[1], step[0])
	}
}
