package directives

import "strings"

// line is one line of the file and its part in the Markdown structure.
type line struct {
	number   int
	raw      string // as written
	text     string // tidied and without comments, unless it is fenced
	level    int    // of a heading; 0 for any other line
	item     bool   // starts an item of a top-level list
	ruler    bool
	fenced   bool
	unclosed bool // opens a fence that runs to the end of the file
}

func (l line) trimmed() string { return strings.TrimLeft(l.text, " \t") }
func (l line) blank() bool     { return l.text == "" }

func (l line) indent() int {
	lead := l.text[:len(l.text)-len(l.trimmed())]
	return len(lead) + 3*strings.Count(lead, "\t")
}

// heading returns a heading's words without its # signs.
func (l line) heading() string {
	s := strings.TrimLeft(l.trimmed(), "#")
	if open := strings.TrimRight(s, "#"); strings.HasSuffix(open, " ") {
		s = open
	}
	return strings.TrimSpace(s)
}

var (
	otherBullet  = lazyPattern(`^([ \t]*)(?:[-*+–—][ \t]+|[•◦▪‣●·][ \t]*)`)
	bullet       = lazyPattern(`^(?:-|(\d{1,9})[.)])(?:[ \t]+|$)`)
	tightHeading = lazyPattern(`^(#{2,3})([\pL*])`)
)

// readLines splits text into lines whose structure is known.
func readLines(text string, r *report) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	for s := range strings.Lines(text) {
		s = strings.TrimSuffix(s, "\n")
		lines = append(lines, line{number: len(lines) + 1, raw: s, text: plainMarkup(tidy(s))})
	}
	markBlocks(lines)
	if strings.Contains(text, commentStart) {
		// Fences decide what is a comment, and comments what is left to read.
		lines = stripComments(lines, r)
		markBlocks(lines)
	}
	for i, l := range lines {
		if l.fenced {
			lines[i].text = strings.TrimRight(l.raw, " \t")
		}
		if l.unclosed {
			reportOpenFence(lines[i:], r)
		}
	}
	return lines
}

// plainMarkup writes every bullet as "- ", and puts the missing space into "##Task".
func plainMarkup(s string) string {
	if strings.HasPrefix(s, "##") {
		return tightHeading().ReplaceAllString(s, "$1 $2")
	}
	m := otherBullet().FindStringSubmatch(s)
	if m == nil || strings.Trim(s, "* \t") == "" { // "* * *" is a ruler
		return s
	}
	return strings.TrimRight(m[1]+"- "+s[len(m[0]):], " ")
}

// cutBullet returns s without its bullet or list number.
func cutBullet(s string) (rest string, found bool) {
	mark := bullet().FindString(s)
	return s[len(mark):], mark != ""
}

func reportOpenFence(fence []line, r *report) {
	for _, l := range fence[1:] {
		if strings.HasPrefix(l.text, "#") && readHeading(l.heading()).valid {
			r.fail(fence[0].number, "this code fence is never closed and hides the task on line %d", l.number)
			return
		}
	}
	r.warn(fence[0].number, "this code fence is never closed, so the rest of the file is read as code")
}

// markdown joins lines, without the rulers at either end or repeated blank lines.
func markdown(lines []line) string {
	var out []string
	gap := false
	for _, l := range trimEnds(lines) {
		if l.blank() && !l.fenced {
			gap = true
			continue
		}
		if gap {
			out = append(out, "")
			gap = false
		}
		out = append(out, l.text)
	}
	return strings.Join(out, "\n")
}

func trimEnds(lines []line) []line {
	for len(lines) > 0 && (lines[0].blank() || lines[0].ruler) {
		lines = lines[1:]
	}
	for n := len(lines); n > 0 && (lines[n-1].blank() || lines[n-1].ruler); n-- {
		lines = lines[:n-1]
	}
	return lines
}

// dedent returns lines without the indentation that they share.
func dedent(lines []line) []line {
	shared := MaxBytes
	for _, l := range lines {
		if !l.blank() {
			shared = min(shared, len(l.text)-len(l.trimmed()))
		}
	}
	out := make([]line, len(lines))
	for i, l := range lines {
		l.text = l.text[min(shared, len(l.text)):]
		out[i] = l
	}
	return out
}
