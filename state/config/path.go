package config

import (
	"os"
	"path/filepath"
	"strings"
)

// ResolvePath makes a path from the configuration absolute: "~" is the user's
// home folder, and a relative path starts at base.
func ResolvePath(base, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
