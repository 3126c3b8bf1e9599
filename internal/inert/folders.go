package inert

import (
	"path/filepath"
	"regexp"
	"strings"
)

// WithoutFolders makes the paths in those folders relative, so that the text does not tell where the user
// keeps a repository. A folder that is inside another must come first.
func WithoutFolders(text string, folders ...string) string {
	for _, folder := range folders {
		isTelling := strings.Count(folder, string(filepath.Separator)) > 1 // "/app" may as well be a route
		if !isTelling || !strings.Contains(text, folder) {
			continue
		}
		path := `(^|[^\pL\pN_.-])(?:file://)?` + regexp.QuoteMeta(folder)
		text = regexp.MustCompile(path+`[/\\]\b`).ReplaceAllString(text, "$1")
		text = regexp.MustCompile(path+`($|[^\pL\pN_.-]|\.(?:\s|$))`).ReplaceAllString(text, "$1.$2")
	}
	return text
}
