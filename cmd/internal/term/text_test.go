package term

import (
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestSafe(t *testing.T) {
	for _, tt := range []struct{ in, line, block string }{
		{"café 日本 \ufffd", "café 日本 \ufffd", "café 日本 \ufffd"},
		{"a\tb\r\nc\n", "a b c ", "a\tb\nc\n"},
		{"\x1b[2J\r\x7f", `\x1b[2J\x0d\x7f`, `\x1b[2J\x0d\x7f`},
		{"\u009b\u202e\u2066", `\u009b\u202e\u2066`, `\u009b\u202e\u2066`},
		{"caf\xe9", `caf\xe9`, `caf\xe9`},
	} {
		assert.Equal(t, tt.line, Safe(tt.in))
		assert.Equal(t, tt.block, SafeBlock(tt.in))
	}
}

func TestQuotePath(t *testing.T) {
	for in, want := range map[string]string{
		"docs/día uno.md": "docs/día uno.md",
		"a\tb\n":          `"a\tb\n"`,
		`say "hi"\`:       `"say \"hi\"\\"`,
		"é\x1b\xe9\u202e": `"é\033\351\342\200\256"`,
	} {
		assert.Equal(t, want, QuotePath(in))
	}
}

func TestShellQuoteSurvivesAShell(t *testing.T) {
	assert.Equal(t, "--base=origin/main", ShellQuote("--base=origin/main"))
	testrepo.Need(t, "bash")
	for _, word := range []string{"", "a b", "it's", "$HOME `id` *", "~", "#", "é", "a\nb'\\\x1b1\xe9"} {
		out, err := exec.Command("bash", "-c", `printf '[%s]' x `+ShellQuote(word)).Output()
		require.NoError(t, err)
		assert.Equal(t, "[x]["+word+"]", string(out))
	}
}

func TestWidthAndTruncate(t *testing.T) {
	red := Palette{On: true}.Red
	for _, tt := range []struct {
		in          string
		width, cols int
		want        string
	}{
		{"hello", 5, 5, "hello"},
		{"hello", 5, 4, "hel…"},
		{"hello", 5, 0, ""},
		{"日本語", 6, 4, "日…"},
		{"e\u0301e\u0301e\u0301", 3, 2, "e\u0301…"},
		{red("hello"), 5, 3, red("he…")},
	} {
		assert.Equal(t, tt.width, Width(tt.in), "%q", tt.in)
		assert.Equal(t, tt.want, Truncate(tt.in, tt.cols))
	}
}

func FuzzText(f *testing.F) {
	f.Add("a\x1b[31m日本\xe9\r\n\u202e\"", uint8(4))
	f.Fuzz(func(t *testing.T, s string, cols uint8) {
		for _, out := range []string{Safe(s), QuotePath(s), ShellQuote(s)} {
			require.True(t, utf8.ValidString(out))
			require.False(t, strings.ContainsFunc(out, IsControl))
		}
		if quoted := QuotePath(s); quoted != s {
			back, err := strconv.Unquote(quoted)
			require.NoError(t, err)
			require.Equal(t, s, back)
		}
		require.LessOrEqual(t, Width(Truncate(s, int(cols))), int(cols))
	})
}

func TestUnits(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Hour:              "0s",
		20 * time.Millisecond:   "20ms",
		420 * time.Millisecond:  "0.4s",
		1140 * time.Millisecond: "1.1s",
		3 * time.Second:         "3s",
		12 * time.Second:        "12s",
		time.Minute - 1:         "59s",
		210 * time.Second:       "3m 30s",
		65 * time.Minute:        "1h 5m",
		48 * time.Hour:          "48h 0m",
	} {
		assert.Equal(t, want, Duration(d))
	}
	for n, want := range map[int64]string{
		0: "0 B", 1024: "1.0 KiB", 1<<20 - 1: "1.0 MiB", 3 << 19: "1.5 MiB", math.MaxInt64: "8.0 EiB",
	} {
		assert.Equal(t, want, Bytes(n))
	}
}
