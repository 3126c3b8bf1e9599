package inert

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"Fixes #12":                               "Fixes ref. #12",
		"CLOSES: #1, resolved\n#2":                "CLOSES ref.: #1, resolved ref.\n#2",
		"fix#3":                                   "fix ref.#3",
		"fixed team/shop.js#4":                    "fixed ref. team/shop.js#4",
		"close gh-5":                              "close ref. gh-5",
		"Resolves https://x.org/a/b/issues/6":     "Resolves ref. https://x.org/a/b/issues/6",
		"fixes <https://x.org/a/b/pull/7>":        "fixes ref. <https://x.org/a/b/pull/7>",
		"**Fixes** [#8](x), _closes_ !9":          "**Fixes ref.** [#8](x), _closes ref._ !9",
		"Implements issue #10":                    "Implements ref. issue #10",
		"reopens\u00a0#11":                        "reopens ref.\u00a0#11",
		"fixes fixes #1":                          "fixes fixes ref. #1",
		"@ann, (@team/core) and _@bob_ @c @d@@ed": "@ ann, (@ team/core) and _@ bob_ @ c @ d@@ ed",
	} {
		assert.Equal(t, want, Text(text))
		assert.Equal(t, want, Text(want), "a second pass changes nothing")
	}
}

func TestHarmlessTextStays(t *testing.T) {
	for _, text := range []string{
		"", "Fix the login", "See #12", "prefixes #1", "Fix the bug of #3", "fix: handle #include", "ann@example.org", "a @ b", "uses actions/checkout@v4",
	} {
		assert.Equal(t, text, Text(text))
	}
}

func TestWithoutFolders(t *testing.T) {
	task := filepath.FromSlash("/home/ann/shop/task")
	for text, want := range map[string]string{
		"[a](TASK/a.go:3), TASK/b and file://TASK/c": "[a](a.go:3), b and c",
		"in TASK, or `TASK`":                         "in ., or `.`",
		"TASK/.env":                                  "./.env",
		"/mnt/xTASK/a and TASKs":                     "/mnt/xTASK/a and TASKs",
		"src/app/a.go serves /app/b":                 "src/app/a.go serves /app/b",
	} {
		assert.Equal(t, strings.ReplaceAll(want, "TASK", task), WithoutFolders(strings.ReplaceAll(text, "TASK", task), task, "/app", ""))
	}
}
