package issues

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVisibleText(t *testing.T) {
	for body, want := range map[string]string{
		"a <!-- secret --> b":                        "a  b",
		"a\r\n\r\n<!--\r\nsecret\r\n\r\n```\r\n-->b": "a\n\nb",
		"a\n\n<!-- secret\n\nnever closed":           "a",
		"a\n\n[//]: # (secret)\n\n<?secret?>":        "a",
		"a\u200b\u202e\U000E0041\U000E0100\x1b\x00b": "ab",
		"\u200b```\n<!-- secret -->\n":               "```",
		"<div>\n`<!-- secret -->`\n</div>":           "<div>\n``\n</div>",
		"a | b\n-|-\n`a | <!-- secret -->`":          "a | b\n-|-\n`a | `",
	} {
		visible, hidden := visibleText(body)
		assert.Equal(t, want, visible)
		assert.True(t, hidden, body)
	}
	for _, body := range []string{"Add `<!-- marker -->` here", "```php\n<?php a ?> <!-- b -->\n```", "Type <!-- to start", "[1]: https://example.com", "çğ\t日本"} {
		visible, hidden := visibleText(body)
		assert.Equal(t, body, visible)
		assert.False(t, hidden, body)
	}
}

func TestStatedNumbers(t *testing.T) {
	assert.Equal(t, []int{2, 3, 4, 7}, statedNumbers("Depends on #3, #4 and #2. **Blocked by:** #7. See #9. Not blocked by #5; depends on other/repo#6"))
}

func TestNamesOfAnIssue(t *testing.T) {
	for _, name := range []string{"12", "#12", " 012 ", "https://example.com/issues/app/issues/12/", "https://example.com/a/b/issues/12#issuecomment-3"} {
		number, _, err := parseName(name)
		assert.NoError(t, err, name)
		assert.Equal(t, 12, number, name)
	}
	for _, name := range []string{"", "0", "-1", "12x", "a/b#12", "99999999999", "https://example.com/a/b/pull/12", "https://example.com"} {
		assert.Error(t, CheckName(name), name)
	}
}
