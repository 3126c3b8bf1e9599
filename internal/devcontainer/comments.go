package devcontainer

import "bytes"

// plainJSON turns comments and trailing commas into spaces. All else keeps its
// place, so that an error's offset holds for the text as it was written.
func plainJSON(text []byte) []byte {
	plain := bytes.Clone(text)
	comma := -1 // the place of the last comma, while only space has followed it
	for at := 0; at < len(plain); {
		if length := commentLength(plain[at:]); length > 0 {
			copy(plain[at:], bytes.Repeat([]byte(" "), length))
			at += length
			continue
		}
		length := 1
		switch plain[at] {
		case ' ', '\t', '\r', '\n':
		case ',':
			comma = at
		case '}', ']':
			if comma >= 0 {
				plain[comma] = ' '
			}
			comma = -1
		case '"':
			length = stringLength(plain[at:])
			comma = -1
		default:
			comma = -1
		}
		at += length
	}
	return plain
}

// commentLength measures the comment that text starts with, if any. One that is never closed has the rest.
func commentLength(text []byte) int {
	var closing string
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		closing = "\n"
	case bytes.HasPrefix(text, []byte("/*")):
		closing = "*/"
	default:
		return 0
	}
	_, after, _ := bytes.Cut(text[2:], []byte(closing))
	return len(text) - len(after)
}

// stringLength measures the string that text starts with, quotes included.
func stringLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}
