package markdown

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func rendered(t require.TestingT, source string) string {
	var out strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	require.NoError(t, renderer.Convert([]byte(source), &out))
	return html.UnescapeString(out.String())
}

func TestTextIsShownAndReadAsWritten(t *testing.T) {
	word := rapid.StringMatching("[-a1é_#+.)(*~$|<>&!`=:\\\\\\[\\]]{1,6}")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(word, 1, 3).Draw(t, "words"), " ")
		escaped := Escape(text)
		require.Equal(t, "<h1>"+text+"</h1>\n", rendered(t, "# "+escaped))
		require.Equal(t, "<ul>\n<li>"+text+"</li>\n</ul>\n", rendered(t, Item(escaped)))
		require.Contains(t, rendered(t, "| a |\n|---|\n| "+escaped+" |"), "<td>"+text+"</td>")
		require.Equal(t, text, Unescape(escaped))
		require.Equal(t, "- "+text, Unescape(Item(escaped)))
	})
}

func TestOnlyMarkupIsEscaped(t *testing.T) {
	require.Equal(t, `\_\_init\_\_.py \~a\~ NO_GO C# #12`, Escape("__init__.py ~a~\nNO_GO C# #12"))
	require.Equal(t, `- 1\. first`, Item("1. first"))
	require.Equal(t, `- 001-002 failed`, Item("001-002 failed"))
}
