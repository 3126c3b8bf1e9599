// Package gitea talks to Gitea, or Forgejo.
package gitea

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
)

const userAgent = "git-deckent"

type client struct {
	http *http.Client
	// root is the site's address, and ends in a slash.
	root       string
	base, head forge.Name
}

// New makes a client, and sends nothing. The HTTP client adds the login, and deals with rate limits and caching.
func New(httpClient *http.Client, place forge.Place) (forge.Forge, error) {
	return &client{http: httpClient, root: place.API, base: place.Base, head: place.Head}, nil
}

// api makes a client of the SDK for each call, since one holds a single context.
func (c *client) api(ctx context.Context) *sdk.Client {
	// Only the question for the server's version could fail, and the empty version turns that off.
	api, _ := sdk.NewClient(c.root, sdk.SetGiteaVersion(""), sdk.SetHTTPClient(c.http), sdk.SetContext(ctx), sdk.SetUserAgent(userAgent))
	return api
}

func (c *client) Repository(ctx context.Context) (forge.Repository, error) {
	found, err := c.repository(ctx, c.base)
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{Name: nameOf(found), DefaultBranch: found.DefaultBranch, Parent: nameOf(found.Parent)}, nil
}

// repository also finds one that has been renamed, or given to another owner.
func (c *client) repository(ctx context.Context, name forge.Name) (*sdk.Repository, error) {
	found, response, err := c.api(ctx).GetRepo(name.Owner, name.Repo)
	return found, explain(response, err, name.String())
}

// presentName is the one to write to. A write to a former name would be redirected, and might arrive as a read.
func (c *client) presentName(ctx context.Context, name forge.Name) (forge.Name, error) {
	found, err := c.repository(ctx, name)
	return nameOf(found), err
}

func nameOf(repository *sdk.Repository) forge.Name {
	if repository == nil {
		return forge.Name{}
	}
	return forge.Name{Owner: loginOf(repository.Owner), Repo: repository.Name}
}

func loginOf(user *sdk.User) string {
	if user == nil {
		return ""
	}
	return user.UserName
}

// authorOf is empty for a text that was imported from another site. It stands there in the name of someone who did not write it.
func authorOf(poster *sdk.User, originalAuthor string) string {
	if originalAuthor != "" {
		return ""
	}
	return loginOf(poster)
}

// numbered names an issue or a pull request as Gitea does.
func (c *client) numbered(number int) string { return fmt.Sprintf("%s#%d", c.base, number) }

// basePath is the base repository's part of an address.
func (c *client) basePath() string {
	return url.PathEscape(c.base.Owner) + "/" + url.PathEscape(c.base.Repo)
}

// apiPath is the address of something in the base repository, from the site's root.
func (c *client) apiPath(route string, args ...any) string {
	return "api/v1/repos/" + c.basePath() + "/" + fmt.Sprintf(route, args...)
}

// get sends a request that the SDK lacks, and fails as the SDK would. After success the caller closes the body.
func (c *client) get(ctx context.Context, path string) (*sdk.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.root+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return &sdk.Response{Response: response}, nil
	}
	defer response.Body.Close()
	var refusal struct{ Message string }
	_ = json.NewDecoder(response.Body).Decode(&refusal) // the status says enough
	return &sdk.Response{Response: response}, errors.New(strings.TrimSpace(response.Status + " " + refusal.Message))
}

// getPage reads a page of a list for which the SDK lacks an option, or has the wrong type.
func getPage[T any](ctx context.Context, c *client, path string, query url.Values, page sdk.ListOptions) ([]T, *sdk.Response, error) {
	query.Set("page", fmt.Sprint(page.Page))
	query.Set("limit", fmt.Sprint(page.PageSize))
	response, err := c.get(ctx, path+"?"+query.Encode())
	if err != nil {
		return nil, response, err
	}
	defer response.Body.Close()
	var items []T
	err = json.NewDecoder(response.Body).Decode(&items)
	return items, response, err
}
