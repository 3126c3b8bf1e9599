package style

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func TestLinksResolve(t *testing.T) {
	for _, name := range projectFiles(t, ".md") {
		assert.Empty(t, brokenLinks(t, os.DirFS("."), name), "broken links in %s", name)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	for markdown, broken := range map[string]int{
		"[a](other.md)":                  0,
		"[a](other.md#a-tasks-filemd)":   0,
		"[a](../main.go)":                0,
		"[a](#top)":                      0,
		"[a](https://example.com/x#y)":   0,
		"`[a](gone.md)`":                 0,
		"[a](gone.md)":                   1,
		"![a](gone.png)":                 1,
		"[a](#gone)":                     1,
		"[a](other.md#top)":              1,
		"[a](other.md#in-a-code-block)":  1,
		"| a |\n|---|\n| [a](gone.md) |": 1,
	} {
		files := fstest.MapFS{
			"main.go":       {},
			"docs/page.md":  {Data: []byte("# Top\n\n" + markdown)},
			"docs/other.md": {Data: []byte("## A task's `FILE.md`\n\n```\n# In a code block\n```\n")},
		}
		assert.Len(t, brokenLinks(t, files, "docs/page.md"), broken, markdown)
	}
}

// brokenLinks lists a page's links to files and headings that do not exist.
func brokenLinks(t *testing.T, files fs.FS, name string) []string {
	var broken []string
	for _, link := range readPage(t, files, name).links {
		if strings.Contains(link, "://") {
			continue
		}
		file, anchor, _ := strings.Cut(link, "#")
		target := name
		if file != "" {
			target = path.Join(path.Dir(name), file)
		}
		_, err := fs.Stat(files, target)
		if err != nil || anchor != "" && !slices.Contains(readPage(t, files, target).anchors, anchor) {
			broken = append(broken, link)
		}
	}
	return broken
}

type page struct {
	links   []string
	anchors []string
}

func readPage(t *testing.T, files fs.FS, name string) page {
	source, err := fs.ReadFile(files, name)
	require.NoError(t, err)

	var found page
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	err = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			found.links = append(found.links, string(node.Destination))
		case *ast.Image:
			found.links = append(found.links, string(node.Destination))
		case *ast.Heading:
			found.anchors = append(found.anchors, anchorOf(string(node.Lines().Value(source))))
		}
		return ast.WalkContinue, nil
	})
	require.NoError(t, err)
	return found
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchorOf gives a heading the anchor that GitHub gives it.
func anchorOf(heading string) string {
	words := punctuation.ReplaceAllString(strings.ToLower(heading), "")
	return strings.ReplaceAll(words, " ", "-")
}
