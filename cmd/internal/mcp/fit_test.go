package mcp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFitKeepsBothEndsAndSaysWhatIsMissing(t *testing.T) {
	type result struct {
		Output    string         `json:"output"`
		Files     []string       `json:"files"`
		Patch     string         `json:"patch"`
		Truncated map[string]int `json:"truncated,omitempty"`
	}
	whole := result{Output: "first" + strings.Repeat("ğ", maxResult) + "last", Files: slices.Repeat([]string{"a.go"}, 20000), Patch: strings.Repeat("+", maxPage)}
	data, err := new(server).newCall(t.Context()).encode(whole, nil)
	require.NoError(t, err)
	require.LessOrEqual(t, len(data), maxResult)

	var got result
	require.NoError(t, json.Unmarshal(data, &got))
	require.Regexp(t, `^firstğ+\n.* bytes left out .*\nğ+last$`, got.Output)
	require.Len(t, whole.Files, len(got.Files)+got.Truncated["files"])
	require.Equal(t, whole.Patch, got.Patch)
}

func TestPagesAddUpToThePatch(t *testing.T) {
	for _, unit := range []string{"+line\n", "ğ€😀", "\x1b\"\\", "x"} {
		for _, size := range []int{0, maxPage - 2, maxPage, 3 * maxPage} {
			patch := strings.Repeat(unit, size/len(unit))
			read := ""
			for more, offset := true, int64(0); more; {
				page, err := pageOf(strings.NewReader(patch), offset)
				require.NoError(t, err)
				sent, err := new(server).newCall(t.Context()).encode(page, nil)
				require.NoError(t, err)
				require.NoError(t, json.Unmarshal(sent, &page))
				read += page.Patch
				offset = page.NextOffset
				more = page.NextOffset > 0
			}
			require.Equal(t, patch, read)
		}
	}
}
