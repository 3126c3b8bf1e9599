package memory

import (
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
)

// tableRow is a line of a Markdown table, kept as it was typed.
type tableRow struct {
	open, close string // what comes before the first cell and after the last
	cells       []string
}

func parseRow(line string) tableRow {
	var row tableRow
	body := strings.TrimRight(line, " \t\r\n")
	row.close = line[len(body):]
	if rest, ok := strings.CutPrefix(strings.TrimLeft(body, " \t"), "|"); ok {
		row.open = body[:len(body)-len(rest)]
		body = rest
	}
	from := 0
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '\\':
			i++
		case '|':
			row.cells = append(row.cells, body[from:i])
			from = i + 1
		}
	}
	if from == len(body) && from > 0 {
		row.close = "|" + row.close
	} else {
		row.cells = append(row.cells, body[from:])
	}
	return row
}

func (r tableRow) String() string { return r.open + strings.Join(r.cells, "|") + r.close }

// text is what a cell says, or nothing if there is no such cell.
func (r tableRow) text(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return markdown.Unescape(strings.TrimSpace(r.cells[i]))
}

// word is a cell without emphasis. A dash stands for an empty one.
func (r tableRow) word(i int) string {
	if word := strings.TrimSpace(strings.Trim(r.text(i), "*`")); word != "-" && word != "—" {
		return word
	}
	return ""
}

// isRule reports whether a line is the one under a table's header.
func isRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t\r\n") == ""
}

// tableLine formats values as a row.
func tableLine(values ...any) string {
	line := "|"
	for _, value := range values {
		line += " " + markdown.Escape(fmt.Sprint(value)) + " |"
	}
	return line + "\n"
}

// tableHeader starts a table, which is to go through [alignTables] once it has its rows.
func tableHeader(names ...string) string {
	return "| " + strings.Join(names, " | ") + " |\n|" + strings.Repeat("---|", len(names)) + "\n"
}
