package gitea

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testforge"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// These tests hold what is particular to Gitea. TestContract, in package forge, holds the rest.

func TestMain(m *testing.M) { testrepo.Main(m) }

func connect(site *testforge.Gitea, token string) forge.Forge {
	root, _ := url.Parse(site.URL() + "/")
	carrier := transport.New(root, transport.Login{Header: "token " + token}, func(state.Message) {})
	name := forge.Name{Owner: site.Owner, Repo: site.Repo}
	return must(New(&http.Client{Transport: carrier}, forge.Place{API: root.String(), Base: name, Head: name}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// done is must for the SDK's calls.
func done[T any](value T, _ *sdk.Response, err error) T { return must(value, err) }

func push(t *testing.T, site *testforge.Gitea, repo testrepo.Repo) {
	login := "//" + testforge.Developer + ":" + site.TokenOf(testforge.Developer) + "@"
	repo.Git("push", "-q", "--all", strings.Replace(site.URL(), "//", login, 1)+"/"+site.Path()+".git")
	require.NoError(t, site.AwaitFirstPush())
}

func TestWriteAccessIsNeverGuessed(t *testing.T) {
	t.Parallel()
	site := testforge.NewGitea(t)
	owner := site.As(testforge.Owner)
	// Names belong to the whole server, which outlives a test.
	person := func(role string) string { return role + "-of-" + site.Repo }
	people := map[string]string{"owner": testforge.Owner, "dev": testforge.Developer, "colleague": testforge.Colleague, "stranger": testforge.Stranger}
	for _, role := range []string{"guest", "reader", "triager"} {
		people[role] = person(role)
		done(owner.AdminCreateUser(sdk.CreateUserOption{Username: person(role), Email: person(role) + "@example.invalid", Password: "not-a-secret"}))
	}
	writersSeenBy := func(login string) []string {
		var writers []string
		for role, name := range people {
			if must(connect(site, site.TokenOf(login)).CanWrite(t.Context(), name)) {
				writers = append(writers, role)
			}
		}
		return writers
	}
	all := []string{"owner", "dev", "colleague"}

	must(owner.AddCollaborator(site.Owner, site.Repo, person("guest"), sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeRead)}))
	assert.ElementsMatch(t, all, writersSeenBy(testforge.Developer))

	for role, units := range map[string]map[string]string{
		"reader":  {"repo.code": "read", "repo.pulls": "read"},
		"triager": {"repo.issues": "write"},
	} {
		team := done(owner.CreateTeam(site.Owner, sdk.CreateTeamOption{Name: person(role), Permission: sdk.AccessModeRead, UnitsMap: units}))
		must(owner.AddTeamMember(team.ID, person(role)))
		must(owner.AddTeamRepository(team.ID, site.Owner, site.Repo))
	}
	assert.ElementsMatch(t, all, writersSeenBy(testforge.Owner))
	assert.ElementsMatch(t, []string{"colleague"}, writersSeenBy(testforge.Colleague), "a member sees only their own team")
	assert.ElementsMatch(t, []string{"dev"}, writersSeenBy(testforge.Developer), "a collaborator sees no team")

	done(owner.TransferRepo(site.Owner, site.Repo, sdk.TransferRepoOption{NewOwner: testforge.Owner}))
	assert.ElementsMatch(t, []string{"owner", "dev"}, writersSeenBy(testforge.Developer), "a person's repository, under its former name")
}

func TestReviewsAndRenames(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	site := testforge.NewGitea(t)
	owner := site.As(testforge.Owner)
	repo := testrepo.New(t, "a.txt", "kept\nremoved\n")
	repo.Git("switch", "-qc", "work")
	repo.Commit("Work", "a.txt", "kept\n")
	push(t, site, repo)

	client := connect(site, site.TokenOf(testforge.Developer))
	site.Repo = done(owner.EditRepo(site.Owner, site.Repo, sdk.EditRepoOption{Name: new(site.Repo + "-renamed")})).Name
	assert.Equal(t, site.Repo, must(client.Repository(ctx)).Name.Repo)
	must(client.OpenPull(ctx, forge.NewPull{Title: "[wip]  Work", Branch: "work", Base: "main"}))
	require.NoError(t, site.Label(testforge.Colleague, 1, "kept"))
	must(client.EditPull(ctx, 1, forge.PullEdit{Title: new("More work")}))
	edited := done(owner.GetPullRequest(site.Owner, site.Repo, 1))
	assert.Equal(t, "[wip]  More work", edited.Title)
	require.Len(t, edited.Labels, 1)
	must(owner.DeleteIssueLabel(site.Owner, site.Repo, 1, edited.Labels[0].ID))
	assert.Zero(t, must(client.Labelling(ctx, 1, "kept")))

	review := func(login string, state sdk.ReviewStateType, text string, onDiff ...sdk.CreatePullReviewComment) int64 {
		return done(site.As(login).CreatePullReview(site.Owner, site.Repo, 1, sdk.CreatePullReviewOptions{State: state, Body: text, Comments: onDiff})).ID
	}
	review(testforge.Colleague, sdk.ReviewStateRequestChanges, "First", sdk.CreatePullReviewComment{Path: "a.txt", OldLineNum: 2, Body: "Needed"})
	review(testforge.Colleague, sdk.ReviewStateRequestChanges, "Second")
	dismissed := review(testforge.Stranger, sdk.ReviewStateRequestChanges, "No")
	must(owner.DismissPullReview(site.Owner, site.Repo, 1, dismissed, sdk.DismissPullReviewOptions{Message: "Yes"}))
	review(testforge.Developer, sdk.ReviewStatePending, "Unsent", sdk.CreatePullReviewComment{Path: "a.txt", NewLineNum: 1, Body: "Unsent"})
	must(owner.CreateReviewRequests(site.Owner, site.Repo, 1, sdk.PullReviewRequestOptions{Reviewers: []string{testforge.Owner}}))

	var found []string
	for _, c := range must(client.Comments(ctx, 1)) {
		found = append(found, fmt.Sprintf("%s line=%d decision=%s resolved=%t", c.Text, c.Line, c.Decision, c.Resolved))
	}
	assert.ElementsMatch(t, []string{
		"First line=0 decision= resolved=false",
		"Second line=0 decision=changes_requested resolved=false",
		"Needed line=2 decision= resolved=false",
		"No line=0 decision= resolved=true",
	}, found)
}

const workflow = `name: CI
on: [push]
jobs:
  first: {runs-on: elsewhere, steps: [run: "true"]}
  second: {runs-on: scripted, steps: [run: "false"]}
`

func TestLogOfAnActionsJob(t *testing.T) {
	t.Parallel()
	site := testforge.NewGitea(t)
	repo := testrepo.New(t, ".gitea/workflows/ci.yml", workflow)
	push(t, site, repo)
	require.NoError(t, site.FailJob("start", strings.Repeat("x", forge.MaxLogBytes-10), strings.Repeat("y", forge.MaxLogBytes-100), "want 2, got 3"))
	want := strings.Repeat("y", forge.MaxLogBytes-100) + "\nwant 2, got 3\n"

	developer := connect(site, site.TokenOf(testforge.Developer))
	checks := must(developer.Checks(t.Context(), repo.Git("rev-parse", "HEAD")))
	require.Len(t, checks, 2)
	failed := checks[1]
	assert.Equal(t, "CI / second (push)", failed.Name)
	assert.Equal(t, state.CIFailed, failed.State)
	assert.Equal(t, want, must(developer.LogEnd(t.Context(), failed)))
	assert.Empty(t, must(developer.LogEnd(t.Context(), checks[0])), "it has not started")

	done(site.As(testforge.Owner).EditRepo(site.Owner, site.Repo, sdk.EditRepoOption{Private: new(true)}))
	assert.Equal(t, want, must(connect(site, site.TokenOf(testforge.Owner)).LogEnd(t.Context(), failed)))
	assert.Empty(t, must(developer.LogEnd(t.Context(), failed)), "only an owner can find a private repository's job")
}
