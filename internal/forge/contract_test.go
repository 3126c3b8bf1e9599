package forge_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testforge"
)

// TestContract holds each client to the same behaviour. Plain git and the site's own view are the oracles.
func TestContract(t *testing.T) {
	t.Parallel()
	for kind, start := range map[string]func(*testing.T) *world{"gitea": startGitea, "github": startGitHub} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := start(t)
			// Each step builds on the ones before it.
			for _, step := range []func(*testing.T, *world){
				repositoryAndAccess, issues, openAndEdit, checks, comments, fromAFork, mergeAndClose, failures,
			} {
				step(t, w)
			}
			assert.Empty(t, w.site.Problems())
		})
	}
}

func repositoryAndAccess(t *testing.T, w *world) {
	assert.Empty(t, w.proxy.Requests(), "making a client sends nothing")
	assert.Equal(t, forge.Repository{Name: w.name, DefaultBranch: "main"}, must(w.forge.Repository(t.Context())))
	for login, want := range map[string]bool{
		testforge.Developer: true, testforge.Colleague: true, testforge.Stranger: false, "no-such-person": false, "": false,
	} {
		assert.Equal(t, want, must(w.forge.CanWrite(t.Context(), login)), login)
	}
}

func issues(t *testing.T, w *world) {
	ctx := t.Context()
	for i := 1; i <= 5; i++ {
		must(w.site.OpenIssue(testforge.Stranger, fmt.Sprint("Bug ", i), "It breaks."))
		if i != 2 {
			require.NoError(t, w.site.Label(testforge.Colleague, i, "for agents"))
		}
	}
	for _, label := range []string{"a,b", "c", "d", "late"} {
		require.NoError(t, w.site.Label(testforge.Developer, 1, label))
	}

	issue := must(w.forge.Issue(ctx, 2))
	assert.Equal(t, &forge.Issue{
		Number: 2, URL: w.proxy.URL + "/" + w.site.Path() + "/issues/2", Author: testforge.Stranger, Title: "Bug 2", Body: "It breaks.", Open: true,
		UpdatedAt: issue.UpdatedAt,
	}, issue)
	assert.WithinDuration(t, time.Now(), issue.UpdatedAt, time.Hour)
	for label, want := range map[string][]int{"for agents": {1, 3, 4, 5}, "For Agents": {1, 3, 4, 5}, "a,b": {1}, "unknown": nil} {
		assert.Equal(t, want, each(must(w.forge.Issues(ctx, label)), func(issue forge.Issue) int { return issue.Number }), label)
	}
	labelling := must(w.forge.Labelling(ctx, 1, "for agents"))
	assert.Equal(t, testforge.Colleague, labelling.Login)
	assert.WithinDuration(t, time.Now(), labelling.At, time.Hour)
	assert.Equal(t, testforge.Developer, must(w.forge.Labelling(ctx, 1, "late")).Login)
	assert.Zero(t, must(w.forge.Labelling(ctx, 2, "for agents")))
}

// The pull requests' numbers follow those of the issues.
const (
	parent = iota + 6
	child
)

func openAndEdit(t *testing.T, w *world) {
	ctx := t.Context()
	assert.Nil(t, must(w.forge.FindPull(ctx, "deckent/parent")))
	request := forge.NewPull{Title: "Parent", Body: "Closes #2", Branch: "deckent/parent", Base: "main"}
	opened := must(w.forge.OpenPull(ctx, request))
	assert.Regexp(t, "^"+w.proxy.URL+"/"+w.site.Path()+"/pulls?/6$", opened.URL)
	assert.Equal(t, &forge.Pull{
		Number: parent, URL: opened.URL, Title: "Parent", Body: "Closes #2", State: state.PullOpen,
		Branch: "deckent/parent", Commit: w.repo.Git("rev-parse", "deckent/parent"), Base: "main",
	}, opened)
	assert.Equal(t, opened, must(w.forge.FindPull(ctx, "deckent/parent")))
	assert.Equal(t, opened, must(w.forge.Pull(ctx, parent)))
	_, err := w.forge.OpenPull(ctx, request)
	require.ErrorIs(t, err, forge.ErrPullExists)
	_, err = w.forge.Issue(ctx, parent)
	require.ErrorContains(t, err, "is a pull request")

	want := must(w.forge.OpenPull(ctx, forge.NewPull{Title: "Child", Body: "Text", Branch: "deckent/child", Base: "main", Draft: true}))
	assert.True(t, want.Draft)
	assert.Equal(t, "Child", want.Title)
	want.Title = "Çocuk"
	assert.Equal(t, want, must(w.forge.EditPull(ctx, child, forge.PullEdit{Title: &want.Title})))
	want.Base = "deckent/parent"
	assert.Equal(t, want, must(w.forge.EditPull(ctx, child, forge.PullEdit{Base: &want.Base})))
	want.Body = ""
	assert.Equal(t, want, must(w.forge.EditPull(ctx, child, forge.PullEdit{Body: &want.Body})))
	assert.Equal(t, testforge.Pull{
		Number: child, Title: "Çocuk", State: "open", Draft: true, Branch: "deckent/child", Base: "deckent/parent", Commit: want.Commit,
	}, must(w.site.Pulls())[1])
}

