package wire

import (
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/runner/agent"
)

// Absolute completes a path that the agent has named. It leaves ".." in
// place, since only the file system knows where that leads.
func Absolute(job agent.Job, path string) string {
	if filepath.IsAbs(path) || job.InContainer && strings.HasPrefix(path, "/") {
		return path
	}
	return job.Dir + separator(job) + path
}

// Short shortens a path that lies in the checkout.
func Short(job agent.Job, path string) string {
	return strings.TrimPrefix(path, job.Dir+separator(job))
}

func separator(job agent.Job) string { //nolint:unparam // the two differ on Windows
	if job.InContainer {
		return "/"
	}
	return string(filepath.Separator)
}
