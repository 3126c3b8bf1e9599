package gitea

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

func (c *client) Issue(ctx context.Context, number int) (*forge.Issue, error) {
	found, response, err := c.api(ctx).GetIssue(c.base.Owner, c.base.Repo, int64(number))
	if err != nil {
		return nil, explain(response, err, c.numbered(number))
	}
	if found.PullRequest != nil {
		return nil, state.Refuse("%s is a pull request, not an issue", c.numbered(number))
	}
	return new(issueOf(found)), nil
}

func (c *client) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	options := sdk.ListIssueOption{State: sdk.StateOpen, Type: sdk.IssueTypeIssue}
	// Gitea would take a name with a comma for two labels.
	if !strings.Contains(label, ",") {
		options.Labels = []string{label}
	}
	found, err := everyPage(c.base.String(), func(issue *sdk.Issue) int64 { return issue.ID },
		func(page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
			options.ListOptions = page
			return c.api(ctx).ListRepoIssues(c.base.Owner, c.base.Repo, options)
		})

	var issues []forge.Issue
	for _, issue := range found {
		// For a label that it does not know, Gitea lists every issue.
		if slices.ContainsFunc(issue.Labels, func(has *sdk.Label) bool { return isNamed(has, label) }) {
			issues = append(issues, issueOf(issue))
		}
	}
	slices.SortFunc(issues, func(a, b forge.Issue) int { return a.Number - b.Number })
	return issues, err
}

func isNamed(label *sdk.Label, name string) bool {
	return label != nil && strings.EqualFold(label.Name, name)
}

func issueOf(issue *sdk.Issue) forge.Issue {
	return forge.Issue{
		Number:    int(issue.Index),
		URL:       issue.HTMLURL,
		Author:    authorOf(issue.Poster, issue.OriginalAuthor),
		Title:     issue.Title,
		Body:      issue.Body,
		Open:      issue.State == sdk.StateOpen,
		UpdatedAt: issue.Updated,
	}
}

// event is an entry of an issue's timeline. The SDK's type for one cannot read its label.
type event struct {
	ID    int64      `json:"id"`
	Type  string     `json:"type"`
	User  *sdk.User  `json:"user"`
	Label *sdk.Label `json:"label"`
	// Body is "1" for a label that was given, and empty for one that was taken away.
	Body string    `json:"body"`
	At   time.Time `json:"created_at"`
}

func (c *client) Labelling(ctx context.Context, number int, label string) (forge.Labelling, error) {
	oldestFirst, err := everyPage(c.numbered(number), func(e event) int64 { return e.ID },
		func(page sdk.ListOptions) ([]event, *sdk.Response, error) {
			events, response, err := getPage[event](ctx, c, c.apiPath("issues/%d/timeline", number), url.Values{}, page)
			if err == nil {
				response.Header.Del(totalHeader) // here it counts only the page
			}
			return events, response, err
		})

	var last forge.Labelling
	for _, e := range oldestFirst {
		if e.Type != "label" || !isNamed(e.Label, label) {
			continue
		}
		last = forge.Labelling{}
		if e.Body == "1" {
			last = forge.Labelling{Login: loginOf(e.User), At: e.At}
		}
	}
	return last, err
}
