package memory

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// alignTables pads the cells of each table to their column's width, as Prettier does.
func alignTables(text string) string {
	lines := splitLines(text)
	hidden := literalLines(lines)
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && !hidden[end] && strings.HasPrefix(lines[end], "|") {
			end++
		}
		alignTable(lines[start:end])
		start = end
	}
	return strings.Join(lines, "")
}

// alignTable rewrites the lines of one table. It leaves alone a table with rows
// of different lengths, or with colons in its rule, since we write neither.
func alignTable(lines []string) {
	const ruleLine = 1
	if len(lines) <= ruleLine || !isRule(lines[ruleLine]) || strings.Contains(lines[ruleLine], ":") {
		return
	}
	const narrowest = 3
	widths := slices.Repeat([]int{narrowest}, len(parseRow(lines[0]).cells))
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = trimmedCells(line)
		if len(rows[i]) != len(widths) {
			return
		}
		if i == ruleLine {
			continue
		}
		for column, cell := range rows[i] {
			widths[column] = max(widths[column], displayWidth(cell))
		}
	}
	for i, cells := range rows {
		for column, cell := range cells {
			if i == ruleLine {
				cells[column] = strings.Repeat("-", widths[column])
			} else {
				cells[column] += strings.Repeat(" ", widths[column]-displayWidth(cell))
			}
		}
		ending := lines[i][len(strings.TrimRight(lines[i], "\r\n")):]
		lines[i] = "| " + strings.Join(cells, " | ") + " |" + ending
	}
}

// trimmedCells returns a row's cells without their padding.
func trimmedCells(line string) []string {
	cells := parseRow(line).cells
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// displayWidth counts the columns that Prettier gives a text.
func displayWidth(text string) (columns int) {
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case r >= 0x300 && r <= 0x36f: // an accent on the letter before it
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
