package connect

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/transport"
	"github.com/git-deckent/git-deckent/state"
)

const gitHubHost = "github.com"

// site is a host that is known to be a forge, and so may be given a login.
type site struct {
	isGitHub bool
	// pages is the root of what people see, and api is [forge.Place.API].
	pages, api *url.URL
}

// findSite returns nil for a remote that is on no known forge.
func findSite(ctx context.Context, remote address, request Request) (*site, error) {
	if request.Kind == "none" {
		return nil, nil
	}
	guess := request.Kind == "" || request.Kind == "auto"
	if remote.site == nil && guess {
		return nil, nil
	} else if remote.site == nil {
		return nil, state.Refuse("forge.kind is %s, but the remote's URL names no repository on a host", request.Kind).
			WithHint("correct the URL with 'git remote set-url', or type 'git deckent config set forge.kind auto'")
	}

	if found := gitHubAt(remote); found != nil && (guess || request.Kind == "github") {
		return found, nil
	}
	gitea := &site{pages: remote.site, api: remote.site}
	switch {
	case request.Kind == "github":
		return nil, state.Refuse("a GitHub login is sent only to github.com or to GH_HOST, and the remote is on %s", remote.site.Host).
			WithHint("if that is your GitHub Enterprise, set GH_HOST=%s", remote.site.Host)
	case !transport.IsPrivate(remote.site) && guess:
		request.Notice(state.Say("the remote uses plain HTTP, so no login is sent to %s, and no pull request can be opened there", remote.site.Host))
		return nil, nil
	case !transport.IsPrivate(remote.site):
		return nil, state.Refuse("the remote uses plain HTTP, so no login is sent to %s", remote.site.Host).
			WithHint("give it an https URL with 'git remote set-url'")
	case !guess:
		return gitea, nil
	}

	isGitea, err := answersAsGitea(ctx, remote.site, request.Notice)
	if errors.Is(err, forge.ErrUnreachable) && remote.overSSH {
		// Many servers speak nothing but SSH.
		request.Notice(state.Say("%s does not answer over HTTPS, so it counts as no known forge", remote.hostname))
		return nil, nil
	} else if err != nil || !isGitea {
		return nil, err
	}
	return gitea, nil
}

// gitHubAt knows GitHub by its name alone. No answer from a server can draw a GitHub token to it.
func gitHubAt(remote address) *site {
	if remote.hostname == gitHubHost {
		return &site{
			isGitHub: true,
			pages:    &url.URL{Scheme: "https", Host: gitHubHost, Path: "/"},
			api:      &url.URL{Scheme: "https", Host: "api.github.com", Path: "/"},
		}
	}
	pages := &url.URL{Scheme: "https", Host: strings.ToLower(strings.TrimSpace(os.Getenv("GH_HOST"))), Path: "/"}
	if pages.Hostname() != remote.hostname || !remote.overSSH && pages.Host != remote.site.Host {
		return nil
	}
	if transport.IsPrivate(remote.site) {
		pages.Scheme = remote.site.Scheme
	}
	if strings.HasSuffix(pages.Host, ".ghe.com") { // hosted by GitHub, and laid out as github.com is
		return &site{isGitHub: true, pages: pages, api: &url.URL{Scheme: "https", Host: "api." + pages.Host, Path: "/"}}
	}
	return &site{isGitHub: true, pages: pages, api: pages.JoinPath("api/v3/")}
}

// answersAsGitea asks for the version, without a login. It follows no redirect, since that could lead to another host.
func answersAsGitea(ctx context.Context, root *url.URL, notice func(state.Message)) (bool, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, root.JoinPath("api/v1/version").String(), nil)
	if err != nil {
		return false, err
	}
	response, err := transport.New(root, transport.Login{}, notice).RoundTrip(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	var answer struct{ Version, Message string }
	_ = json.NewDecoder(response.Body).Decode(&answer) // what is not JSON is not Gitea's
	if response.StatusCode == http.StatusForbidden {
		return answer.Message == "Only signed in user is allowed to call APIs.", nil
	}
	return response.StatusCode == http.StatusOK && answer.Version != "", nil
}
