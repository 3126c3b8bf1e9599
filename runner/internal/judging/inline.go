package judging

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// Rust keeps unit tests in the file that they test. This file finds them there.

// InlineTest is a test function in a file of code.
type InlineTest struct {
	Name string
	// Code is its attributes and body, without comments or spacing.
	Code string
}

// item is a part of a source file, with its attributes.
type item struct{ start, end, depth int }

var (
	testAttribute = lazy.Compile(`^#\[\s*((\w+::)*(test|rstest|test_case|quickcheck)\b)`)
	// onlyInTests marks a module or a helper that is compiled for tests alone.
	onlyInTests  = lazy.Compile(`^#\[\s*cfg\(\s*(all\([^)]*)?\btest\b`)
	functionName = lazy.Compile(`\bfn\s+(\w+)`)
	// notCode matches a comment, a string or a character. A raw string's end is found by hand.
	notCode = lazy.Compile(`^(//.*|(?s:/\*.*?\*/)|(?s:"(\\.|[^"\\])*")|'(\\[^']+|\\'|[^'\\])'|r#*")`)
)

// blanked returns the source with its comments and literals made of spaces, so that every bracket left is code.
// With keepLiterals, only the comments are.
func blanked(source string, keepLiterals bool) string {
	code := []byte(source)
	for i := 0; i < len(source); i++ {
		if strings.IndexByte(`/"'r`, source[i]) < 0 {
			continue
		}
		found := notCode().FindString(source[i:])
		size := len(found)
		if strings.HasPrefix(found, "r") {
			closing := `"` + strings.Trim(found, `r"`)
			size += strings.Index(source[i+size:]+closing, closing) + len(closing)
		}
		end := min(i+size, len(source))
		if !keepLiterals || source[i] == '/' {
			copy(code[i:end], strings.Repeat(" ", end-i))
		}
		i = max(i, end-1)
	}
	return string(code)
}

// itemsWith finds the outermost items that have a matching attribute.
func itemsWith(code string, attributes ...lazy.Regexp) (items []item) {
	depth := 0
	start := -1 // of the attributes before the next item
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '#' && strings.HasPrefix(code[i:], "#["):
			if start < 0 {
				start = i
			}
			if slices.ContainsFunc(attributes, func(attribute lazy.Regexp) bool { return attribute.MatchString(code[i:]) }) {
				i = endOfItem(code, i)
				items = append(items, item{start, i, depth})
				start = -1
				i--
			}
		case c == '{', c == '}', c == ';':
			start = -1
			depth += strings.Count(code[i:i+1], "{") - strings.Count(code[i:i+1], "}")
		}
	}
	return items
}

// endOfItem returns the place after the semicolon or the block that ends the item.
func endOfItem(code string, from int) int {
	depth := 0
	for i := from; i < len(code); i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		switch {
		case depth < 0:
			return i // a field or an arm, which its parent ends
		case depth == 0 && code[i] == '}' && strings.HasPrefix(code[i+1:], ";"):
			return i + 2
		case depth == 0 && (code[i] == ';' || code[i] == '}'):
			return i + 1
		}
	}
	return len(code)
}

func isRust(file string) bool { return strings.HasSuffix(file, ".rs") }

// InlineTests lists the test functions in a file of code.
func InlineTests(file, source string) (tests []InlineTest) {
	if !isRust(file) {
		return nil
	}
	code := blanked(source, false)
	withLiterals := blanked(source, true)
	for _, found := range itemsWith(code, testAttribute) {
		if name := functionName().FindStringSubmatch(code[found.start:found.end]); name != nil {
			// A formatter adds and drops trailing commas.
			text := strings.NewReplacer(",)", ")", ",]", "]", ",}", "}").Replace(strings.Join(strings.Fields(withLiterals[found.start:found.end]), ""))
			tests = append(tests, InlineTest{Name: name[1], Code: text})
		}
	}
	return tests
}

// splitInline cuts a file at its tests of the top level. There is one part of code more than there are tests.
func splitInline(source string) (code, tests []string) {
	done := 0
	for _, found := range itemsWith(blanked(source, false), testAttribute, onlyInTests) {
		if found.depth == 0 {
			code = append(code, source[done:found.start])
			tests = append(tests, source[found.start:found.end])
			done = found.end
		}
	}
	return append(code, source[done:]), tests
}

// wholeFileCondition matches an attribute that can leave a whole file out of a test build.
var wholeFileCondition = lazy.Compile(`(?m)^#!\[\s*cfg\(.*\n`)

// withInlineTests returns one version of a file with the tests of another. It puts them
// where the others stood, and keeps the spacing, since a check may run the formatter.
func withInlineTests(file, withCode, withTests string) string {
	if !isRust(file) {
		return withCode
	}
	withCode = wholeFileCondition().ReplaceAllStringFunc(withCode, func(line string) string {
		if strings.Contains(withTests, line) {
			return line
		}
		return ""
	})
	code, own := splitInline(withCode)
	_, tests := splitInline(withTests)
	if len(own) == 0 && len(tests) > 0 {
		code = []string{strings.TrimRight(withCode, "\r\n") + "\n\n", "\n"}
	}
	text := code[0]
	for i, after := range code[1:] {
		switch {
		case i >= len(tests):
			text = strings.TrimRight(text, "\r\n")
		case i == len(code)-2:
			text += strings.Join(tests[i:], "\n\n")
		default:
			text += tests[i]
		}
		text += after
	}
	return text
}

func inlineTestLines(file, source string) []string {
	if !isRust(file) {
		return nil
	}
	_, tests := splitInline(source)
	var lines []string
	for _, test := range tests {
		lines = slices.AppendSeq(append(lines, ""), strings.SplitSeq(test, "\n")) // with the blank line before it
	}
	return lines
}