func checks(t *testing.T, w *world) {
	read := func(branch string) []forge.Check {
		return must(w.forge.Checks(t.Context(), w.repo.Git("rev-parse", branch)))
	}
	assert.Empty(t, read("deckent/parent"))
	for _, report := range [][2]string{{"test", "pending"}, {"lint", "failure"}, {"build", "pending"}, {"lint", "success"}, {"test", "failure"}} {
		require.NoError(t, w.site.Report(parent, report[0], report[1], "compiling\nwant 2, got 3\n"))
	}
	found := read("deckent/parent")
	require.Equal(t, []string{"build pending", "lint passed", "test failed"},
		each(found, func(check forge.Check) string { return check.Name + " " + string(check.State) }))
	assert.Contains(t, found[2].Summary+must(w.forge.LogEnd(t.Context(), found[2])), "want 2, got 3")

	require.NoError(t, w.site.Report(parent, "test", "failure", "again"))
	found = append(found, read("deckent/parent")[2])
	for range 3 {
		require.NoError(t, w.site.Report(child, "test", "failure", "elsewhere"))
	}
	found = append(found, read("deckent/child")...)
	assertUnique(t, each(found, func(check forge.Check) string { return check.ID }))
}

func comments(t *testing.T, w *world) {
	require.NoError(t, w.site.Review(testforge.Colleague, parent, "request-changes", "Not yet"))
	require.NoError(t, w.site.Review(testforge.Stranger, parent, "approve", ""))
	want := []string{"colleague changes_requested :0 Not yet", "stranger approved :0 "}
	for line := 1; line <= 4; line++ {
		require.NoError(t, w.site.Comment(testforge.Colleague, parent, "parent.txt", line, "Why?"))
		require.NoError(t, w.site.Comment(testforge.Stranger, parent, "", 0, fmt.Sprint("Me too ", line)))
		want = append(want, fmt.Sprintf("colleague  parent.txt:%d Why?", line), fmt.Sprint("stranger  :0 Me too ", line))
	}

	found := must(w.forge.Comments(t.Context(), parent))
	assert.ElementsMatch(t, want, each(found, func(c forge.Comment) string {
		return fmt.Sprintf("%s %s %s:%d %s", c.Author, c.Decision, c.Path, c.Line, c.Text)
	}))
	assertUnique(t, each(found, func(c forge.Comment) string { return c.ID }))
	assert.IsNonDecreasing(t, each(found, func(c forge.Comment) int64 { return c.At.Unix() }))
	for _, comment := range found {
		assert.False(t, comment.Resolved)
		if comment.Path != "" {
			assert.Regexp(t, fmt.Sprintf(`\+line %d\n?$`, comment.Line), comment.Hunk)
			assert.Contains(t, comment.URL, w.proxy.URL)
		}
	}
	assert.Empty(t, must(w.forge.Comments(t.Context(), child)))
}

