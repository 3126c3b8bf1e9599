package gitea

import (
	"net/http"
	"testing"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readPages(total string, page func(number int) []int64) ([]int64, error) {
	return everyPage("a/b", func(id int64) int64 { return id }, func(options sdk.ListOptions) ([]int64, *sdk.Response, error) {
		return page(options.Page), &sdk.Response{Response: &http.Response{Header: http.Header{totalHeader: {total}}}}, nil
	})
}

func TestEveryPage(t *testing.T) {
	for name, list := range map[string]struct {
		total string
		pages [][]int64
	}{
		"short pages":         {"4", [][]int64{{1, 2}, {3, 4}}},
		"no total":            {"", [][]int64{{1, 2}, {3}, {4}, {}}},
		"all on each page":    {"", [][]int64{{1, 2, 3, 4}, {1, 2, 3, 4}}},
		"a hidden page":       {"6", [][]int64{{1, 2}, {}, {3, 4}, {}}},
		"a hidden first page": {"6", [][]int64{{}, {1, 2}, {3, 4}, {}}},
		"pages that shift":    {"4", [][]int64{{1, 2}, {2, 3}, {4}}},
	} {
		found, err := readPages(list.total, func(number int) []int64 { return list.pages[number-1] })
		require.NoError(t, err, name)
		assert.Equal(t, []int64{1, 2, 3, 4}, found, name)
	}

	_, err := readPages("", func(number int) []int64 { return []int64{int64(number)} })
	assert.ErrorContains(t, err, "more than 10000 entries")
}
