package github

import (
	"context"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

func (c *client) Issue(ctx context.Context, number int) (*forge.Issue, error) {
	found, _, err := c.api.Issues.Get(ctx, c.base.Owner, c.base.Repo, number)
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}
	if found.IsPullRequest() {
		return nil, state.Refuse("%s is a pull request, not an issue", c.numbered(number))
	}

	// GitHub redirects to an issue that has been transferred, where its number means another.
	repository, err := c.Repository(ctx)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(found.GetRepositoryURL(), "/"+repository.Name.String()) {
		return nil, state.Refuse("%s has moved to %q", c.numbered(number), found.GetHTMLURL()).Because(state.ErrNotFound)
	}
	return new(issueOf(found)), nil
}

func (c *client) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	options := &gh.IssueListByRepoOptions{State: "open", Sort: "created", Direction: "asc"}
	// GitHub would take a name with a comma for two labels.
	if !strings.Contains(label, ",") {
		options.Labels = []string{label}
	}
	found, err := everyPage(func(page gh.ListOptions) ([]*gh.Issue, *gh.Response, error) {
		options.ListOptions = page
		return c.api.Issues.ListByRepo(ctx, c.base.Owner, c.base.Repo, options)
	})
	if err != nil {
		return nil, explain(err, c.base.String())
	}

	var issues []forge.Issue
	for _, issue := range found {
		labelled := slices.ContainsFunc(issue.Labels, func(has *gh.Label) bool { return strings.EqualFold(has.GetName(), label) })
		if labelled && !issue.IsPullRequest() {
			issues = append(issues, issueOf(issue))
		}
	}
	return issues, nil
}

func issueOf(issue *gh.Issue) forge.Issue {
	return forge.Issue{
		Number:    issue.GetNumber(),
		URL:       issue.GetHTMLURL(),
		Author:    issue.GetUser().GetLogin(),
		Title:     issue.GetTitle(),
		Body:      issue.GetBody(),
		Open:      issue.GetState() == "open",
		UpdatedAt: issue.GetUpdatedAt().Time,
	}
}

func (c *client) Labelling(ctx context.Context, number int, label string) (forge.Labelling, error) {
	oldestFirst, err := everyPage(func(page gh.ListOptions) ([]*gh.IssueEvent, *gh.Response, error) {
		return c.api.Issues.ListIssueEvents(ctx, c.base.Owner, c.base.Repo, number, &page)
	})
	if err != nil {
		return forge.Labelling{}, explain(err, c.numbered(number))
	}

	var last forge.Labelling
	for _, event := range oldestFirst {
		if !strings.EqualFold(event.GetLabel().GetName(), label) {
			continue
		}
		switch event.GetEvent() {
		case "labeled":
			last = forge.Labelling{Login: event.GetActor().GetLogin(), At: event.GetCreatedAt().Time}
		case "unlabeled":
			last = forge.Labelling{}
		}
	}
	return last, nil
}
