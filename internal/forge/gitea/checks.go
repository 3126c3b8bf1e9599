package gitea

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// Checks reads the commit's statuses, through which Gitea's Actions report too. Their IDs count from 1 on each commit.
func (c *client) Checks(ctx context.Context, commit string) ([]forge.Check, error) {
	path := c.apiPath("commits/%s/statuses", url.PathEscape(commit))
	statuses, err := everyPage(c.base.String()+"@"+commit, func(status sdk.Status) int64 { return status.ID },
		func(page sdk.ListOptions) ([]sdk.Status, *sdk.Response, error) {
			// This means oldest first. The usual order is by whole seconds, in which pages may overlap and leave gaps.
			return getPage[sdk.Status](ctx, c, path, url.Values{"sort": {"highestindex"}}, page)
		})
	if err != nil {
		return nil, err
	}

	// The newest of each name comes first, and stays.
	slices.SortFunc(statuses, func(a, b sdk.Status) int { return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(b.ID, a.ID)) })
	statuses = slices.CompactFunc(statuses, func(a, b sdk.Status) bool { return a.Context == b.Context })
	var checks []forge.Check
	for _, status := range statuses {
		checks = append(checks, forge.Check{
			ID:      fmt.Sprintf("%s-%d", commit, status.ID),
			Name:    status.Context,
			State:   stateOf(status),
			Summary: status.Description,
			URL:     c.absolute(status.TargetURL),
		})
	}
	return checks, nil
}

func commitOf(check forge.Check) string {
	commit, _, _ := strings.Cut(check.ID, "-")
	return commit
}

func stateOf(status sdk.Status) state.CIState {
	switch status.State {
	case sdk.StatusSuccess, sdk.StatusWarning, "skipped":
		return state.CIPassed
	case sdk.StatusFailure, sdk.StatusError:
		return state.CIFailed
	default:
		return state.CIPending
	}
}

// absolute completes a link within the site, as Actions gives one.
func (c *client) absolute(link string) string {
	root, err := url.Parse(c.root)
	if err != nil || !strings.HasPrefix(link, "/") {
		return link
	}
	return root.Scheme + "://" + root.Host + link
}
