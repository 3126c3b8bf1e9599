package worktree

import (
	"os"
	"path/filepath"
)

// inUse reports whether a process stands in dir or has a file open there.
// Other users' processes cannot be seen.
func inUse(dir string) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		links := []string{process + "/cwd"}
		open, _ := os.ReadDir(process + "/fd")
		for _, fd := range open {
			links = append(links, process+"/fd/"+fd.Name())
		}
		for _, link := range links {
			if target, err := os.Readlink(link); err == nil && Inside(target, dir) {
				return true
			}
		}
	}
	return len(processes) == 0
}
