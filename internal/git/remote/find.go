package remote

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Route says where a branch comes from, and where git would push what is built on it.
type Route struct {
	// Remotes has the names of all of the repository's remotes.
	Remotes []string
	// Base is the remote that has the branch, under the name Branch. It is empty if there is no telling which.
	Base, Branch string
	// Tracked is false if the branch has no upstream, so that Base is only the likeliest.
	Tracked bool
	Push    string
}

// RouteOf reads the route of a local branch, or of a remote one such as origin/main.
func RouteOf(ctx context.Context, repo *gitops.Repo, branch string) (Route, error) {
	names, err := gitcmd.InRepo(repo.CommonDir, "remote").Lines(ctx)
	if err != nil {
		return Route{}, err
	}
	settings, err := repo.Config(ctx)
	if err != nil {
		return Route{}, err
	}
	ref, err := repo.FindBranch(ctx, branch)
	if err != nil {
		return Route{}, err
	}

	route := Route{Remotes: names, Branch: branch}
	section := "branch." + branch + "."
	if strings.HasPrefix(ref.Name, "refs/remotes/") {
		route.Base, route.Branch = splitRemoteBranch(names, branch)
	} else if upstream := settings[section+"remote"]; slices.Contains(names, upstream) && settings[section+"merge"] != "" {
		route.Base = upstream
		route.Branch = strings.TrimPrefix(settings[section+"merge"], "refs/heads/")
	}
	route.Tracked = route.Base != ""
	route.Base = cmp.Or(route.Base, likeliest(names))
	route.Push = cmp.Or(settings[section+"pushremote"], settings["remote.pushdefault"], route.Base)
	return route, nil
}

// splitRemoteBranch takes the longest name that fits, since a remote's name may have a slash too.
func splitRemoteBranch(names []string, full string) (remote, branch string) {
	branch = full
	for _, name := range names {
		if rest, fits := strings.CutPrefix(full, name+"/"); fits && len(name) > len(remote) {
			remote = name
			branch = rest
		}
	}
	return remote, branch
}

func likeliest(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	for _, usual := range []string{"upstream", "origin"} {
		if slices.Contains(names, usual) {
			return usual
		}
	}
	return ""
}

// ForFetching returns a remote with the URL from which git fetches.
func ForFetching(ctx context.Context, commonDir, name string) (Remote, error) {
	url, err := gitcmd.InRepo(commonDir, "remote", "get-url", "--", name).Line(ctx)
	return Remote{CommonDir: commonDir, Name: name, URL: url}, err
}

// ForPushing returns a remote with the URL to which git pushes.
func ForPushing(ctx context.Context, commonDir, name string) (Remote, error) {
	url, err := gitcmd.InRepo(commonDir, "remote", "get-url", "--push", "--", name).Line(ctx)
	return Remote{CommonDir: commonDir, Name: name, URL: url}, err
}
