// Package github talks to GitHub, or GitHub Enterprise.
package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// pageSize is the most that GitHub puts on a page.
	pageSize = 100
	// maxPages ends a list that never does.
	maxPages = 100
)

type client struct {
	api        *gh.Client
	base, head forge.Name
}

// New makes a client, and sends nothing. The HTTP client adds the login, and deals with rate limits and caching.
func New(httpClient *http.Client, place forge.Place) (forge.Forge, error) {
	api, err := gh.NewClient(
		gh.WithHTTPClient(httpClient),
		gh.WithURLs(&place.API, nil),
		gh.WithUserAgent("git-deckent"),
		gh.WithDisableRateLimitCheck(),
	)
	if err != nil {
		return nil, fmt.Errorf("make a client for GitHub: %w", err)
	}
	return &client{api: api, base: place.Base, head: place.Head}, nil
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	found, err := c.repository(ctx, c.base)
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{
		Name:          nameOf(found),
		DefaultBranch: found.GetDefaultBranch(),
		Parent:        nameOf(found.GetParent()),
	}, nil
}

// repository also finds one that has been renamed, or given to another owner.
func (c *client) repository(ctx context.Context, name forge.Name) (*gh.Repository, error) {
	found, _, err := c.api.Repositories.Get(ctx, name.Owner, name.Repo)
	return found, explain(err, name.String())
}

func nameOf(repository *gh.Repository) forge.Name {
	return forge.Name{Owner: repository.GetOwner().GetLogin(), Repo: repository.GetName()}
}

// CanWrite asks for the person's permission. A comment's author_association would
// prove nothing: a MEMBER or a COLLABORATOR may have read access alone.
func (c *client) CanWrite(ctx context.Context, login string) (bool, error) {
	if login == "" {
		return false, nil // a deleted account
	}
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.base.Owner, c.base.Repo, url.PathEscape(login))
	switch {
	case statusOf(err) == http.StatusNotFound:
		return false, nil
	case says(err, "must have push access"):
		// GitHub does not tell those who work from a fork. Only the owner is then known to have access.
		repository, err := c.Repository(ctx)
		return err == nil && strings.EqualFold(repository.Name.Owner, login), err
	case err != nil:
		return false, explain(err, c.base.String())
	}
	// The role "maintain" is given as "write", and "triage" as "read".
	return level.GetPermission() == "admin" || level.GetPermission() == "write", nil
}

// everyPage reads a list to its end.
func everyPage[T any](read func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for number := 1; number <= maxPages; number++ {
		page, response, err := read(gh.ListOptions{Page: number, PerPage: pageSize})
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		// A full page stays "not modified" when another is added after it, so its remembered links prove nothing.
		if response.NextPage == 0 && len(page) < pageSize {
			return all, nil
		}
	}
	return nil, state.Refuse("a list on GitHub has more than %d pages", maxPages)
}

// numbered names an issue or a pull request as GitHub does.
func (c *client) numbered(number int) string { return fmt.Sprintf("%s#%d", c.base, number) }
