package redact

import "strings"

const (
	keyBegins = "-----BEGIN "
	keyEnds   = "-----END "
	keyLabel  = "PRIVATE KEY"
	// maxOddLines is how many lines in a row may look unlike a key before it is
	// taken to be over: output that only mentions the marker must stay readable.
	maxOddLines = 5
	keyRun      = 32
)

// marker returns the length of the private key's marker that s starts with, or 0.
func marker(s, opening string) int {
	if !strings.HasPrefix(s, opening) {
		return 0
	}
	end := skip(s, len(opening), longestName, func(c byte) bool { return isLetter(c) || isDigit(c) || c == ' ' })
	if !strings.Contains(s[:end], keyLabel) || !strings.HasPrefix(s[end:], "-----") {
		return 0
	}
	return end + len("-----")
}

// keyLine finds as much of a private key as is on the line where it begins, at i.
func keyLine(s string, i int) span {
	if marker(s[i:], keyBegins) == 0 {
		return span{}
	}
	end := i
	for ; end < len(s) && inLine(s[end]); end++ {
		if n := marker(s[end:], keyEnds); n > 0 {
			return span{i, i, end + n}
		}
	}
	return span{i, i, end}
}

// privateKey follows a PEM block from line to line.
type privateKey struct {
	oddLinesLeft int // above 0 within a block
}

// dropBody removes the lines of a private key that follow its first.
func (k *privateKey) dropBody(s string) string {
	if k.oddLinesLeft == 0 && !strings.Contains(s, keyLabel) {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if k.oddLinesLeft > 0 {
			line = k.within(line)
		}
		if at := strings.LastIndex(line, keyBegins); at >= 0 && marker(line[at:], keyBegins) > 0 && !strings.Contains(line[at:], keyEnds) {
			k.oddLinesLeft = maxOddLines
		}
		out.WriteString(line)
	}
	return out.String()
}

// within returns what may be shown of a line of a block. The line may have a
// prefix, as it does in a diff or a log.
func (k *privateKey) within(line string) string {
	if at := strings.Index(line, keyEnds); at >= 0 {
		k.oddLinesLeft = 0
		if rest := line[at+marker(line[at:], keyEnds):]; strings.TrimSpace(rest) != "" {
			return rest
		}
		return ""
	}
	for i := 0; i < len(line); i++ {
		start := i
		i = skip(line, i, keyRun, isBase64)
		if i-start == keyRun {
			k.oddLinesLeft = maxOddLines
			return ""
		}
	}
	follows := k.oddLinesLeft == maxOddLines
	k.oddLinesLeft--
	text := strings.TrimSuffix(strings.Trim(line, " \t\r\n\"',+"), `\n`)
	last := skipBack(text, len(text), keyRun, isBase64)
	if last == 0 || follows && last < len(text) && (len(text)-last)%4 == 0 {
		return "" // the short line that ends the body
	}
	return line
}
