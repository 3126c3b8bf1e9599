package gitea

import (
	"strconv"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/state"
)

const (
	// pageSize is the most that Gitea puts on a page, unless it is set up to put fewer.
	pageSize = 50
	// maxListed ends a list whose pages never do.
	maxListed = 10_000
)

const totalHeader = "X-Total-Count"

// everyPage reads a list about the subject to its end. Gitea's lists differ: some have no link to the next page,
// some give everything on each page, and some leave out of a page what the user may not see. So a short page proves nothing.
func everyPage[T any](subject string, idOf func(T) int64, read func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	var all []T
	seen := map[int64]bool{}
	longest := 1
	for page := 1; max(page, len(all)) <= maxListed; page++ {
		items, response, err := read(sdk.ListOptions{Page: page, PageSize: pageSize})
		if err != nil {
			return nil, explain(response, err, subject)
		}
		before := len(all)
		for _, item := range items {
			if !seen[idOf(item)] {
				seen[idOf(item)] = true
				all = append(all, item)
			}
		}

		longest = max(longest, len(items))
		total, _ := strconv.Atoi(response.Header.Get(totalHeader))
		complete := total > 0 && len(all) >= total
		pastTheEnd := len(all) == before && page*longest >= total
		if complete || pastTheEnd {
			return all, nil
		}
	}
	return nil, state.Refuse("a list on Gitea has more than %d entries", maxListed)
}
