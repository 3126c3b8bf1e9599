package term

import (
	"io"
	"strings"
)

const (
	columnGap = 2
	// minFlex keeps the flexible column readable, even if lines then wrap.
	minFlex = 10
)

// Table is text in aligned columns. Its cells are already safe, and may be coloured.
type Table struct {
	Header []string
	Rows   [][]string
	// Flex is the index of the column that is truncated to fit; -1 means none.
	Flex int
}

// Lines returns the header, if any, and the rows, fitted to cols columns unless cols is 0.
func (t Table) Lines(cols int, p Palette) []string {
	rows := t.Rows
	if len(t.Header) > 0 {
		header := make([]string, len(t.Header))
		for i, title := range t.Header {
			header[i] = p.Bold(title)
		}
		rows = append([][]string{header}, rows...)
	}
	widths := columnWidths(rows)
	if cols > 0 && t.Flex >= 0 && t.Flex < len(widths) {
		excess := -cols - columnGap
		for _, w := range widths {
			excess += w + columnGap
		}
		widths[t.Flex] = min(widths[t.Flex], max(widths[t.Flex]-excess, minFlex))
	}

	lines := make([]string, len(rows))
	for i, row := range rows {
		var b strings.Builder
		for col, cell := range row {
			cell = Truncate(cell, widths[col])
			b.WriteString(cell)
			b.WriteString(strings.Repeat(" ", widths[col]-Width(cell)+columnGap))
		}
		lines[i] = strings.TrimRight(b.String(), " ")
	}
	return lines
}

// Write prints the table. Only a terminal gets the header and truncation.
func (t Table) Write(w io.Writer, p Palette) error {
	if !IsTerminal(w) {
		t.Header = nil
	}
	cols, _ := Size(w)
	lines := t.Lines(cols, p)
	if len(lines) == 0 {
		return nil
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

func columnWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for col, cell := range row {
			if col == len(widths) {
				widths = append(widths, 0)
			}
			widths[col] = max(widths[col], Width(cell))
		}
	}
	return widths
}
