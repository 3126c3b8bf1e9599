package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var errAmbiguousList = errors.New(`write the list as JSON, such as '["one", "two"]'`)

// commandList holds shell commands, in which a comma need not be a separator.
var commandList = list(nonEmpty(text), ",")

// argv is a program and its arguments, which no shell will split.
var argv = list(text, ", \t")

// maxPatterns bounds a list against which every changed path is matched.
const maxPatterns = 1000

// patternList holds globs of paths inside the checkout.
var patternList = kind{
	typed: nameList(pathPattern).typed,
	check: func(value any) (any, error) {
		if items, _ := value.([]any); len(items) > maxPatterns {
			return nil, fmt.Errorf("must have at most %d patterns", maxPatterns)
		}
		return checkList(value, pathPattern)
	},
}

// pathPattern takes a Windows path too, so a backslash escapes nothing.
var pathPattern = nonEmpty(stringKind(func(s string) (string, error) {
	pattern, excludes := strings.CutPrefix(strings.ReplaceAll(strings.TrimSpace(s), `\`, "/"), "!")
	if rest, anchored := strings.CutPrefix(pattern, "./"); anchored {
		pattern = "/" + rest
	}
	if !fs.ValidPath(strings.Trim(pattern, "/")) || !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%q must be a path or a glob inside the checkout", s)
	}
	if excludes {
		return "!" + pattern, nil
	}
	return pattern, nil
}))

// nameList holds items that may be typed with commas between them.
func nameList(item kind) kind { return list(item, "") }

// list is a list of strings. Typed text that holds one of the ambiguous
// characters must be JSON.
func list(item kind, ambiguous string) kind {
	return kind{
		typed: func(s string) (any, error) { return splitList(strings.TrimSpace(s), ambiguous) },
		check: func(value any) (any, error) { return checkList(value, item) },
	}
}

func splitList(s, ambiguous string) (any, error) {
	if strings.HasPrefix(s, "[") {
		value, err := decodeJSON([]byte(s))
		if err != nil {
			return nil, errAmbiguousList
		}
		return value, nil
	}
	if strings.ContainsAny(s, ambiguous) {
		return nil, errAmbiguousList
	}
	items := []any{}
	for item := range strings.SplitSeq(s, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items, nil
}

func checkList(value any, item kind) (any, error) {
	items, ok := value.([]any)
	if !ok {
		return nil, wrongType("a list of strings", value)
	}
	checked := make([]string, len(items))
	var problems []string
	for i := range items {
		s, err := item.check(items[i])
		if err != nil {
			problems = append(problems, fmt.Sprintf("item %d: %v", i+1, err))
		}
		checked[i], _ = s.(string)
	}
	if len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, "; "))
	}
	return checked, nil
}
