package directives

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// CleanPath turns a path as a person typed it into a slash-separated one,
// relative to the repository's root. A trailing slash is kept, and the root
// itself is "./". An absolute path, or one with a ".." in it, is an error.
func CleanPath(p string) (string, error) {
	typed := strings.TrimFunc(p, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(quotes, r) })
	p = strings.ReplaceAll(typed, `\`, "/")
	clean := path.Clean(p)
	switch {
	case p == "":
		return "", errors.New("a path is empty")
	case strings.ContainsFunc(p, unicode.IsControl):
		return "", fmt.Errorf("path %q has a control character", typed)
	case slices.Contains(strings.Split(p, "/"), ".."):
		return "", fmt.Errorf(`path %q has ".." in it: write it from the repository's root`, typed)
	case isAbsolute(clean):
		return "", fmt.Errorf("path %q is absolute: write it from the repository's root", typed)
	case clean == "." || strings.HasSuffix(p, "/") || strings.HasSuffix(p, "/."):
		return clean + "/", nil
	}
	return clean, nil
}

const quotes = "`\"'“”‘’"

// isAbsolute gives one answer on every system, because the file is shared.
func isAbsolute(p string) bool {
	first, _, _ := strings.Cut(p, "/")
	return first == "" || first == "~" || len(first) >= 2 && first[1] == ':'
}

// SplitScope cleans entries with [CleanPath] and sorts them into folders and
// files, without repeats. An entry with a trailing slash or no extension is a
// folder. A glob pattern is a file. The error names every bad entry.
func SplitScope(entries []string) (directories, files []string, err error) {
	var problems []error
	for _, entry := range entries {
		p, err := CleanPath(entry)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		p = asScope(p)
		if strings.HasSuffix(p, "/") {
			directories = append(directories, p)
		} else {
			files = append(files, p)
		}
	}
	if len(problems) > 0 {
		return nil, nil, errors.Join(problems...)
	}
	return unique(directories), unique(files), nil
}

// asScope gives a clean path a trailing slash if it looks like a folder.
func asScope(p string) string {
	// Square brackets alone make no pattern: "app/[id]" is a common folder.
	pattern := strings.ContainsAny(p, "*?{")
	switch folder := strings.HasSuffix(p, "/"); {
	case pattern && folder:
		return p + "**"
	case pattern || folder || path.Ext(strings.TrimPrefix(path.Base(p), ".")) != "":
		return p
	}
	return p + "/"
}
