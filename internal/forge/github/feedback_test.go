package github_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
	standin "github.com/git-deckent/git-deckent/testdata/testforge/github"
)

func (s scene) checks(commit string) []forge.Check {
	checks, err := s.forge.Checks(s.t.Context(), commit)
	require.NoError(s.t, err)
	return checks
}

func TestNewestOutcomeOfEachCheck(t *testing.T) {
	s := newScene(t)
	pull := s.open("work", "main", "")
	assert.Empty(t, s.checks(pull.Commit))

	for _, check := range []standin.Check{
		{Name: "test", Conclusion: "failure", Workflow: 1, Suite: 1},
		{Name: "test", Conclusion: "success", Workflow: 2, Suite: 2}, // another workflow's pass hides nothing
		{Name: "matrix", Conclusion: "cancelled", Workflow: 1, Suite: 1},
		{Name: "title", Conclusion: "failure", Workflow: 3, Suite: 3},
		{Name: "title", Conclusion: "success", Workflow: 3, Suite: 4},
		{Name: "flaky", Conclusion: "failure", Workflow: 2, Suite: 2},
		{Name: "flaky", Workflow: 2, Suite: 2},
		{Name: "hung", Conclusion: "cancelled", Workflow: 4, Suite: 5},
		{Name: "advice", Conclusion: "neutral", Suite: 6},
		{Name: "deploy", Conclusion: "skipped", Suite: 6},
		{Name: "licence", Conclusion: "action_required", Suite: 6},
		{Name: "slow", Conclusion: "timed_out", Summary: "After an hour", Suite: 6},
	} {
		require.NoError(t, s.site.AddCheck(1, check))
	}
	for _, status := range [][2]string{{"x", "failure"}, {"y", "success"}, {"z", "pending"}, {"x", "success"}, {"y", "error"}} {
		require.NoError(t, s.site.AddStatus(1, status[0], status[1], "was "+status[1]))
	}

	var got []string
	ids := map[string]bool{}
	for _, check := range s.checks(pull.Commit) {
		got = append(got, fmt.Sprintf("%s %s: %s", check.Name, check.State, check.Summary))
		ids[check.ID] = true
	}
	assert.ElementsMatch(t, []string{
		"test failed: ", "test passed: ", "title passed: ", "flaky pending: ", "hung failed: cancelled",
		"advice passed: neutral", "deploy passed: skipped", "licence pending: action required", "slow failed: timed out\nAfter an hour",
		"x passed: was success", "y failed: was error", "z pending: was pending",
	}, got)
	assert.Len(t, ids, len(got))
}

func TestEndOfALog(t *testing.T) {
	s := newScene(t)
	pull := s.open("work", "main", "")
	seen := map[string]bool{}
	logEnd := func(log string) string {
		require.NoError(t, s.site.Report(1, "test", "failure", log))
		check := s.checks(pull.Commit)[0]
		assert.False(t, seen[check.ID], "each run has an ID of its own")
		seen[check.ID] = true
		end, err := s.forge.LogEnd(t.Context(), check)
		require.NoError(t, err)
		assert.LessOrEqual(t, len(end), forge.MaxLogBytes)
		assert.True(t, utf8.ValidString(end))
		return end
	}

	assert.Equal(t, "one\n\n  two \uFFFD\n", logEnd("one\r\n\r\n  two \xff\r\n"))
	assert.Empty(t, logEnd(""), "a log that has expired")

	line := strings.Repeat("x", 99) + "\n"
	failure := "FAIL\n##[error]Process completed with exit code 1.\n"
	cleanUp := "Post job cleanup.\n" + strings.Repeat("tidying\n", 4000)
	assert.Equal(t, strings.Repeat(line, 163)+failure, logEnd(strings.Repeat(line, 20_000)+failure+cleanUp))

	assert.Equal(t, strings.Repeat("ğ", forge.MaxLogBytes/2-1)+"\n", logEnd(strings.Repeat("ğ", 20_000)))

	end, err := s.forge.LogEnd(t.Context(), forge.Check{ID: "status-1"})
	require.NoError(t, err)
	assert.Empty(t, end)
}

func TestCommentsOfAllKindsInOrder(t *testing.T) {
	s := newScene(t)
	s.open("work", "main", "")
	for _, err := range []error{
		s.site.Comment(stranger, 1, "", 0, "first"),
		s.site.Comment(colleague, 1, "work.txt", 2, "outdated"),
		s.site.Review(stranger, 1, "request-changes", "dismissed"),
		s.site.Dismiss(stranger, 1),
		s.site.StartReview(dev, 1, "work.txt", 1, "unsubmitted"),
		s.site.Comment(dev, 1, "", 0, "second"),
		s.site.Review(colleague, 1, "request-changes", "no"),
		s.site.Comment(colleague, 1, "work.txt", 3, "current"),
		s.site.Review(colleague, 1, "approve", ""),
		s.site.Comment(dev, 1, "", 0, "third"),
	} {
		require.NoError(t, err)
	}
	s.repo.Commit("Change a line", "work.txt", "one\n2\nthree\n")
	s.repo.Git("push", "-q", "origin", "work")

	comments, err := s.forge.Comments(t.Context(), 1)
	require.NoError(t, err)
	var got []string
	ids := map[string]bool{}
	for _, c := range comments {
		got = append(got, fmt.Sprintf("%s %q %s:%d %s %t", c.Author, c.Text, c.Path, c.Line, c.Decision, c.Resolved))
		ids[c.ID] = true
		assert.Contains(t, c.URL, "/team/project/pull/1#")
	}
	require.Equal(t, []string{
		`stranger "first" :0  false`,
		`colleague "outdated" work.txt:2  false`,
		`stranger "dismissed" :0  true`,
		`dev "second" :0  false`,
		`colleague "no" :0 changes_requested false`,
		`colleague "current" work.txt:3  false`,
		`colleague "" :0 approved false`,
		`dev "third" :0  false`,
	}, got)
	assert.Len(t, ids, len(got))
	assert.Equal(t, "@@ -0,0 +1,3 @@\n+one\n+two", comments[1].Hunk)

	unchanged, err := s.forge.Comments(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, comments, unchanged)
}
