package issues

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// hiddenStart finds a comment, or a link definition that is used as one: "[//]: # (text)".
var hiddenStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!--|<\?|(?m:^[ >]*\[[^\]\n]+\]:[ \t]*(?:#|<>)(?:\s+(?:\([^)]*\)|"[^"]*"|'[^']*')|$))`)
})

// visibleText removes what a reader of the issue's page does not see, and reports whether there was any.
func visibleText(body string) (visible string, hidden bool) {
	body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
	// Comments go first: without an invisible character, a line may become a fence that the page did not have.
	shown := withoutComments(body)
	visible, hidden = withoutInvisible(shown)
	return strings.TrimSpace(visible), hidden || shown != body
}

// withoutComments leaves those in code, which the page shows.
func withoutComments(body string) string {
	kinds := kindsOf([]byte(body))
	var out strings.Builder
	done := 0
	for _, at := range hiddenStart().FindAllStringIndex(body, -1) {
		start := at[0]
		end := at[1]
		if start < done || kinds[start] == code {
			continue
		}
		if closing, isHTML := closings[body[start:end]]; isHTML {
			length := strings.Index(body[end:], closing)
			switch {
			case length >= 0:
				end += length + len(closing)
			case kinds[start] == html:
				end = len(body)
			default:
				continue // in a sentence, one that is never closed is shown
			}
		}
		out.WriteString(body[done:start])
		done = end
	}
	return out.String() + body[done:]
}

var closings = map[string]string{"<!--": "-->", "<?": ">"}

// kind is what a byte of Markdown belongs to.
type kind byte

const (
	code kind = iota + 1
	html
)

func kindsOf(source []byte) []kind {
	kinds := make([]kind, len(source))
	mark := func(segment text.Segment, as kind) {
		for i := segment.Start; i < segment.Stop; i++ {
			kinds[i] = as
		}
	}
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range node.Lines().Len() {
				mark(node.Lines().At(i), code)
			}
		case *ast.HTMLBlock:
			for i := range node.Lines().Len() {
				mark(node.Lines().At(i), html)
			}
		case *ast.CodeSpan:
			// In a table, a bar or the end of a line ends the span, and its rest is not code.
			only, isText := node.FirstChild().(*ast.Text)
			if isText && node.ChildCount() == 1 && !strings.Contains(string(only.Value(source)), "|") {
				mark(only.Segment, code)
			}
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(goldmark.DefaultParser().Parse(text.NewReader(source)))
	return kinds
}

// withoutInvisible reports no mark that only makes an emoji colourful.
func withoutInvisible(s string) (visible string, hidden bool) {
	visible = strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return r
		}
		hidden = hidden || r != '\ufe0f'
		return -1
	}, s)
	return visible, hidden
}
