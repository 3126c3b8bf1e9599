//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// landingProject has a check that notes the tree of the files it sees.
const landingProject = `[checks]
test = 'export GIT_INDEX_FILE="$HOME/index"; rm -f "$GIT_INDEX_FILE"; git add -A; git write-tree >"$HOME/checked"'
`

type landable struct{ ID, Path string }

// TestAnyTasksLandAndComeBack takes -rapid.checks and -rapid.seed for a longer search.
func TestAnyTasksLandAndComeBack(t *testing.T) {
	testrepo.SkipIfShort(t)
	testrepo.Seed(t, 5)
	path := testrepo.PathWithoutAgents(t.TempDir())
	rapid.Check(t, func(rt *rapid.T) {
		home := t.TempDir()
		repo := filepath.Join(home, "repo")
		sh := shellIn(rt, home, path)
		testrepo.Repo{T: rt, Dir: home}.Write(".gitconfig", testrepo.GitConfig, "repo/deckent.toml", landingProject, "repo/mine", "mine\n")
		sh(repo, "git init -q; git add -A; git commit -qm Start; git deckent trust; echo edited >mine")
		tasks, want := drawTasks(rt, sh, repo)

		reviews := func() (patches []string) {
			for _, task := range tasks {
				patches = append(patches, sh(repo, `git deckent review "$1" --patch`, task.ID))
			}
			return patches
		}
		everything := func() string {
			return sh(repo, describeCheckout+"\ngit deckent list --json | grep -oE '\"(state|landed)\": *[^,]*'")
		}
		reviewed := reviews()
		before := everything()

		// Older tasks never depend on newer ones, so any cut gives batches that can land.
		batches := slices.Collect(slices.Chunk(tasks, len(tasks)-rapid.IntRange(0, len(tasks)-1).Draw(rt, "held back")))
		for _, batch := range batches {
			args := []string{fmt.Sprint("--squash=", rapid.IntRange(0, 2).Draw(rt, "squash") == 2)}
			for _, task := range rapid.Permutation(batch).Draw(rt, "order") {
				args = append(args, task.ID)
			}
			sh(repo, `git deckent land "$@"`, args...)
			require.Equal(rt, sh(home, "cat checked"), sh(repo, "git rev-parse main^{tree}"))
		}
		for name, text := range want {
			require.Equal(rt, text+"\n", sh(repo, `cat "$1"`, name))
		}
		require.Equal(rt, " M mine\n", sh(repo, "git status --porcelain"))
		require.Equal(rt, "Test Test\n", sh(repo, "git log --format='%an %cn' main | sort -u"), "a snapshot is in the history")
		require.Equal(rt, reviewed, reviews())

		for range batches {
			sh(repo, "git deckent land --undo")
		}
		require.Equal(rt, before, everything())
		require.Equal(rt, reviewed, reviews())
	})
}

// drawTasks makes stacked and independent tasks that do not conflict, while the
// target moves. It returns them with the files that they should add up to.
func drawTasks(rt *rapid.T, sh shell, repo string) (tasks []landable, want map[string]string) {
	want = map[string]string{}
	for i := range rapid.IntRange(2, 4).Draw(rt, "tasks") {
		own := fmt.Sprint("file", i)
		names := []string{own}
		args := []string{}
		if below := rapid.IntRange(-1, i-1).Draw(rt, "built on"); below >= 0 {
			args = []string{"--after", tasks[below].ID}
			// Only the first task on top of another rewrites its line.
			if theirs := fmt.Sprint("file", below); strings.HasPrefix(want[theirs], theirs) {
				names = append(names, theirs)
			}
		}
		var task landable
		require.NoError(rt, json.Unmarshal([]byte(sh(repo, `git deckent new --json "$@"`, args...)), &task))
		tasks = append(tasks, task)

		for round := range rapid.IntRange(1, 3).Draw(rt, "rounds") {
			for _, name := range names {
				want[name] = fmt.Sprint(own, " round ", round)
				testrepo.Repo{T: rt, Dir: task.Path}.Write(name, want[name]+"\n")
			}
			sh(task.Path, rapid.SampledFrom([]string{"git add -A; git commit -qm Work", "true", "git add -A"}).Draw(rt, "then"))
		}
		if rapid.Bool().Draw(rt, "the target moves") {
			want["theirs"] = own
			sh(repo, `echo "$1" >theirs; git add theirs; git commit -qm Theirs`, own)
		}
	}
	return tasks, want
}
