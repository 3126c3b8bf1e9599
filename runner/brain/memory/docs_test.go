package memory

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func TestSetSectionKeepsEveryOtherByte(t *testing.T) {
	for old, want := range map[string]string{
		"\ufeff# A\r\nold\r\n\r\n### Mine\r\n\xff": "\ufeff# A\r\nnew\r\n\r\n### Mine\r\n\xff",
		"```\n## A\n```":              "```\n## A\n```\n\n## A\n\nnew\n",
		"a\n===\nold\n\nMine\n---\nx": "a\n===\nnew\n\nMine\n---\nx",
		"## A":                        "## A\n\nnew\n",
	} {
		assert.Equal(t, want, setSection(old, "A", "new\n"))
		assert.Equal(t, want, setSection(want, "A", "new\n"))
	}
}

func TestUpdateDocs(t *testing.T) {
	f := newFiles(t)
	finish(t, f, outcome(1, state.VerdictTechDebt, state.VerdictNoGo))
	put(t, f, "real.md", "# Mine\n")
	put(t, f, "run.sh", "true\n")
	require.NoError(t, os.Symlink("real.md", filepath.Join(f.home, "link.md")))
	require.NoError(t, os.Symlink("run.sh", filepath.Join(f.home, "script.md")))
	put(t, f, docsFile, `{"version":1,"docs":[{"path":"script.md","autoSections":["Active Debt"],"id":"x"}]}`)
	_, err := f.AddDoc(Doc{Path: "link.md"})
	require.NoError(t, err)
	assert.Contains(t, get(t, f, docsFile), `"version": 1`)
	assert.Contains(t, get(t, f, docsFile), `"id": "x"`)

	require.ErrorContains(t, f.UpdateDocs(), "run.sh is not a Markdown or text file")
	assert.Equal(t, "true\n", get(t, f, "run.sh"))
	for _, want := range []string{"| Sprint | sprint-001 |", "| debt-001-001 | Work: why | NORMAL | 0 |", "| sprint-001 | 2 |", "| codex | 2 | 1 | 50% |"} {
		assert.Contains(t, strings.Join(strings.Fields(get(t, f, "link.md")), " "), want)
	}
	assert.Equal(t, get(t, f, "real.md"), get(t, f, "link.md"))
}

func TestARefusedDocCanBeRemoved(t *testing.T) {
	f := newFiles(t)
	put(t, f, docsFile, `{"docs":[{"path":"../outside.md"}]}`)
	require.ErrorContains(t, f.UpdateDocs(), "outside the working tree")
	_, err := f.RemoveDoc(filepath.Join(f.home, "../outside.md"))
	require.NoError(t, err)
	require.NoError(t, f.UpdateDocs())
}
