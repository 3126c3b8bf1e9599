package memory

import (
	"slices"
	"strings"
)

// splitLines keeps each line's own end, so that joining them gives the text back.
func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

func blank(line string) bool { return strings.TrimSpace(line) == "" }

// lineEnd is the line end that a text uses.
func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") || strings.HasSuffix(text, "\r") {
		return "\r\n"
	}
	return "\n"
}

// withLineEndsOf gives text, which is ours, the line ends of a file.
func withLineEndsOf(file, text string) string { return strings.ReplaceAll(text, "\n", lineEnd(file)) }

// terminated ends the last line of text, if it is open.
func terminated(text, end string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + end
}

// appendBlock adds a block to a text, after an empty line.
func appendBlock(text, block string) string {
	end := lineEnd(text)
	text = terminated(text, end)
	if text != "" && !strings.HasSuffix(text, "\n"+end) {
		text += end
	}
	return text + block
}

// literalLines marks the lines that are never structure: front matter, fenced code
// and comments. A fence that is never closed hides nothing, or else all that we
// append would be hidden from us too.
func literalLines(lines []string) []bool {
	marks := make([]bool, len(lines))
	neverCloses := map[string]bool{} // so that the rest is searched once for each opening
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(strings.TrimPrefix(lines[i], "\ufeff"))
		var opening string
		var closes func(string) bool
		switch {
		case strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"), strings.HasPrefix(line, "~~~"):
			opening = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
			closes = func(l string) bool { return strings.HasPrefix(l, opening) && strings.Trim(l, opening[:1]) == "" }
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			opening = "<!--"
			closes = func(l string) bool { return strings.Contains(l, "-->") }
		case i == 0 && line == "---":
			closes = func(l string) bool { return l == "---" }
		default:
			continue
		}
		if neverCloses[opening] {
			continue
		}
		n := slices.IndexFunc(lines[i+1:], func(l string) bool { return closes(strings.TrimSpace(l)) })
		neverCloses[opening] = n < 0
		if n >= 0 {
			for last := i + 1 + n; i < last; i++ {
				marks[i] = true
			}
			marks[i] = true
		}
	}
	return marks
}

// section is a heading at line start, with its own text from body up to the
// next heading of any level, at end.
type section struct {
	title            string
	start, body, end int
}

func sections(lines []string) (found []section) {
	hidden := literalLines(lines)
	for i, raw := range lines {
		line := strings.TrimSpace(strings.TrimPrefix(raw, "\ufeff"))
		if hidden[i] || line == "" || strings.HasPrefix(raw, "    ") || raw[0] == '\t' {
			continue
		}
		next := section{start: i, body: i + 1, end: len(lines)}
		if title := strings.TrimLeft(line, "#"); title != line && (title == "" || title[0] == ' ' || title[0] == '\t') {
			next.title = strings.Trim(title, " \t#*")
		} else if i+1 < len(lines) && underline(lines[i+1]) && !strings.ContainsAny(line[:1], "|-*=<") {
			next.title = line
			next.body = i + 2
		} else {
			continue
		}
		if len(found) > 0 {
			found[len(found)-1].end = i
		}
		found = append(found, next)
	}
	return found
}

func underline(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) > 1 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "")
}

func findSection(lines []string, title string) (section, bool) {
	for _, s := range sections(lines) {
		if strings.EqualFold(s.title, title) {
			return s, true
		}
	}
	return section{}, false
}

// setSection replaces the text under a heading, or appends the section. The
// empty lines around the old text stay, as does every other byte.
func setSection(text, title, body string) string {
	lines := splitLines(text)
	end := lineEnd(text)
	s, found := findSection(lines, title)
	if !found {
		return appendBlock(text, withLineEndsOf(text, "## "+title+"\n\n"+body))
	}
	from := s.body
	to := s.end
	for to > from && blank(lines[to-1]) {
		to--
	}
	for from < to && blank(lines[from]) {
		from++
	}
	if from == to {
		body = "\n" + body // the section was empty, so nothing sets the text off from its heading yet
	}
	after := strings.Join(lines[to:], "")
	if to < len(lines) && !blank(lines[to]) {
		after = end + after // a table would swallow an underlined heading
	}
	return terminated(strings.Join(lines[:from], ""), end) + withLineEndsOf(text, body) + after
}

// clip shortens a text to about so many characters.
func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
