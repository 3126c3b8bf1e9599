package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// Whatever happens to a stack, no round rewrites a branch or loses a colleague's commit,
// and what git shows between a branch and its base is the task's review.
func TestRoundsShowTheReview(t *testing.T) {
	testrepo.SkipIfShort(t)
	testrepo.Seed(t, 2)
	rapid.Check(t, func(draw *rapid.T) {
		s := &randomStack{stack: newStack(t, 3), draw: draw}
		for i := range s.tasks {
			s.mustLand(i)
		}
		moves := []func(int){s.edit, s.edit, s.takeBack, s.moveTarget, s.update, s.update, s.addColleague, s.landAndUndo}
		for range 8 {
			i := rapid.IntRange(s.merged, len(s.tasks)-1).Draw(draw, "task")
			moves[rapid.IntRange(0, len(moves)-1).Draw(draw, "move")](i)
			if rapid.Bool().Draw(draw, "land") {
				s.land(i)
			}
			if s.merged == 0 && rapid.IntRange(0, 7).Draw(draw, "merge") == 3 {
				s.mergeFirst()
			}
		}
		for i := s.merged; i < len(s.tasks); i++ {
			s.update(i)
			s.mustLand(i)
		}
	})
}

type randomStack struct {
	*stack
	draw *rapid.T
	// merged counts the tasks whose branches have been merged, and lines those that have been written.
	merged, lines int
}

// changeLine replaces one of a few lines of the shared file, so that conflicts are common.
func (s *randomStack) changeLine(checkout testrepo.Repo) {
	lines := strings.SplitAfter(checkout.Read("shared"), "\n")
	s.lines++
	lines[4*rapid.IntRange(0, 2).Draw(s.draw, "line")] = fmt.Sprintf("change %d\n", s.lines)
	checkout.Write("shared", strings.Join(lines, ""))
}

func (s *randomStack) edit(i int) {
	s.changeLine(s.worktree(i))
	if rapid.Bool().Draw(s.draw, "commit") {
		s.worktree(i).Commit("Edit")
	}
}

// takeBack removes the task's spare file, or brings it back.
func (s *randomStack) takeBack(i int) {
	name := fmt.Sprint("spare", i)
	if err := os.Remove(filepath.Join(s.tasks[i].Path, name)); err != nil {
		s.worktree(i).Write(name, name+"\n")
	}
}

func (s *randomStack) moveTarget(int) {
	s.changeLine(s.Repo)
	s.Commit("Move on")
}

func (s *randomStack) addColleague(i int) {
	s.lines++
	s.Git("switch", "-q", branchOf(i))
	s.Commit("Help", fmt.Sprint("colleague", s.lines), fmt.Sprintln(s.lines))
	s.Git("switch", "-q", "main")
}

// update resolves a conflict by keeping both sides. It starts with the tasks beneath, since theirs come first.
func (s *randomStack) update(top int) {
	for i := s.merged; i <= top; i++ {
		updated, err := s.runner.Update(s.draw.Context(), s.tasks[i].ID, true)
		require.NoError(s.draw, err)
		for _, path := range updated.Conflicts {
			lines := strings.SplitAfter(s.worktree(i).Read(path), "\n")
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.ContainsAny(line, "<|=>") })
			s.worktree(i).Write(path, strings.Join(lines, ""))
		}
	}
}

func (s *randomStack) mergeFirst() {
	s.update(0)
	s.mustLand(0)
	s.Git("merge", "-q", rapid.SampledFrom([]string{"--squash", "--no-ff"}).Draw(s.draw, "way"), "--no-edit", branchOf(0))
	s.Commit("Merged")
	s.merged++
}

func (s *randomStack) landAndUndo(i int) {
	before := s.records(i)
	if landing := s.land(i); landing != nil && landing.After != landing.Before {
		_, err := s.runner.UndoLanding(s.draw.Context(), false)
		require.NoError(s.draw, err)
		require.Equal(s.draw, before, s.records(i))
	}
}

// records returns all that a round may change.
func (s *randomStack) records(i int) []any {
	task, err := s.runner.Store.Task(s.tasks[i].ID)
	require.NoError(s.draw, err)
	branches, err := s.runner.Store.MadeBranches()
	require.NoError(s.draw, err)
	slices.SortFunc(branches, func(a, b state.MadeBranch) int { return strings.Compare(a.Name, b.Name) })
	return []any{s.Git("rev-parse", branchOf(i)), task.Published, task.Lineage.Landed, branches}
}

func (s *randomStack) mustLand(i int) { require.NotNil(s.draw, s.land(i), "the landing was refused") }

// land returns nil if the round is refused.
func (s *randomStack) land(i int) *runner.Landing {
	ctx := s.draw.Context()
	branch := branchOf(i)
	before := s.Git("for-each-ref", "--format=%(objectname)", "refs/heads/"+branch)
	landing, err := s.runner.Land(ctx, []string{string(s.tasks[i].ID)}, runner.LandOptions{Branch: branch, Force: true})
	if err != nil {
		s.draw.Logf("%s: %v", branch, err)
		require.ErrorAs(s.draw, err, new(*state.Refusal))
		require.Equal(s.draw, before, s.Git("rev-parse", branch))
		return nil
	}
	if before != "" {
		require.Empty(s.draw, s.Git("rev-list", branch+".."+before), "a rewrite")
		require.Empty(s.draw, s.Git("diff", "--name-only", "--no-renames", "--diff-filter=a", before, branch, "--", "colleague*"))
	}
	base := "main"
	if i > s.merged {
		base = branchOf(i - 1)
		require.Equal(s.draw, base, landing.On)
	}
	task, err := s.runner.Store.Task(s.tasks[i].ID)
	require.NoError(s.draw, err)
	look, err := s.runner.Reviewer.Look(ctx, task)
	require.NoError(s.draw, err)
	require.Equal(s.draw, s.changedLines(look.Base+".."+look.Tree), s.changedLines(base+"..."+branch))
	return landing
}

// changedLines returns what git's diff adds and removes, apart from the colleagues' files.
func (s *randomStack) changedLines(revisions string) []string {
	lines := strings.Split(s.Git("diff", "--no-renames", "-U0", revisions, "--", ":!colleague*"), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "-") })
}
