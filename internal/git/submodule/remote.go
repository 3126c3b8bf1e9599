package submodule

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// URLIn returns the URL that a tree's .gitmodules gives for a path, or "".
func (c Clone) URLIn(ctx context.Context, tree, path string) (string, error) {
	links, err := c.Describe(ctx, tree, []Link{{Path: path}})
	if err != nil {
		return "", err
	}
	return links[0].URL, nil
}

// Origin returns what the relative URLs of the clone's submodules start from.
// As in git, that is the URL of the branch's remote, or of origin, or else the clone's own folder.
func (c Clone) Origin(ctx context.Context, branch string) (string, error) {
	remote, err := c.git("config", "--default", "origin", "branch."+branch+".remote").Line(ctx)
	if err != nil {
		return "", err
	}
	url, err := c.git("config", "--default", "", "remote."+remote+".url").Line(ctx)
	if isRelative(url) {
		return ResolveURL(c.Place(), url), err
	}
	return cmp.Or(url, c.Place()), err
}

func isRelative(url string) bool {
	return strings.HasPrefix(url, "./") || strings.HasPrefix(url, "../")
}

// ResolveURL works out what a submodule's URL means in a repository that was cloned from origin.
func ResolveURL(origin, url string) string {
	if !isRelative(url) {
		return url
	}
	origin = strings.TrimRight(origin, "/")
	separator := "/"
	for isRelative(url) {
		step, rest, _ := strings.Cut(url, "/")
		url = rest
		// The colon is that of "host:path".
		if i := strings.LastIndexAny(origin, "/:"); step == ".." && i >= 0 {
			separator = origin[i : i+1]
			origin = origin[:i]
		}
	}
	return origin + separator + url
}

// RemotesAt names the clone's remotes that have the URL.
func (c Clone) RemotesAt(ctx context.Context, url string) ([]string, error) {
	if !c.Exists() {
		return nil, nil
	}
	records, err := c.git("config", "-z", "--get-regexp", `^remote\..*\.url$`).Records(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	var names []string
	for _, record := range records {
		key, value, _ := strings.Cut(strings.TrimPrefix(record, "remote."), "\n")
		if strings.TrimRight(value, "/") == strings.TrimRight(url, "/") {
			names = append(names, strings.TrimSuffix(key, ".url"))
		}
	}
	return names, nil
}

// PushedTo reports whether the repository at the URL is known to have the
// commit. If neither clone has a remote there, the user reaches it by another
// address, so any remote counts, unless the URL is a new one.
func (t Transfer) PushedTo(ctx context.Context, url string, isNew bool) (bool, error) {
	receivers, err := t.To.RemotesAt(ctx, url)
	if err != nil {
		return false, err
	}
	senders, err := t.From.RemotesAt(ctx, url)
	if err != nil {
		return false, err
	}
	if len(receivers)+len(senders) == 0 && !isNew {
		return t.Pushed(ctx)
	}
	return t.pushedTo(ctx, branchesOf(receivers), branchesOf(senders))
}

// branchesOf returns the options of "git rev-list" that name the remotes' branches.
func branchesOf(remotes []string) []string {
	var options []string
	for _, remote := range remotes {
		options = append(options, "--remotes="+remote)
	}
	return options
}
