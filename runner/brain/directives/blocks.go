package directives

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markBlocks has goldmark find the fences, headings, rulers and top-level list
// items, and notes them on the lines.
func markBlocks(lines []line) {
	var source []byte
	starts := make([]int, len(lines))
	for i, l := range lines {
		lines[i] = line{number: l.number, raw: l.raw, text: l.text}
		starts[i] = len(source)
		source = append(append(source, l.text...), '\n')
	}
	index := func(offset int) int {
		next, _ := slices.BinarySearch(starts, offset+1)
		return max(next-1, 0)
	}

	var visit func(parent ast.Node, depth int)
	visit = func(parent ast.Node, depth int) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			i := index(node.Pos())
			switch node := node.(type) {
			case *ast.Heading:
				if strings.HasPrefix(lines[i].trimmed(), "#") {
					lines[i].level = node.Level
				}
			case *ast.ThematicBreak:
				lines[i].ruler = true
			case *ast.ListItem:
				lines[i].item = lines[i].item || depth == 1
			case *ast.FencedCodeBlock:
				markFence(lines[i:], node.Lines().Len())
			}
			visit(node, depth+1)
		}
	}
	visit(blockParser().Parse(text.NewReader(source)), 0)
}

// markFence marks the fence that opens on the first line and holds size lines.
func markFence(lines []line, size int) {
	end := size + 1
	if end >= len(lines) {
		end = len(lines)
		lines[0].unclosed = true
	} else if s := lines[end].trimmed(); len(s) >= 3 && strings.Trim(s, "`~") == "" {
		end++
	}
	for i := range end {
		lines[i].fenced = true
	}
}

// blockParser knows no underlined headings, because people put "---" right
// below prose to separate tasks.
func blockParser() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 1),
		util.Prioritized(shallowLists{parser.NewListParser()}, 2),
		util.Prioritized(parser.NewListItemParser(), 3),
		util.Prioritized(parser.NewCodeBlockParser(), 4),
		util.Prioritized(parser.NewATXHeadingParser(), 5),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 6),
		util.Prioritized(onlyComments{parser.NewHTMLBlockParser()}, 7),
		util.Prioritized(parser.NewParagraphParser(), 8),
	))
}

// shallowLists reads very deep lists as text: goldmark's time grows with the
// square of the depth.
type shallowLists struct{ parser.BlockParser }

func (p shallowLists) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	const maxDepth = 16 // a list and its item count as two
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

// onlyComments keeps a tag such as <details> from hiding the heading below it.
type onlyComments struct{ parser.BlockParser }

func (p onlyComments) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if s, _ := r.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(s), []byte(commentStart)) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}
