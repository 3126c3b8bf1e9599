package gitea

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// FindPull reads all open pull requests: Gitea finds one by its branch only if it is told the base too.
func (c *client) FindPull(ctx context.Context, branch string) (*forge.Pull, error) {
	head, err := c.repository(ctx, c.head)
	if err != nil {
		return nil, err
	}
	pulls, err := everyPage(c.base.String(), func(pull *sdk.PullRequest) int64 { return pull.ID },
		func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
			options := sdk.ListPullRequestsOptions{ListOptions: page, State: sdk.StateOpen, Sort: "oldest"}
			return c.api(ctx).ListRepoPullRequests(c.base.Owner, c.base.Repo, options)
		})
	for _, pull := range pulls {
		// Anyone's fork may have a branch of this name.
		if pull.Head != nil && pull.Head.Name == branch && pull.Head.RepoID == head.ID {
			return c.pullOf(ctx, pull)
		}
	}
	return nil, err
}

func (c *client) Pull(ctx context.Context, number int) (*forge.Pull, error) {
	pull, response, err := c.api(ctx).GetPullRequest(c.base.Owner, c.base.Repo, int64(number))
	if err != nil {
		return nil, explain(response, err, c.numbered(number))
	}
	return c.pullOf(ctx, pull)
}

func (c *client) OpenPull(ctx context.Context, pull forge.NewPull) (*forge.Pull, error) {
	base, err := c.presentName(ctx, c.base)
	if err != nil {
		return nil, err
	}
	request := sdk.CreatePullRequestOption{Title: pull.Title, Body: pull.Body, Head: pull.Branch, Base: pull.Base}
	if pull.Draft {
		request.Title = "WIP: " + pull.Title
	}
	if c.head != c.base {
		fork, err := c.presentName(ctx, c.head)
		if err != nil {
			return nil, err
		}
		request.Head = fork.Owner + ":" + pull.Branch
	}

	opened, response, err := c.api(ctx).CreatePullRequest(base.Owner, base.Repo, request)
	switch {
	case err == nil:
		return c.pullOf(ctx, opened)
	case statusOf(response) == http.StatusConflict:
		return nil, state.Refuse("%s already has a pull request from %s", c.base.String(), pull.Branch).Because(forge.ErrPullExists)
	case statusOf(response) == http.StatusNotFound:
		return nil, state.Refuse("Gitea cannot open a pull request from %s into %s: a branch is missing, or %s takes no pull requests",
			request.Head, pull.Base, c.base.String()).Because(state.ErrNotFound)
	default:
		return nil, explain(response, err, c.base.String())
	}
}

func (c *client) EditPull(ctx context.Context, number int, edit forge.PullEdit) (*forge.Pull, error) {
	base, err := c.presentName(ctx, c.base)
	if err != nil {
		return nil, err
	}
	request := sdk.EditPullRequestOption{Body: edit.Body}
	if edit.Base != nil {
		request.Base = *edit.Base
	}
	if edit.Title != nil {
		present, response, err := c.api(ctx).GetPullRequest(base.Owner, base.Repo, int64(number))
		if err != nil {
			return nil, explain(response, err, c.numbered(number))
		}
		request.Title = retitled(present, *edit.Title)
	}

	edited, response, err := c.api(ctx).EditPullRequest(base.Owner, base.Repo, int64(number), request)
	if err != nil {
		return nil, explain(response, err, c.numbered(number))
	}
	return c.pullOf(ctx, edited)
}

// draftMark returns the start of a title that makes the pull request a draft, with the spaces after it.
// It is empty for a draft on a server that has marks of its own.
func draftMark(pull *sdk.PullRequest) string {
	for _, mark := range []string{"WIP:", "[WIP]"} {
		if pull.Draft && len(pull.Title) >= len(mark) && strings.EqualFold(pull.Title[:len(mark)], mark) {
			return strings.TrimSuffix(pull.Title, strings.TrimLeft(pull.Title[len(mark):], " "))
		}
	}
	return ""
}

// retitled keeps a draft a draft.
func retitled(pull *sdk.PullRequest, title string) string {
	if pull.Draft && draftMark(pull) == "" {
		return pull.Title
	}
	return draftMark(pull) + title
}

func (c *client) pullOf(ctx context.Context, from *sdk.PullRequest) (*forge.Pull, error) {
	if from.Head == nil || from.Base == nil {
		return nil, fmt.Errorf("read %s: Gitea names no branches", c.numbered(int(from.Index)))
	}
	pull := &forge.Pull{
		Number: int(from.Index),
		URL:    from.HTMLURL,
		Title:  strings.TrimPrefix(from.Title, draftMark(from)),
		Body:   from.Body,
		State:  state.PullOpen,
		Draft:  from.Draft,
		Branch: from.Head.Name, // its Ref names something else once the branch is deleted
		Commit: from.Head.Sha,
		Base:   from.Base.Name,
	}
	if from.State == sdk.StateOpen {
		return pull, nil
	}

	pull.State = state.PullClosed
	if from.HasMerged {
		pull.State = state.PullMerged
	}
	if from.HasMerged && from.MergedCommitID != nil {
		pull.MergeCommit = *from.MergedCommitID
	}
	var err error
	pull.Commit, err = c.lastCommit(ctx, pull.Number)
	return pull, err
}

// lastCommit is what an ended pull request held. Gitea's own answer follows
// the branch, and so would make a commit that was pushed after the merge seem merged.
func (c *client) lastCommit(ctx context.Context, number int) (string, error) {
	name := fmt.Sprintf("refs/pull/%d/head", number)
	refs, response, err := c.api(ctx).GetRepoRefs(c.base.Owner, c.base.Repo, name)
	if err != nil {
		return "", explain(response, err, c.numbered(number))
	}
	for _, ref := range refs {
		if ref.Ref == name && ref.Object != nil {
			return ref.Object.SHA, nil
		}
	}
	return "", fmt.Errorf("read %s: Gitea has no %s", c.numbered(number), name)
}
