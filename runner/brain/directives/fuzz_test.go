package directives_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		shop(f), directives.Template("en"), directives.Template("tr"), specKit, kiro, taskMaster,
		"- a\n\t- Files: `b c`, {d,e}.go (new)\n2. f\n   ```\n", "\xff\xfe-\x00 \x00a\x00", "a <!-- b\nc --> `<!--`\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := directives.Parse(data)
		if err != nil {
			var problems *directives.Error
			require.ErrorAs(t, err, &problems)
			require.NotEmpty(t, problems.Problems)
			return
		}
		require.Equal(t, len(doc.Tasks) == 0, doc.WhyEmpty != "")
		known := map[int]bool{}
		for _, task := range doc.Tasks {
			require.False(t, known[task.Number])
			known[task.Number] = true
		}
		for _, task := range doc.Tasks {
			require.NotEmpty(t, task.Title)
			for _, n := range task.DependsOn {
				require.True(t, known[n] && n != task.Number)
			}
			for _, p := range slices.Concat(task.Directories, task.FilesWrite, task.FilesRead) {
				require.False(t, path.IsAbs(p), p)
				require.NotContains(t, strings.Split(p, "/"), "..")
			}
		}
	})
}

func FuzzHoweverSaved(f *testing.F) {
	f.Add(shop(f))
	f.Add("- a\n\t- Files: `b c`\n2. f <!-- g\n-->\n   ```\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\r") || strings.HasPrefix(text, "\ufeff") {
			t.Skip()
		}
		want, wantErr := directives.Parse([]byte(text))
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, saved := range []string{"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			got, err := directives.Parse([]byte(saved))
			require.Equal(t, wantErr, err)
			require.Equal(t, want, got)
		}
	})
}
