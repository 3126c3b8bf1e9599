package review_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// editAtRandom changes a line of a file, or deletes or renames the file.
func editAtRandom(t *testing.T, random *rand.Rand, r testrepo.Repo, who string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(r.Dir, "*.txt"))
	require.NoError(t, err)
	file := files[random.IntN(len(files))]
	switch choice := random.IntN(10); {
	case choice == 0 && len(files) > 1:
		require.NoError(t, os.Remove(file))
	case choice == 1:
		require.NoError(t, os.Rename(file, strings.TrimSuffix(file, "txt")+who+".txt"))
	default:
		lines := strings.SplitAfter(r.Read(filepath.Base(file)), "\n")
		lines[4*random.IntN(3)] = who + "\n"
		r.Write(filepath.Base(file), strings.Join(lines, ""))
	}
}

// Tasks start from random points of a moving target. Git then really picks
// their work onto the target, alone and in pairs.
func TestConflictsAreThoseOfRealMerges(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			var a, b string
			for line := range 12 {
				a += fmt.Sprintf("line %d of a\n", line)
				b += fmt.Sprintf("b has row %d\n", line)
			}
			r := testrepo.New(t, "a.txt", a, "b.txt", b)
			repo, err := gitops.Open(t.Context(), r.Dir)
			require.NoError(t, err)
			store, err := state.OpenStore(repo.CommonDir)
			require.NoError(t, err)

			var tasks []*state.Task
			for i := range 4 {
				id := state.TaskID(fmt.Sprintf("000-%03d", i+1))
				base := r.Git("rev-parse", "HEAD")
				task := &state.Task{
					ID: id, State: state.Open, Home: r.Dir, Path: filepath.Join(t.TempDir(), "task"), Branch: id.Name(),
					Target: "main", Baseline: base, Lineage: state.Lineage{Anchor: base, Base: base},
				}
				r.Git("worktree", "add", "-b", task.Branch, task.Path)
				require.NoError(t, store.CreateTask(task))
				for range 2 {
					editAtRandom(t, random, r.At(task.Path), string(id))
				}
				tasks = append(tasks, task)
				if random.IntN(3) == 0 {
					editAtRandom(t, random, r, fmt.Sprint("main", i))
					r.Commit("Move on")
				}
			}
			conflicts, err := (&review.Reviewer{Repo: repo, Store: store}).Conflicts(t.Context())
			require.NoError(t, err)
			predicted := func(a state.TaskID, b string) bool {
				return slices.ContainsFunc(conflicts, func(c review.Conflict) bool { return c.A == a && c.B == b })
			}

			r.Git("switch", "--detach")
			picks := func(commit, onto string) bool {
				r.Git("reset", "--hard", onto)
				_, err := r.Try("cherry-pick", "--keep-redundant-commits", commit)
				return err == nil
			}
			placed := map[state.TaskID]string{}
			for _, task := range tasks {
				clean := picks(r.At(task.Path).Commit("Work"), "main")
				require.Equal(t, !clean, predicted(task.ID, "main"), "%s: %v", task.ID, conflicts)
				if !clean {
					continue
				}
				mine := r.Git("rev-parse", "HEAD")
				for id, theirs := range placed {
					require.Equal(t, !picks(mine, theirs), predicted(id, string(task.ID)), "%s and %s: %v", id, task.ID, conflicts)
				}
				placed[task.ID] = mine
			}
		})
	}
}
