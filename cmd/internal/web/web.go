// Package web holds the files of the web dashboard, which need no build step.
package web

import (
	"embed"
	"io/fs"
)

//go:embed static
var embedded embed.FS

// Files returns the dashboard, with index.html at the top.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "static") // the name is valid
	return files
}
