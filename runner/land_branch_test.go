package runner_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// stack is a repository with tasks, each of which is built on the one before it and adds two files.
type stack struct {
	testrepo.Repo
	runner *runner.Runner
	tasks  []*state.Task
}

func newStack(t *testing.T, size int) *stack {
	s := &stack{Repo: testrepo.New(t, "shared", strings.Join(strings.Split("abcdefghijkl", ""), "\n")+"\n")}
	var err error
	s.runner, err = runner.Open(t.Context(), s.Dir, runner.Options{})
	require.NoError(t, err)
	var parents []state.TaskID
	for i := range size {
		task, err := s.runner.New(t.Context(), state.Brief{Title: fmt.Sprint("Task ", i)}, runner.Origin{After: parents})
		require.NoError(t, err)
		s.tasks = append(s.tasks, task)
		for _, name := range []string{fmt.Sprint("own", i), fmt.Sprint("spare", i)} {
			s.worktree(i).Write(name, name+"\n")
		}
		parents = []state.TaskID{task.ID}
	}
	return s
}

func (s *stack) worktree(i int) testrepo.Repo { return s.At(s.tasks[i].Path) }

func branchOf(i int) string { return fmt.Sprint("level", i) }

func TestDryRunsPlanAStackThatDoesNotExistYet(t *testing.T) {
	s := newStack(t, 3)
	pull := &runner.PullLanding{}
	for i, on := range []string{"", branchOf(0), branchOf(1)} {
		options := runner.LandOptions{Branch: branchOf(i), DryRun: true, ForPull: pull}
		plan, err := s.runner.Land(t.Context(), []string{string(s.tasks[i].ID)}, options)
		require.NoError(t, err)
		require.Equal(t, on, plan.On)
		require.Equal(t, fmt.Sprintf("own%d\nspare%[1]d", i), s.Git("diff", "--name-only", plan.Base, plan.Tree))
		pull.Planned = append(pull.Planned, plan)
	}
	require.Empty(t, s.Git("branch", "--list", "level*"))
}

func TestLandingForAPullRequest(t *testing.T) {
	s := newStack(t, 2)
	names := []string{string(s.tasks[0].ID), string(s.tasks[1].ID)}
	s.worktree(1).Commit("Fixes #1 for @ann")
	_, err := s.runner.Land(t.Context(), names[:1], runner.LandOptions{Branch: "first"})
	require.NoError(t, err)

	refused := errors.New("refused")
	pull := &runner.PullLanding{Together: true, Vet: func(context.Context, string) error { return refused }}
	_, err = s.runner.Land(t.Context(), names, runner.LandOptions{Branch: "both", ForPull: pull})
	require.ErrorIs(t, err, refused)
	require.Empty(t, s.Git("branch", "--list", "both"))

	pull.Vet = nil
	landing, err := s.runner.Land(t.Context(), names, runner.LandOptions{Branch: "both", ForPull: pull})
	require.NoError(t, err)
	require.Empty(t, landing.On)
	require.Equal(t, "own0\nown1\nspare0\nspare1", s.Git("diff", "--name-only", "main...both"))
	require.NotRegexp(t, "Fixes #1|@ann", s.Git("log", "--format=%B", "main..both"))

	pushed := &state.PullRequest{Branch: "both", Commit: landing.After}
	_, err = s.runner.Store.EditTask(s.tasks[1].ID, func(task *state.Task) { task.PullRequest = pushed })
	require.NoError(t, err)
	_, err = s.runner.UndoLanding(t.Context(), false)
	require.ErrorContains(t, err, "both has been pushed")
}

func TestOnlyTheTargetLetsATaskOutOfTheSandbox(t *testing.T) {
	s := newStack(t, 1)
	id := s.tasks[0].ID
	_, err := s.runner.Store.EditTask(id, func(task *state.Task) { task.Sandboxed = true })
	require.NoError(t, err)
	testrepo.Need(t, "bwrap")
	for _, branch := range []string{"topic", ""} {
		_, err := s.runner.Land(t.Context(), []string{string(id)}, runner.LandOptions{Branch: branch, Force: true})
		require.NoError(t, err)
		task, err := s.runner.Store.Task(id)
		require.NoError(t, err)
		require.Equal(t, branch != "", task.Sandboxed)
		require.Equal(t, "topic", task.Published.Branch)
	}
}
