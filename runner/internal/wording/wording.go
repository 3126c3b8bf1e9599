// Package wording has the small phrases that reasons, warnings and prompts share.
package wording

import (
	"fmt"
	"strings"
)

// SomeOf lists at most so many names, and shows if there are more.
func SomeOf(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

// Place is a path, with a line unless that is 0.
func Place(path string, line int) string {
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}
