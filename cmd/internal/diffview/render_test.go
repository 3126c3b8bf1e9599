package diffview

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

const hunk = "@@ -1 +1 @@\n"

func render(t *testing.T, patch string, colors *Colors) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Render(&out, strings.NewReader(patch), Options{Colors: colors}))
	return out.String()
}

// highlights renders a hunk with only its word highlights showing, as «word».
func highlights(t *testing.T, lines string) string {
	t.Helper()
	out := strings.TrimPrefix(render(t, hunk+lines, &Colors{}), hunk)
	return strings.NewReplacer(reverse, "«", reset, "»").Replace(out)
}

func TestRenderColoursEachPart(t *testing.T) {
	patch := `diff --git a/f b/f
index 1111111111111111111111111111111111111111..2222222222222222222222222222222222222222 100644
--- a/f
+++ b/f
@@ -1,2 +1,2 @@ func f() @@
 index 11111111..22222222
--- a/one
+++ b/two` + " \r" + `
\ No newline at end of file
diff --git a/g b/g
--- a/g
`
	want := `M(diff --git a/f b/f)
M(index 1111111..2222222 100644)
M(--- a/f)
M(+++ b/f)
H(@@ -1,2 +1,2 @@)F( func f() @@)
C( index 11111111..22222222)
O(--- a/one)
N(+++ b/two)W( ^M)
C(\ No newline at end of file)
M(diff --git a/g b/g)
M(--- a/g)
`
	colors := &Colors{Meta: "M(", Frag: "H(", Func: "F(", Old: "O(", New: "N(", Context: "C(", Whitespace: "W("}
	assert.Equal(t, want, strings.ReplaceAll(render(t, patch, colors), reset, ")"))
}

func TestRenderMakesControlsVisible(t *testing.T) {
	patch := hunk + "+\t\x1b]0;title\a é\xe9 \u009b\u202e\x7f\r\n"
	assert.Equal(t, hunk+"+\t^[]0;title^G é<E9> <U+009B><U+202E>^?^M\n", render(t, patch, nil))
}

func TestHighlights(t *testing.T) {
	for name, want := range map[string]string{
		"one word":         "-total := «price» * count\n+total := «cost» * count\n",
		"unrelated":        "-return errors.New(message)\n+for i := range items {\n",
		"inserted line":    "-send(user, «1»)\n+send(admin, 0)\n+send(user, «2»)\n",
		"across a marker":  "-the last «line»\n\\ No newline at end of file\n+the last «word»\n",
		"not past context": "-let x = 1\n same\n+let x = 2\n",
		"two blocks":       "-let x = «1»\n+let x = «2»\n-let y = «3»\n+let y = «4»\n",
	} {
		lines := strings.NewReplacer("«", "", "»", "").Replace(want)
		assert.Equal(t, want, highlights(t, lines), name)
	}
}

func TestHighlightsStopWhenTheBudgetIsSpent(t *testing.T) {
	patch := hunk + "-let x = 1\n+let x = 2\n"
	var out strings.Builder
	r := renderer{in: bufio.NewReader(strings.NewReader(patch)), out: printer{bufio.NewWriter(&out)}, highlight: true}
	require.ErrorIs(t, r.run(), io.EOF)
	r.flushBlock()
	require.NoError(t, r.out.Flush())
	assert.Equal(t, patch, out.String())
}

func TestLongLinesKeepTheirCharacters(t *testing.T) {
	for pad := range 4 {
		patch := hunk + "-short\n+" + strings.Repeat("x", pad) + strings.Repeat("😀", bufferSize) + "\n next\n"
		assert.Equal(t, patch, render(t, patch, &Colors{}))
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestHugeLineIsNotHeld(t *testing.T) {
	line := io.LimitReader(&endless{text: strings.Repeat("x", 4096)}, 50<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, Render(io.Discard, io.MultiReader(strings.NewReader(hunk+"-"), line), Options{Colors: &Colors{}}))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2<<20))
}

func TestRenderStreamsAndStopsWithItsReader(t *testing.T) {
	for _, text := range []string{"-removed\n", "one endless line"} {
		r, w := io.Pipe()
		require.NoError(t, r.Close())
		patch := io.MultiReader(strings.NewReader(hunk), &endless{text: text})
		require.ErrorIs(t, Render(w, patch, Options{Colors: &Colors{}}), io.ErrClosedPipe)
	}
}

func TestRenderReportsAReadError(t *testing.T) {
	broken := errors.New("git died")
	var out strings.Builder
	err := Render(&out, io.MultiReader(strings.NewReader(hunk+"-a\n"), iotest.ErrReader(broken)), Options{Colors: &Colors{}})
	require.ErrorIs(t, err, broken)
	assert.Equal(t, hunk+"-a\n", out.String())
}

func FuzzRender(f *testing.F) {
	f.Add("-one caf\xe9 two\r\n+one caf\xe8 two \n\n\\ x\nindex 1..2\n@@ \x1b[31m")
	f.Add("-abcdefg\x7fabcdefg\x1fabcdefg\xffabcdefgh\n+\n-\n")
	sequence := regexp.MustCompile("\x1b\\[[0-9]*m")
	f.Fuzz(func(t *testing.T, lines string) {
		colors := DefaultColors()
		plain := render(t, hunk+lines, nil)
		require.True(t, utf8.ValidString(plain))
		require.False(t, strings.ContainsFunc(plain, func(r rune) bool { return term.IsControl(r) && r != '\n' && r != '\t' }))
		require.Equal(t, plain, sequence.ReplaceAllString(render(t, hunk+lines, &colors), ""))
	})
}

func BenchmarkRender(b *testing.B) {
	const lines = " \tif err != nil {\n-\t\treturn fmt.Errorf(\"open %s: %w\", path, err)\n+\t\treturn fmt.Errorf(\"read %s: %w\", name, err)\n \t}\n"
	patch := hunk + strings.Repeat(lines, 125_000)
	colors := DefaultColors()
	for name, opts := range map[string]Options{"plain": {}, "colour": {Colors: &colors}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(patch)))
			for b.Loop() {
				require.NoError(b, Render(io.Discard, strings.NewReader(patch), opts))
			}
		})
	}
}