func fromAFork(t *testing.T, w *world) {
	ctx := t.Context()
	fork := nameOf(must(w.site.Fork(testforge.Stranger)))
	w.repo.Git("switch", "-qc", "theirs", "main")
	commit := w.repo.Commit("Theirs", "theirs.txt", "x\n")
	w.push(testforge.Stranger, fork, "+theirs:deckent/parent")
	token := w.site.TokenOf(testforge.Stranger)
	assert.Equal(t, w.name, must(w.connect(token, fork, fork).Repository(ctx)).Parent)

	theirs := w.connect(token, w.name, fork)
	assert.Nil(t, must(theirs.FindPull(ctx, "deckent/parent")), "the base's branch of that name is another")
	opened := must(theirs.OpenPull(ctx, forge.NewPull{Title: "Theirs", Branch: "deckent/parent", Base: "main"}))
	assert.Equal(t, commit, opened.Commit)
	assert.Equal(t, "deckent/parent", opened.Branch)
	assert.Equal(t, opened, must(theirs.FindPull(ctx, "deckent/parent")))
	assert.Equal(t, parent, must(w.forge.FindPull(ctx, "deckent/parent")).Number)
	_, err := theirs.EditPull(ctx, parent, forge.PullEdit{Body: new("Mine now")})
	require.Error(t, err)
}

func mergeAndClose(t *testing.T, w *world) {
	ctx := t.Context()
	require.NoError(t, w.site.Merge(testforge.Colleague, parent, "squash", true))
	w.repo.Git("fetch", "-q", w.site.URL()+"/"+w.site.Path()+".git", "main")
	merged := must(w.forge.Pull(ctx, parent))
	assert.Equal(t, state.PullMerged, merged.State)
	assert.Equal(t, "deckent/parent", merged.Branch)
	assert.Equal(t, w.repo.Git("rev-parse", "deckent/parent"), merged.Commit)
	assert.Equal(t, w.repo.Git("rev-parse", "FETCH_HEAD"), merged.MergeCommit)
	assert.Nil(t, must(w.forge.FindPull(ctx, "deckent/parent")))
	require.Eventually(t, func() bool {
		return must(w.forge.Pull(ctx, child)).Base == "main" && !must(w.forge.Issue(ctx, 2)).Open
	}, time.Minute, 100*time.Millisecond, "the child is moved, and the issue closed")

	// What is pushed afterwards is no part of the pull request.
	require.NoError(t, w.site.Close(testforge.Colleague, child))
	w.repo.Git("switch", "-q", "deckent/child")
	w.repo.Commit("Too late")
	w.push(testforge.Developer, w.name, "deckent/child")
	closed := must(w.forge.Pull(ctx, child))
	assert.Equal(t, state.PullClosed, closed.State)
	assert.Equal(t, w.repo.Git("rev-parse", "HEAD^"), closed.Commit)
	assert.Empty(t, closed.MergeCommit)
}

func failures(t *testing.T, w *world) {
	ctx := t.Context()
	_, err := w.forge.Pull(ctx, 99)
	require.ErrorIs(t, err, state.ErrNotFound)
	_, err = w.forge.Issue(ctx, 99)
	require.ErrorIs(t, err, state.ErrNotFound)
	_, err = w.forge.OpenPull(ctx, forge.NewPull{Title: "None", Branch: "no-such-branch", Base: "main"})
	require.ErrorContains(t, err, "no-such-branch")
	_, err = w.connect("0123456789012345678901234567890123456789", w.name, w.name).CanWrite(ctx, testforge.Colleague)
	require.ErrorIs(t, err, forge.ErrLogin)

	for status, kind := range map[int]error{http.StatusForbidden: forge.ErrLogin, http.StatusBadGateway: forge.ErrUnreachable} {
		require.NoError(t, w.proxy.Fail("PATCH /pulls/", status, 1))
		_, err = w.forge.EditPull(ctx, child, forge.PullEdit{Body: new("")})
		require.ErrorIs(t, err, kind)
	}

	// A pull request whose creation was never answered is found.
	require.NoError(t, w.proxy.Drop("POST /pulls$"))
	_, err = w.forge.OpenPull(ctx, forge.NewPull{Title: "Again", Branch: "deckent/child", Base: "main"})
	require.ErrorIs(t, err, forge.ErrUnreachable)
	assert.Equal(t, "Again", must(w.forge.FindPull(ctx, "deckent/child")).Title)
}
