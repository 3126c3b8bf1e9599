package issues

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/forge"
)

// board has what a test cannot bring about on a real forge, such as a label from a template or from a former member.
type board struct {
	forge.Forge
	issues     []forge.Issue
	labelledBy map[int]string
	failure    error
}

func (b board) Issues(context.Context, string) ([]forge.Issue, error) { return b.issues, nil }

func (b board) Issue(_ context.Context, number int) (*forge.Issue, error) {
	return &b.issues[number-1], nil
}

func (b board) CanWrite(_ context.Context, login string) (bool, error) {
	return login == "member", b.failure
}

func (b board) Labelling(_ context.Context, number int, _ string) (forge.Labelling, error) {
	return forge.Labelling{Login: b.labelledBy[number], At: labelledAt}, nil
}

var labelledAt = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func warningsOf(r *Reader) (all []string) {
	for _, warning := range r.Warnings {
		all = append(all, warning.String())
	}
	return all
}

func TestOnlyWhatAMemberWroteOrLabelledIsPlanned(t *testing.T) {
	site := board{labelledBy: map[int]string{1: "stranger", 2: "stranger", 4: "member", 6: "member"}, issues: []forge.Issue{
		{Number: 1, Author: "member", UpdatedAt: labelledAt.Add(time.Hour)},
		{Number: 2, Author: "stranger", URL: "two"},
		{Number: 3, Author: "stranger", URL: "three"},
		{Number: 4, Author: "stranger", UpdatedAt: labelledAt.Add(time.Second)},
		{Number: 5, Author: "member", Body: strings.Repeat("x", maxBytes+1)},
		{Number: 6, Author: "stranger", URL: "six", UpdatedAt: labelledAt.Add(time.Minute)},
	}}
	reader := &Reader{Forge: site}
	briefs, err := reader.Labelled(t.Context(), "ready")
	require.NoError(t, err)
	require.Len(t, briefs, 2)
	assert.Equal(t, []int{1, 4}, []int{briefs[0].Issue.Number, briefs[1].Issue.Number})
	assert.Equal(t, []string{
		"issue #2 is left out: nobody with write access wrote or labelled it; read it at two",
		"issue #3 is left out: nobody with write access wrote or labelled it; read it at three",
		"issue #4 is by stranger, who is not known to have write access; it is planned because member labelled it",
		"issue #5 is left out: it is longer than 256 KiB",
		"issue #6 is left out: it is by stranger, and has changed since member labelled it; read it at six, then label it again or use 'git deckent run --issue 6'",
	}, warningsOf(reader))

	site.failure = forge.ErrUnreachable
	_, err = (&Reader{Forge: site}).Labelled(t.Context(), "ready")
	assert.ErrorIs(t, err, forge.ErrUnreachable)
}

func TestAClosedIssueIsTakenWithAWarning(t *testing.T) {
	reader := &Reader{Forge: board{issues: []forge.Issue{{Number: 1, Author: "member", Title: "Fix\nit", Body: "Now"}}}}
	brief, err := reader.One(t.Context(), "1")
	require.NoError(t, err)
	assert.Equal(t, "Fix it\n\nNow", brief.Description)
	assert.Equal(t, []string{"issue #1 is closed"}, warningsOf(reader))
}
