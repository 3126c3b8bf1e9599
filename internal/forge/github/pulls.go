package github

import (
	"context"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

func (c *client) FindPull(ctx context.Context, branch string) (*forge.Pull, error) {
	// The filter needs the owner's present name, which the remote may not have.
	head, err := c.repository(ctx, c.head)
	if err != nil {
		return nil, err
	}
	pulls, err := everyPage(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		options := &gh.PullRequestListOptions{State: "open", Head: nameOf(head).Owner + ":" + branch, Direction: "asc", ListOptions: page}
		return c.api.PullRequests.List(ctx, c.base.Owner, c.base.Repo, options)
	})
	if err != nil {
		return nil, explain(err, c.base.String())
	}
	for _, pull := range pulls {
		// An owner may have several forks, each with a branch of this name.
		if pull.GetHead().GetRef() == branch && pull.GetHead().GetRepo().GetID() == head.GetID() {
			return pullOf(pull), nil
		}
	}
	return nil, nil
}

func (c *client) Pull(ctx context.Context, number int) (*forge.Pull, error) {
	pull, _, err := c.api.PullRequests.Get(ctx, c.base.Owner, c.base.Repo, number)
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}
	return pullOf(pull), nil
}

func (c *client) OpenPull(ctx context.Context, pull forge.NewPull) (*forge.Pull, error) {
	request := gh.CreatePullRequest{Title: &pull.Title, Body: &pull.Body, Head: pull.Branch, Base: pull.Base, Draft: &pull.Draft}
	if c.head != c.base {
		fork, err := c.repository(ctx, c.head)
		if err != nil {
			return nil, err
		}
		owner := nameOf(fork).Owner
		request.Head = owner + ":" + pull.Branch
		if strings.EqualFold(owner, c.base.Owner) {
			request.HeadRepo = fork.FullName // the owner alone does not tell the two apart
		}
	}

	opened, _, err := c.api.PullRequests.Create(ctx, c.base.Owner, c.base.Repo, request)
	switch {
	case err == nil:
		return pullOf(opened), nil
	case says(err, "pull request already exists"):
		return nil, state.Refuse("%s already has a pull request from %s", c.base.String(), pull.Branch).Because(forge.ErrPullExists)
	case says(err, "draft pull requests are not supported"):
		return nil, state.Refuse("GitHub allows no draft pull requests in %s", c.base.String()).
			WithHint("run the command again without --draft")
	case statusOf(err) == http.StatusUnprocessableEntity:
		return nil, state.Refuse("GitHub refused a pull request from %s into %s: %s", pull.Branch, pull.Base, reasonOf(err))
	default:
		return nil, explain(err, c.base.String())
	}
}

func (c *client) EditPull(ctx context.Context, number int, edit forge.PullEdit) (*forge.Pull, error) {
	request := &gh.PullRequest{Title: edit.Title, Body: edit.Body, Base: &gh.PullRequestBranch{Ref: edit.Base}}
	edited, _, err := c.api.PullRequests.Edit(ctx, c.base.Owner, c.base.Repo, number, request)
	if err != nil {
		return nil, explain(err, c.numbered(number))
	}
	return pullOf(edited), nil
}

func pullOf(from *gh.PullRequest) *forge.Pull {
	pull := &forge.Pull{
		Number: from.GetNumber(),
		URL:    from.GetHTMLURL(),
		Title:  from.GetTitle(),
		Body:   from.GetBody(),
		State:  state.PullOpen,
		Draft:  from.GetDraft(),
		Branch: from.GetHead().GetRef(),
		Commit: from.GetHead().GetSHA(),
		Base:   from.GetBase().GetRef(),
	}
	switch {
	case !from.GetMergedAt().IsZero():
		pull.State = state.PullMerged
		// Before the merge, this field names a trial merge that is on no branch.
		pull.MergeCommit = from.GetMergeCommitSHA()
	case from.GetState() == "closed":
		pull.State = state.PullClosed
	}
	return pull
}
