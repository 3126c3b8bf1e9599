package term

import (
	"io"
	"strings"
)

const (
	columnGap = 2
	// minFlex keeps a flexible column readable, even if lines then wrap.
	minFlex = 10
)

// Table is text in aligned columns. Its cells are already safe, and may be coloured.
type Table struct {
	Header []string
	Rows   [][]string
	// Flex has the indexes of the columns that are cut to fit. The widest gives way first.
	Flex []int
}

// Lines returns the header and the rows, fitted to cols columns unless cols is 0. Without rows there are none.
func (t Table) Lines(cols int, p Palette) []string {
	rows := t.withHeader(p)
	widths := columnWidths(rows)
	if cols > 0 {
		t.shrink(widths, totalWidth(widths)-cols)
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

// Text is [Table.Lines] as one block.
func (t Table) Text(cols int, p Palette) string {
	return strings.Join(append(t.Lines(cols, p), ""), "\n")
}

// Write prints the table. Only for a terminal is it cut to fit.
func (t Table) Write(w io.Writer, p Palette) error {
	cols, _ := Size(w)
	_, err := io.WriteString(w, t.Text(cols, p))
	return err
}

// Fits reports whether [Table.Write] has room for every cell.
func (t Table) Fits(w io.Writer) bool {
	cols, _ := Size(w)
	return cols == 0 || totalWidth(columnWidths(t.withHeader(Palette{}))) <= cols
}

func (t Table) withHeader(p Palette) [][]string {
	if len(t.Header) == 0 || len(t.Rows) == 0 {
		return t.Rows
	}
	header := make([]string, len(t.Header))
	for i, title := range t.Header {
		header[i] = p.Bold(title)
	}
	return append([][]string{header}, t.Rows...)
}

// shrink takes the excess off the flexible columns, so that a long one never hides another.
func (t Table) shrink(widths []int, excess int) {
	for range excess {
		widest := -1
		for _, col := range t.Flex {
			if col < len(widths) && widths[col] > minFlex && (widest < 0 || widths[col] > widths[widest]) {
				widest = col
			}
		}
		if widest < 0 {
			return
		}
		widths[widest]--
	}
}

func totalWidth(widths []int) int {
	total := -columnGap
	for _, width := range widths {
		total += width + columnGap
	}
	return total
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
