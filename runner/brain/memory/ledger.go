package memory

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state"
)

const debtHeader = "| ID  | Description | Task | Sprint | Priority | Open | Resolved | Fixed In | Created |\n" +
	"| --- | ----------- | ---- | ------ | -------- | ---- | -------- | -------- | ------- |\n"

// ledger is DEBT.md, line by line, so that a change keeps all that a person wrote.
type ledger struct {
	lines []*ledgerLine
	end   string // of a line
}

// ledgerLine is a row of debt, the rule under a header, or any other text.
type ledgerLine struct {
	text  string
	table *debtTable // of a row or a rule
	isRow bool
	Debt
}

// debtTable is the layout of a table, whose columns a person may add to or reorder.
type debtTable struct {
	header  string // with its rule
	columns []string
}

func (t *debtTable) index(column string) int { return slices.Index(t.columns, column) }

func columnsOf(line string) (columns []string) {
	row := parseRow(line)
	for i := range row.cells {
		columns = append(columns, strings.ToLower(strings.Join(strings.Fields(row.word(i)), " ")))
	}
	return columns
}

func parseLedger(name, text string) (*ledger, error) {
	l := &ledger{end: lineEnd(text)}
	lines := splitLines(text)
	hidden := literalLines(lines)
	var table *debtTable // the latest table of debt
	within := false      // whether only its rows and empty lines have come since
	for i, raw := range lines {
		line := &ledgerLine{text: raw}
		l.lines = append(l.lines, line)
		columns := columnsOf(raw)
		if blank(raw) { // before looking ahead, past all the empty lines that follow
			continue
		}
		next := slices.IndexFunc(lines[i+1:], func(l string) bool { return !blank(l) })
		isHeader := next >= 0 && isRule(lines[i+1+next]) && !isRule(raw)
		piped := strings.HasPrefix(strings.TrimSpace(raw), "|")
		namesDebt := strings.HasPrefix(columns[0], "debt-")
		switch {
		case hidden[i], blank(strings.ReplaceAll(raw, "|", "")):
		case strings.Contains(strings.TrimSpace(raw), "\r"):
			return nil, malformed(name, i+1, "lines end in a bare carriage return; save the file with LF or CRLF")
		case strings.HasPrefix(raw, "<<<<<<< "):
			return nil, malformed(name, i+1, "a merge conflict is not resolved")
		case slices.Contains(columns, "id") && slices.Contains(columns, "description"):
			for _, needed := range []string{"Sprint", "Priority", "Open", "Resolved", "Fixed In"} {
				if !slices.Contains(columns, strings.ToLower(needed)) {
					return nil, malformed(name, i+1, "the table has no column %q", needed)
				}
			}
			rule := "|" + strings.Repeat("---|", len(columns)) + l.end
			table = &debtTable{header: terminated(raw, l.end) + rule, columns: columns}
			within = true
			line.table = table
		case isRule(raw):
			if within {
				line.table = table
			}
		case isHeader && !namesDebt:
			within = false
		case table != nil && (within && (piped || len(columns) >= len(table.columns)) || namesDebt && len(columns) >= len(table.columns)):
			line.table = table
			line.isRow = true
			if problem := line.parse(); problem != "" {
				return nil, malformed(name, i+1, "%s", problem)
			}
		case namesDebt && table == nil && strings.ContainsAny(raw, "|\t"):
			return nil, malformed(name, i+1, "this debt is not under a table header with the columns ID and Description")
		default:
			within = false
		}
	}
	return l, nil
}

// parse fills in the debt from the row, or says what is wrong with it.
func (l *ledgerLine) parse() (problem string) {
	row := parseRow(l.text)
	word := func(column string) string { return row.word(l.table.index(column)) }
	if extra := row.cells[min(len(row.cells), len(l.table.columns)):]; !blank(strings.Join(extra, "")) {
		return `the row has more cells than the header; write a | inside a cell as \|`
	}
	l.Debt = Debt{
		ID: word("id"), Description: row.text(l.table.index("description")),
		OriginTaskID: word("task"), OriginSprintID: word("sprint"), ResolvedInSprintID: word("fixed in"), CreatedAt: word("created"),
		Priority: cmp.Or(state.Priority(strings.ToUpper(word("priority"))), state.PriorityNormal),
	}
	if l.ID == "" {
		return "the row has no ID"
	}
	if !slices.Contains(priorities, l.Priority) {
		return "Priority is " + strconv.Quote(word("priority")) + ", and must be CRITICAL, HIGH, NORMAL or LOW"
	}
	open, err := strconv.ParseUint(cmp.Or(word("open"), "0"), 10, 30)
	if err != nil {
		return "Open is " + strconv.Quote(word("open")) + ", and must be a number of sprints"
	}
	l.SprintsOpen = int(open)
	switch strings.ToLower(word("resolved")) {
	case "true", "yes":
		l.Resolved = true
	case "false", "no", "":
	default:
		return "Resolved is " + strconv.Quote(word("resolved")) + ", and must be true or false"
	}
	return ""
}

// set changes one cell, if the table has that column.
func (l *ledgerLine) set(column, value string) {
	row := parseRow(l.text)
	i := l.table.index(column)
	if i < 0 || row.text(i) == value {
		return
	}
	for len(row.cells) <= i {
		row.cells = append(row.cells, " ")
	}
	row.cells[i] = " " + markdown.Escape(value) + " "
	l.text = row.String()
	l.parse() // our own values are valid
}

func (l *ledger) rows() []*ledgerLine {
	return slices.DeleteFunc(slices.Clone(l.lines), func(line *ledgerLine) bool { return !line.isRow })
}

// insert puts a row at the end of the last table with the given layout, or with
// any if there is none given, and starts such a table if need be.
func (l *ledger) insert(layout *debtTable, text func(*debtTable) string) *ledgerLine {
	for i, line := range slices.Backward(l.lines) {
		if line.table != nil && (layout == nil || slices.Equal(layout.columns, line.table.columns)) {
			row := &ledgerLine{text: text(line.table), table: line.table, isRow: true}
			l.lines = slices.Insert(l.lines, i+1, row)
			return row
		}
	}
	if layout == nil {
		layout = &debtTable{header: withLineEndsOf(l.end, debtHeader), columns: columnsOf(splitLines(debtHeader)[0])}
	}
	l.appendBlock(&ledgerLine{text: layout.header, table: layout})
	return l.insert(layout, text)
}

func (l *ledger) appendBlock(line *ledgerLine) {
	if len(l.lines) > 0 && !blank(l.lines[len(l.lines)-1].text) {
		l.lines = append(l.lines, &ledgerLine{text: l.end})
	}
	l.lines = append(l.lines, line)
}

func (l *ledger) String() string {
	var out strings.Builder
	for i, line := range l.lines {
		if i < len(l.lines)-1 {
			out.WriteString(terminated(line.text, l.end))
		} else {
			out.WriteString(line.text)
		}
	}
	return out.String()
}

func (f *Files) editLedger(name string, change func(*ledger) error) error {
	return f.edit(name, func(old string) (string, error) {
		l, err := parseLedger(name, old)
		if err != nil {
			return "", err
		}
		err = change(l)
		if alignTables(old) != old {
			return l.String(), err // a person has laid it out in their own way
		}
		return alignTables(l.String()), err
	})
}
