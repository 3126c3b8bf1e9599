package github_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

func TestOpenFindEditAndClose(t *testing.T) {
	s := newScene(t)
	ctx := t.Context()
	s.open("first", "main", "")
	opened := s.open("deckent/a+b#ü", "first", "Why")
	assert.Equal(t, &forge.Pull{
		Number: 2, URL: s.site.URL() + "/team/project/pull/2", Title: "Add deckent/a+b#ü", Body: "Why", State: state.PullOpen,
		Branch: "deckent/a+b#ü", Base: "first", Commit: s.repo.Git("rev-parse", "HEAD"),
	}, opened)

	found, err := s.forge.FindPull(ctx, opened.Branch)
	require.NoError(t, err)
	assert.Equal(t, opened, found)

	_, err = s.forge.OpenPull(ctx, forge.NewPull{Title: "Again", Branch: "first", Base: "main"})
	assert.ErrorIs(t, err, forge.ErrPullExists)
	_, err = s.forge.OpenPull(ctx, forge.NewPull{Title: "Empty", Branch: "main", Base: "first"})
	assert.EqualError(t, err, "GitHub refused a pull request from main into first: No commits between first and main")
	_, err = s.forge.Pull(ctx, 3)
	assert.ErrorIs(t, err, state.ErrNotFound)

	edited, err := s.forge.EditPull(ctx, 2, forge.PullEdit{Base: new("main")})
	require.NoError(t, err)
	assert.Equal(t, []string{opened.Title, "Why", "main"}, []string{edited.Title, edited.Body, edited.Base})
	edited, err = s.forge.EditPull(ctx, 2, forge.PullEdit{Title: new("Other"), Body: new("")})
	require.NoError(t, err)
	assert.Equal(t, []string{"Other", "", "main"}, []string{edited.Title, edited.Body, edited.Base})
	_, err = s.forge.EditPull(ctx, 2, forge.PullEdit{Base: new("absent")})
	assert.ErrorContains(t, err, "team/project#2: base invalid")

	require.NoError(t, s.site.Close(colleague, 2))
	assert.Equal(t, state.PullClosed, s.pull(2).State)
	assert.Empty(t, s.pull(2).MergeCommit)
	found, err = s.forge.FindPull(ctx, opened.Branch)
	require.NoError(t, err)
	assert.Nil(t, found)
}

func TestForkWithABranchOfTheSameName(t *testing.T) {
	s := newScene(t)
	ctx := t.Context()
	s.open("work", "main", "")
	path, err := s.site.Fork(stranger)
	require.NoError(t, err)
	commit := s.repo.Commit("In the fork", "fork.txt", "fork\n")
	s.repo.Git("push", "-q", s.gitURL(stranger, path), "work")

	fork := s.clientOf(stranger, forge.Name{Owner: stranger, Repo: "project"})
	found, err := fork.FindPull(ctx, "work")
	require.NoError(t, err)
	assert.Nil(t, found)

	opened, err := fork.OpenPull(ctx, forge.NewPull{Title: "From a fork", Branch: "work", Base: "main", Draft: true})
	require.NoError(t, err)
	assert.Equal(t, commit, opened.Commit)
	assert.True(t, opened.Draft)
	assert.Contains(t, s.repo.Git("ls-remote", "origin", "refs/pull/2/head"), commit)

	found, err = fork.FindPull(ctx, "work")
	require.NoError(t, err)
	assert.Equal(t, opened, found)
	repository, err := fork.Repository(ctx)
	require.NoError(t, err)
	assert.Equal(t, forge.Repository{Name: project, DefaultBranch: "main"}, repository)
}

func TestWriteAccess(t *testing.T) {
	s := newScene(t)
	for login, want := range map[string]bool{
		dev: true, colleague: true, stranger: false, "": false, "dependabot[bot]": false, "dev/permission?": false,
	} {
		can, err := s.forge.CanWrite(t.Context(), login)
		require.NoError(t, err)
		assert.Equal(t, want, can, login)
	}

	// GitHub tells nothing to someone who has no write access themselves.
	for login, want := range map[string]bool{colleague: false, project.Owner: true} {
		can, err := s.clientOf(stranger, project).CanWrite(t.Context(), login)
		require.NoError(t, err)
		assert.Equal(t, want, can, login)
	}

	can, err := s.clientOf("nobody", project).CanWrite(t.Context(), dev)
	assert.ErrorIs(t, err, forge.ErrLogin)
	assert.False(t, can)
}

func TestIssuesAndWhoLabelledThem(t *testing.T) {
	s := newScene(t)
	ctx := t.Context()
	pull := s.open("work", "main", "")
	require.NoError(t, s.site.Label(dev, pull.Number, "agent"))
	for _, title := range []string{"a", "b", "c"} {
		number := s.issue(stranger, title)
		require.NoError(t, s.site.Label(stranger, number, "bug"))
		require.NoError(t, s.site.Label(dev, number, "small, "+title))
		require.NoError(t, s.site.Label(colleague, number, "Agent"))
	}
	unlabelled := s.issue(dev, "d")

	for label, want := range map[string]string{"agent": "abc", "small, b": "b", "absent": "", "": ""} {
		issues, err := s.forge.Issues(ctx, label)
		require.NoError(t, err)
		titles := ""
		for _, issue := range issues {
			titles += issue.Title
		}
		assert.Equal(t, want, titles, label)
	}

	issue, err := s.forge.Issue(ctx, 2)
	require.NoError(t, err)
	assert.Equal(t, &forge.Issue{
		Number: 2, URL: s.site.URL() + "/team/project/issues/2", Author: stranger, Title: "a", Body: "About a", Open: true,
		UpdatedAt: issue.UpdatedAt,
	}, issue)
	_, err = s.forge.Issue(ctx, pull.Number)
	assert.ErrorContains(t, err, "is a pull request")
	_, err = s.forge.Issue(ctx, 99)
	assert.ErrorIs(t, err, state.ErrNotFound)

	labelling, err := s.forge.Labelling(ctx, 2, "agent")
	require.NoError(t, err)
	assert.Equal(t, colleague, labelling.Login)
	assert.NotZero(t, labelling.At)
	labelling, err = s.forge.Labelling(ctx, unlabelled, "agent")
	require.NoError(t, err)
	assert.Zero(t, labelling)
}
