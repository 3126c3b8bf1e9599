package github_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	standin "github.com/git-deckent/git-deckent/testdata/testforge/github"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// send asks as the developer, and follows no redirect.
func send(t *testing.T, site *standin.Site, method, address, body string, header ...string) *http.Response {
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	request.Host = "proxy.invalid"
	request.Header.Set("Authorization", "Bearer "+site.TokenOf(dev))
	request.Header.Set("Content-Type", "application/json")
	if header != nil {
		request.Header.Set(header[0], header[1])
	}
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response
}

func TestStandInCatchesWhatIsNotDescribed(t *testing.T) {
	testrepo.SkipWithout(t, standin.MissingDescription())
	site := startSite(t)
	for i, wrong := range []struct{ method, path, body, problem string }{
		{"GET", "/pulls?state=merged", "", "not one of the allowed values"},
		{"GET", "/pulls?branch=work", "", `"branch" is not described`},
		{"GET", "/pulls/first", "", "pull_number"},
		{"POST", "/pulls", `{"head":"work"}`, `"base" is missing`},
		{"POST", "/pulls", `{"head":"work","base":"main","text":""}`, `"text" is not described`},
		{"PUT", "/pulls/1/merge", "", "no such route"},
	} {
		send(t, site, wrong.method, site.URL()+"/api/v3/repos/team/project"+wrong.path, wrong.body)
		require.Len(t, site.Problems(), i+1, wrong.path)
		assert.Contains(t, site.Problems()[i], wrong.problem)
	}

	checkReply := func(status int, body string) error {
		header := http.Header{"Content-Type": {"application/json"}}
		return standin.CheckReply("GET", "/repos/{owner}/{repo}/collaborators/{username}/permission", status, header, []byte(body))
	}
	assert.NoError(t, checkReply(200, `{"permission":"read","role_name":"read","user":null}`))
	assert.ErrorContains(t, checkReply(200, `{"permission":true,"role_name":"read","user":null}`), "must be a string")
	assert.ErrorContains(t, checkReply(200, `{"permission":"read","role_name":"read","user":{}}`), "is missing")
	assert.ErrorContains(t, checkReply(201, `{}`), "status is not supported")
}

func TestStandInHeaders(t *testing.T) {
	t.Parallel()
	s := scene{t: t, site: startSite(t)}
	for range 3 {
		s.issue(dev, "a")
	}
	address := s.site.URL() + "/api/v3/repos/team/project/issues"
	first := send(t, s.site, "GET", address, "")
	assert.Contains(t, first.Header.Get("Link"), `<http://proxy.invalid/api/v3/repos/team/project/issues?page=2>; rel="next"`)

	again := send(t, s.site, "GET", address, "", "If-None-Match", first.Header.Get("ETag"))
	assert.Equal(t, http.StatusNotModified, again.StatusCode)
	assert.Equal(t, "4999", again.Header.Get("X-RateLimit-Remaining"))
	s.issue(dev, "b")
	assert.Equal(t, http.StatusOK, send(t, s.site, "GET", address, "", "If-None-Match", first.Header.Get("ETag")).StatusCode)
}

func TestStandInNoticesATokenAtTheLogHost(t *testing.T) {
	s := newUnwatchedScene(t)
	pull := s.open("work", "main", "")
	require.NoError(t, s.site.Report(1, "test", "failure", "FAIL"))

	job := strings.TrimPrefix(s.checks(pull.Commit)[0].ID, "job-")
	redirect := send(t, s.site, "GET", s.site.URL()+"/api/v3/repos/team/project/actions/jobs/"+job+"/logs", "")
	assert.Empty(t, s.site.Problems())
	send(t, s.site, "GET", redirect.Header.Get("Location"), "")
	assert.Contains(t, fmt.Sprint(s.site.Problems()), "was given a token")
}

func TestStandInMerges(t *testing.T) {
	for method, history := range map[string]string{
		"merge":  "Merge pull request #3 from team/parent\nMeanwhile\nStart",
		"squash": "Add parent (#3)\nMeanwhile\nStart",
		"rebase": "Add parent\nMeanwhile\nStart",
	} {
		t.Run(method, func(t *testing.T) {
			s := newScene(t)
			s.issue(dev, "named")
			s.issue(dev, "quoted")
			parent := s.open("parent", "main", "Closes #1, and says `fixes #2`.\n\n<!-- Fixes #2 -->")
			child := s.open("child", "parent", "")
			s.repo.Git("switch", "-q", "main")
			s.repo.Commit("Meanwhile", "other.txt", "other\n")
			s.repo.Git("push", "-q", "origin", "main")

			require.NoError(t, s.site.Merge(colleague, parent.Number, method, true))
			s.repo.Git("pull", "-q", "origin", "main")
			assert.Equal(t, history, s.repo.Git("log", "--first-parent", "--format=%s"))
			assert.Equal(t, "README\nother.txt\nparent.txt", s.repo.Git("ls-files"))
			assert.Equal(t, state.PullMerged, s.pull(parent.Number).State)
			assert.Equal(t, s.repo.Git("rev-parse", "HEAD"), s.pull(parent.Number).MergeCommit)
			branches := s.repo.Git("ls-remote", "--heads", "origin")
			assert.Contains(t, branches, "refs/heads/child")
			assert.NotContains(t, branches, "refs/heads/parent")

			child.Base = "main"
			assert.Equal(t, child, s.pull(child.Number))
			assert.Equal(t, []bool{false, true}, []bool{s.isOpen(1), s.isOpen(2)})
		})
	}
}

func TestStandInFollowsPushes(t *testing.T) {
	s := newScene(t)
	issue := s.issue(dev, "a")
	parent := s.open("parent", "main", "")
	child := s.open("child", "parent", "Closes #1")
	s.repo.Commit("Resolves: team/project#1")
	s.repo.Git("push", "-q", "origin", "child")
	require.NoError(t, s.site.Merge(colleague, child.Number, "merge", false))
	assert.True(t, s.isOpen(issue), "only the default branch closes issues")

	s.repo.Git("fetch", "-q", "origin")
	s.repo.Git("push", "-q", "origin", "origin/parent:main")
	assert.Equal(t, state.PullMerged, s.pull(parent.Number).State)
	assert.False(t, s.isOpen(issue))

	deleted := s.open("deleted", "child", "")
	s.repo.Git("push", "-q", "origin", ":deleted")
	assert.Equal(t, state.PullClosed, s.pull(deleted.Number).State)

	require.NoError(t, s.site.Protect("deckent/*"))
	for _, push := range []struct{ login, ref, refusal string }{
		{dev, "refs/heads/deckent/a", "GH006"},
		{dev, "refs/pull/2/head", "hidden ref"},
		{stranger, "refs/heads/free", "denied to stranger"},
		{"nobody", "refs/heads/free", "Authentication failed"},
	} {
		output, err := s.repo.Try("push", "--force", s.gitURL(push.login, s.site.Path()), "HEAD:"+push.ref)
		require.Error(t, err)
		assert.Contains(t, output, push.refusal)
	}
	assert.Contains(t, s.repo.Git("push", "origin", "HEAD:refs/heads/free"), s.site.URL()+"/team/project/pull/new/free")
}
